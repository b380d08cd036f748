"""Finds cues in a text as it was written, which may be in traditional or full-width characters."""

import unicodedata
from collections.abc import Collection, Iterator

from schemas.formats.folding import simplify
from schemas.matcher import LINK
from schemas.settings.vocabulary import Vocabulary
from streams.emotion.evidence.cues import LONGEST_TEXT, word_places
from streams.text.cleaning import HASHTAG, MENTION, own_words, visible
from streams.text.words import Segmenter, segmenter_for

Place = tuple[int, int]  # in code points; the end is not included
_MOST_MARKS = 8  # on one character


def cue_places(text: str, cues: Collection[str], segmenter: Segmenter | None = None) -> list[Place]:
    """Finds where the cues stand as whole words in what was scored, in order and apart.

    `text` is a document's title or its text. A project with a dictionary passes its segmenter.
    """
    if not cues:
        return []
    plain, origins = _simplified(text[: 2 * LONGEST_TEXT])
    said, places = _own_words(plain, own_words(simplify(text))[:LONGEST_TEXT])
    words = dict(word_places(said, segmenter or segmenter_for(Vocabulary())))
    ends, longest_first = set(words.values()), sorted(cues, key=len, reverse=True)
    found: list[Place] = []
    done = 0
    for start in words:
        fitting = (start + len(cue) for cue in longest_first if said.startswith(cue, start))
        if start >= done and (end := next((end for end in fitting if end in ends), 0)):
            first, last, done = origins[places[start]][0], origins[places[end - 1]][1], end
            # One written character, such as ㍿, may stand for several words.
            if not found or first >= found[-1][1]:
                found.append((first, last))
    return found


def _simplified(text: str) -> tuple[str, list[Place]]:
    """The text as `simplify` gives it, and where each of its characters came from."""
    pieces = [(visible(unicodedata.normalize("NFKC", text[a:b])), (a, b)) for a, b in _signs(text)]
    plain = "".join(piece for piece, _ in pieces)
    # The simplified form of a character can depend on its neighbours: 乾淨, but 乾隆.
    if len(whole := simplify(plain)) == len(plain):
        return whole, [origin for piece, origin in pieces for _ in piece]
    pieces = [(simplify(piece), origin) for piece, origin in pieces]
    return "".join(piece for piece, _ in pieces), [at for piece, at in pieces for _ in piece]


def _signs(text: str) -> Iterator[Place]:
    """Yields the place of each character together with the marks that combine with it."""
    start = 0
    for end in range(1, len(text) + 1):
        if end == len(text) or end - start > _MOST_MARKS or not unicodedata.combining(text[end]):
            yield start, end
            start = end


def _own_words(plain: str, said: str) -> tuple[str, list[int]]:
    """What of `said` is found in `plain`, and the place there of each of its characters."""
    for unscored in (LINK, HASHTAG, MENTION):
        plain = unscored.sub(lambda found: " " * len(found[0]), plain)
    runs, places, end = [], list[int](), 0
    for run in said.split():
        if (start := plain.find(run, end)) >= 0:
            end = start + len(run)
            runs.append(run)
            places += range(start, end + 1)  # and one for the space that follows
    return " ".join(runs), places

"""Cuts text into words with a project's vocabulary, and picks the terms that hot words count.

Every text here has been through `simplify`, and every word is in lower case.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from schemas.matcher import LINK
from schemas.settings.vocabulary import Vocabulary
from streams.text import tibetan
from streams.text.cleaning import EMOTICON, MENTION, PICTOGRAPH, visible
from streams.text.grammar import is_readable
from streams.text.language import TIBETAN_LETTER
from streams.text.names import PartOfSpeech, guess_name, tagged_as
from streams.text.terms import STOP_WORDS, is_filler, says_something
from streams.text.tokens import SPELLED, TIBETAN, load_engine, tokens_of
from streams.text.user_words import Span, UserWords

_TONED = f"[{PICTOGRAPH}][\ufe0f\U0001f3fb-\U0001f3ff]?"
_EMOJI = f"[\U0001f1e6-\U0001f1ff]{{2}}|{_TONED}(?:\u200d{_TONED})*"  # a flag, or joined pictures
_MARKUP = re.compile(f"({LINK.pattern}|{MENTION.pattern}|{EMOTICON.pattern}|{_EMOJI})")
_NOT_PUNCTUATION = re.compile(rf"[^\W_]|[{TIBETAN_LETTER}]")


class Segmenter:
    def __init__(self, vocabulary: Vocabulary) -> None:
        entries = vocabulary.dictionary
        frequencies = {entry.word: entry.frequency for entry in entries if entry.frequency}
        self.user_words = frozenset(frequencies)
        self.is_term = lru_cache(maxsize=5000)(self._is_term)
        self._jieba = load_engine(vocabulary.segmenter)
        self._finder = UserWords(frequencies)
        self._parted = frozenset(entry.word for entry in entries if not entry.frequency)
        self._tags = {entry.word: entry.tag for entry in entries if entry.tag}
        self._stop_words = frozenset(vocabulary.stop_words)

    def words(self, text: str) -> list[str]:
        """Every word as written. A link, a mention, an emoticon and an emoji are one word each."""
        words: list[str] = []
        for position, piece in enumerate(_MARKUP.split(visible(text))):
            if position % 2:
                words.append(piece)
            else:
                words += filter(_NOT_PUNCTUATION.search, self._as_written(_one_line(piece)))
        return words

    def cut(self, cleaned: str) -> str:
        """The text in lower case on one line, with a tab between every two tokens."""
        tokens = self._tokens(text := _one_line(cleaned).lower())
        if TIBETAN.search(text):
            tokens = [tibetan.headword(one) if TIBETAN.match(one) else one for one in tokens]
        return "\t".join(tokens)

    def is_stop_word(self, word: str) -> bool:
        if word in self._stop_words:
            return True
        return word.replace("’", "'") in STOP_WORDS and word not in self.user_words

    def is_known(self, word: str) -> bool:
        """Whether a dictionary has the word, and it is not a mere guess."""
        if word in self.user_words:
            return True
        return word not in self._parted and self._jieba.has_word(word.upper())

    def part_of_speech(self, word: str) -> PartOfSpeech | None:
        return tagged_as(self._tags[word]) if word in self._tags else guess_name(word)

    def _is_term(self, word: str) -> bool:
        if len(word) < 2 or word in self._parted or self.is_stop_word(word):
            return False
        if word in self.user_words:
            return True
        if TIBETAN.match(word):
            return tibetan.is_term(word)
        return (
            says_something(word)
            and (self.is_known(word) or not is_filler(word, self._stop_words))
            and is_readable(word)
        )

    def _as_written(self, text: str) -> list[str]:
        lower = text.lower()
        tokens = self._tokens(lower)
        if len(lower) != len(text):  # İ is two characters in lower case
            text = text.replace("İ", "I\u0307")
        return [text[start:end] for start, end in _places(tokens, lower)]

    def _tokens(self, text: str) -> list[str]:
        """The user's words are set aside, since no frequency makes jieba keep `*ST某某` whole."""
        tokens = self._plain_tokens(text)
        if not (spans := self._finder.find(text)):
            return tokens
        plain = list(_places(tokens, text))
        if set(spans) <= set(plain):
            return tokens
        tokens, done = [], 0
        for start, end in self._widened(spans, plain, text):
            tokens += *self._plain_tokens(text[done:start]), text[start:end]
            done = end
        return tokens + self._plain_tokens(text[done:])

    def _widened(self, spans: list[Span], plain: list[Span], text: str) -> list[Span]:
        """A user's 北京 does not break up 北京大学, nor their iphone iphone17."""
        around = {place: token for token in plain for place in range(*token)}
        inside = {
            (start, end): token
            for start, end in spans
            if (token := around.get(start))
            and end <= token[1]
            and (self.is_known(word := text[slice(*token)]) or SPELLED.fullmatch(word))
        }
        broken = {around.get(edge) for s in spans if s not in inside for edge in (s[0], s[1] - 1)}
        return sorted({inside[s] if s in inside and inside[s] not in broken else s for s in spans})

    def _plain_tokens(self, text: str) -> list[str]:
        tokens = tokens_of(text, self._jieba)
        if not self._parted or self._parted.isdisjoint(tokens):
            return tokens
        return [piece for token in tokens for piece in self._apart(token)]

    def _apart(self, token: str) -> list[str]:
        if token not in self._parted or len(token) < 2:
            return [token]
        first = self._plain_tokens(token[:-1])[0]
        return [first, *self._plain_tokens(token[len(first) :])]


@lru_cache(maxsize=4)
def segmenter_for(vocabulary: Vocabulary) -> Segmenter:
    return Segmenter(vocabulary)


def _one_line(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())


def _places(tokens: list[str], text: str) -> Iterator[Span]:
    """Tokens need not touch: the tsheg between two Tibetan words is in neither."""
    end = 0
    for token in tokens:
        start = text.index(token, end)
        end = start + len(token)
        yield start, end

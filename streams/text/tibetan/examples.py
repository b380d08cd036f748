"""Lines a text up with the words that people cut it into."""

from dataclasses import dataclass
from itertools import accumulate

from schemas.formats.tibetan import TSHEG
from streams.text.tibetan.features import CLAUSE, Clause
from streams.text.tibetan.search import Span


@dataclass(frozen=True, slots=True)
class Example:
    clause: Clause
    spans: list[Span]


def letters_of(text: str) -> str:
    return "".join(CLAUSE.findall(text)).replace(TSHEG, "")


def examples_of(text: str, words: list[str]) -> list[Example]:
    """Returns an example for each clause. `words` have the same `letters_of` as `text`.

    A cut inside a syllable counts only where a particle can begin.
    """
    cuts = set(accumulate(len(letters_of(word)) for word in words))
    examples = []
    offset = 0
    for clause in map(Clause, CLAUSE.findall(text)):
        spans: list[Span] = []
        for end, ending in enumerate(clause.endings, 1):
            offset += len(clause.syllables[end - 1])
            particle = ending if offset - len(ending) in cuts else ""
            if particle or offset in cuts or end == len(clause.syllables):
                start = spans[-1][1] if spans else 0
                word = TSHEG.join(clause.syllables[start:end]).removesuffix(particle)
                spans.append((start, end, word, particle))
        examples.append(Example(clause, spans))
    return examples

"""The words of the training texts, and how far each can be trusted to be one."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence

from schemas.formats.tibetan import TSHEG
from streams.text.tibetan.examples import Example
from streams.text.tibetan.features import Clause
from streams.text.tibetan.search import LONGEST_WORD

Document = Sequence[Example]

_FREQUENCY_GRADES = 8
_SHARE_GRADES = 5


class Lexicon:
    """Grades a word by its length, its frequency, and how often its syllables are that word."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._uses = Counter(word for document in documents for word in _words(document))
        self._sightings = Counter(
            word for document in documents for word in _sightings(document, self._uses)
        )
        self._hosts = Counter(
            word
            for document in documents
            for example in document
            for _, _, word, particle in example.spans
            if particle
        )

    def grades(self) -> dict[str, str]:
        return _grades(self._uses, self._sightings)

    def grades_without(self, document: Document) -> dict[str, str]:
        """The grades that the other documents give to whatever could be a word in this one.

        Trained on its own words, a model would never meet an unknown one.
        """
        uses, sightings = Counter(_words(document)), Counter(_sightings(document, self._uses))
        return _grades(
            {word: self._uses[word] - uses[word] for word in sightings},
            {word: self._sightings[word] - count for word, count in sightings.items()},
        )

    def clipped(self) -> frozenset[str]:
        """Words that stand only before a particle, and elsewhere end in འ."""
        return frozenset(
            word
            for word, count in self._hosts.items()
            if count == self._uses[word] and f"{word}འ" in self._uses
        )


def _words(document: Document) -> Iterator[str]:
    return (word for example in document for _, _, word, _ in example.spans)


def _sightings(document: Document, known: Container[str]) -> Iterator[str]:
    return (word for example in document for word in _candidates(example.clause) if word in known)


def _candidates(clause: Clause) -> Iterator[str]:
    for end, ending in enumerate(clause.endings, 1):
        for start in range(max(0, end - LONGEST_WORD), end):
            whole = TSHEG.join(clause.syllables[start:end])
            yield whole
            if ending:
                yield whole.removesuffix(ending)


def _grades(uses: dict[str, int], sightings: dict[str, int]) -> dict[str, str]:
    grades = {}
    for word, seen in sightings.items():
        if used := uses[word]:
            frequency = min(used.bit_length(), _FREQUENCY_GRADES)
            share = min(_SHARE_GRADES * used // seen, _SHARE_GRADES - 1)
            grades[word] = f"{word.count(TSHEG) + 1} {frequency} {share}"
    return grades

"""Fits the segmenter as an averaged perceptron, in integers: the same texts give the same model."""

import random
from collections import defaultdict
from collections.abc import Sequence

from streams.text.tibetan.examples import Example
from streams.text.tibetan.lexicon import Document, Lexicon
from streams.text.tibetan.model import Model
from streams.text.tibetan.search import LONGEST_WORD, Span, best_spans

_EPOCHS = 2
_MARGIN = 4  # for each syllable, by which the right word must win
_WEIGHT_ONE = 4  # the fixed point of the model's weights
_SMALLEST_WEIGHT = 8  # those below it are dropped, which is most of them


def train(documents: Sequence[Document]) -> Model:
    lexicon = Lexicon(documents)
    graded = []
    for document in documents:
        grades = lexicon.grades_without(document)
        graded += [(example, grades) for example in document if _is_reachable(example)]

    perceptron = _Perceptron()
    dice = random.Random(0)
    for _ in range(_EPOCHS):
        graded.sort(key=lambda _: dice.random())  # unlike shuffle, the same in every Python
        for example, grades in graded:
            perceptron.learn(example, grades)

    tables = perceptron.averages()
    by_word, by_grade, by_length = (tables.pop(name, {}) for name in ("word", "grade", "unknown"))
    return Model(
        words={
            word: by_grade.get(grade, 0) + by_word.get(word, 0)
            for word, grade in lexicon.grades().items()
        },
        unknown=_by_length(by_length),
        tables={
            name: {key: weight for key, weight in table.items() if abs(weight) >= _SMALLEST_WEIGHT}
            for name, table in tables.items()
        },
        clipped=lexicon.clipped(),
    )


def _is_reachable(example: Example) -> bool:
    return all(end - start <= LONGEST_WORD for start, end, _, _ in example.spans)


def _by_length(weights: dict[str, int]) -> list[int]:
    return [weights.get(str(length), 0) for length in range(1, LONGEST_WORD + 1)]


class _Perceptron:
    def __init__(self) -> None:
        self._weights: defaultdict[str, dict[str, int]] = defaultdict(dict)
        # Each change times the step that made it, from which the averages follow at the end.
        self._lateness: defaultdict[tuple[str, str], int] = defaultdict(int)
        self._steps = 0

    def learn(self, example: Example, grades: dict[str, str]) -> None:
        self._steps += 1
        clause, right = example.clause, set(example.spans)
        guessed = set(self._guess(example, grades))
        if guessed == right:
            return
        for_cut, for_particle = clause.evidence()
        for span in right ^ guessed:
            start, end, word, particle = span
            columns = for_cut | for_particle if particle else for_cut
            features = [(name, keys[end - 1]) for name, keys in columns.items()]
            if word in grades:
                features += [("word", word), ("grade", grades[word])]
            else:
                features.append(("unknown", str(end - start)))
            self._change(features, 1 if span in right else -1)

    def averages(self) -> dict[str, dict[str, int]]:
        return {
            name: {
                key: round(_WEIGHT_ONE * (weight - self._lateness[name, key] / self._steps))
                for key, weight in table.items()
            }
            for name, table in self._weights.items()
        }

    def _guess(self, example: Example, grades: dict[str, str]) -> list[Span]:
        by_word, by_grade = self._weights["word"], self._weights["grade"]
        handicaps = {word: _MARGIN * (end - start) for start, end, word, _ in example.spans}

        def word_score(word: str, score: int) -> int:
            if grade := grades.get(word):
                score = by_grade.get(grade, 0) + by_word.get(word, 0)
            return score - handicaps.get(word, 0)

        unknown = _by_length(self._weights["unknown"])
        return best_spans(example.clause, self._weights, word_score, unknown)

    def _change(self, features: list[tuple[str, str]], step: int) -> None:
        for name, key in features:
            table = self._weights[name]
            table[key] = table.get(key, 0) + step
            self._lateness[name, key] += step * self._steps

"""What is remembered or left out for speed changes no answer."""

import random

import numpy as np
import pytest

from schemas.settings.vocabulary import Vocabulary
from streams.hotwords import glossary
from streams.hotwords.counts import TermCounts, spellings
from streams.hotwords.ranking import Ranking
from streams.hotwords.tally import tally
from streams.text import near_copies
from streams.text.batch import CutText, TextBatch
from streams.text.runs import hash_words
from streams.text.words import segmenter_for
from tests.streams.hotwords.test_phrases import FRAMES
from tests.support.texts import NOUNS, everyday

SEGMENTER = segmenter_for(Vocabulary())


def cut(texts):
    return [CutText("", SEGMENTER.cut(text), [], 0, False) for text in texts]


@pytest.mark.parametrize("most", [5, 1000])
def test_a_glossary_answers_as_its_lexicon_does(monkeypatch, most):
    monkeypatch.setattr(glossary, "_MOST_WORDS", most)
    remembering, chance = glossary.Glossary(SEGMENTER), random.Random(0)
    for size in (3, 0, 10, 10, 40, 1):
        words = chance.sample([*NOUNS, "我们", "邹市", "2026", "iphone"], size)
        batch = TextBatch.of([CutText("", "\t".join(words), [], 0, False)])
        entries = remembering.look_up(batch)
        spelt = batch.spellings(np.ones(size, bool))
        assert sorted(spelt) == sorted(words)
        assert entries.known.tolist() == list(map(SEGMENTER.is_known, spelt))
        assert entries.terms.tolist() == list(map(SEGMENTER.is_term, spelt))


def test_the_same_phrases_are_found_without_the_grams():
    texts = cut(everyday(50) + [frame.format("邹市明") for frame in FRAMES])
    full, spare = (tally(texts, SEGMENTER, wanted).counted(0) for wanted in (True, False))
    assert "邹市明" in spare.units["word"].terms
    assert spare.units["word"].terms.tolist() == full.units["word"].terms.tolist()
    assert full.grams.total > spare.grams.total == 0


@pytest.mark.parametrize("signs", [1, 40, 1 << 16])
def test_copies_are_found_across_blocks(monkeypatch, signs):
    monkeypatch.setattr(near_copies, "_SIGNS_A_BLOCK", signs)
    groups = near_copies.copy_groups(TextBatch.of(cut([*everyday(9), "", *everyday(9)])))
    assert groups.tolist() == [*range(10), *range(9)]


def test_a_ranking_sorted_in_rounds_keeps_its_ties_together():
    chance = np.random.default_rng(0)
    terms = [f"w{number}" for number in chance.permutation(2000)]
    scores, titles, bodies = chance.integers(0, [[30], [2], [2]], (3, len(terms)))
    hashes = hash_words(terms)
    counts = TermCounts(1, spellings(terms), hashes, hashes == 0, titles, bodies, bodies, bodies)
    ranking = Ranking(counts, np.arange(1, len(terms)), scores[1:] / 7)
    keys = zip(-scores, -titles, -bodies, terms, strict=True)
    expected = [term for *_, term in sorted(keys) if term != terms[0]]
    assert [hot.word for hot in ranking] == expected
    assert [ranking.place_of(term) for term in expected[::97]] == list(range(1, len(terms), 97))
    assert ranking.place_of(terms[0]) is ranking.place_of("absent") is None

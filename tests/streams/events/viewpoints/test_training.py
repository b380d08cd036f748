"""Distilling word vectors, from a teacher whose every opinion is known."""

from itertools import product

import numpy as np
import pytest

from schemas.errors import InputError
from streams.events.viewpoints.meanings import Meanings, builtin_meanings, unit
from streams.events.viewpoints.training import distil

SYNONYMS = [("便宜", "实惠"), ("难吃", "恶心"), ("食堂", "餐厅"), ("面条", "米粉")]
REMARKS = ["".join(words) for words in product(*SYNONYMS[2:], SYNONYMS[0] + SYNONYMS[1])]
NEWS = [
    f"【本市今日发布通报】记者获悉{words}"
    for words in map("".join, product(*SYNONYMS[2:], "甲乙丙丁"))
]


def teacher(texts):
    counts = [[sum(word in text for word in same) for same in SYNONYMS] + [0.1] for text in texts]
    return np.array(counts, np.float32)


def cosine(meanings, one, other):
    first, second = unit(meanings.vectors[meanings.known([one, other])])
    return first @ second


def test_words_come_to_mean_what_the_teacher_takes_them_for_and_the_file_keeps_that():
    meanings = Meanings.from_bytes(distil([REMARKS + NEWS], teacher).to_bytes())
    assert cosine(meanings, "便宜", "实惠") > 0.9
    assert cosine(meanings, "便宜", "难吃") < 0
    judging, reporting = meanings.stances[meanings.known(["难吃", "记者"])]
    assert judging > 0 > reporting


def test_files_without_chinese_are_refused():
    with pytest.raises(InputError, match="no Chinese clause"):
        distil([["only English here"]], teacher)


def test_the_builtin_vectors_know_synonyms():
    meanings = builtin_meanings()
    assert cosine(meanings, "害怕", "恐惧") > 0.6 > cosine(meanings, "害怕", "便宜")

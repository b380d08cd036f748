"""Distils a sentence encoder into a table of word vectors, which needs no torch to use."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from xxhash import xxh3_64_intdigest

from schemas.errors import InputError
from streams.core.arrays import Reals
from streams.events.viewpoints.meanings import Meanings, unit
from streams.text.cleaning import is_report, own_words
from streams.text.language import HAN
from streams.text.tokens import load_engine

Teacher = Callable[[Sequence[str]], Reals]  # gives each text's vector

_WORDS = 24_000
_CLAUSES = 40_000
_DIMENSIONS = 128
_RUN = re.compile(f"[{HAN}]+")
_LONGEST_WORD = 4
_CLAUSE_LENGTHS = range(4, 15)
_LONGEST_REMARK = 60  # characters. A longer post often retells the news
_COMMON = 0.02  # A word that this share of texts have starts at half the length.
_WHITENING = 0.3
_STANCE = 2.0  # of a remark, and its negative of news
_PULL = 2.0  # towards a word's first guess, worth so many clauses
_STEPS, _STEP = 30, 0.3


def distil(files: Sequence[Sequence[str]], teacher: Teacher) -> Meanings:
    """`files` hold posts that have been through `simplify`. Each gives equally many clauses."""
    said = [[own_words(post) for post in posts] for posts in files]
    cut, texts = load_engine("rjieba").cut, list(chain(*said))
    counts = Counter(word for text in texts for word in sorted(set(cut(text))))
    words = [w for w, _ in counts.most_common() if len(w) <= _LONGEST_WORD and _RUN.fullmatch(w)]
    words = words[:_WORDS]
    blank = Meanings(words, np.zeros((len(words), 0), np.float32), np.zeros(len(words), np.float32))

    def rows_of(clauses: Iterable[str]) -> list[list[int]]:
        return [blank.known(blank.pieces(cut(clause))) for clause in clauses]

    clauses = [clause for own in said for clause in _clauses(own)[: _CLAUSES // len(files)]]
    if not clauses:
        raise InputError("The files have no Chinese clause to learn from.")
    of_words, of_clauses = _reduced(teacher(words), teacher(clauses))
    shares = np.array([counts[word] for word in words], np.float32) / len(texts)
    lengths = _COMMON / (_COMMON + shares)
    rows = rows_of(clauses)
    sizes = np.array([np.linalg.norm(lengths[own]) for own in rows], np.float32)
    vectors = _solved(rows, of_clauses * sizes[:, None], of_words * lengths[:, None])

    contrasts = [pair for posts in files for pair in _contrasts(posts)]
    rows = rows_of(chain(*contrasts))
    wanted = np.tile([_STANCE, -_STANCE], len(contrasts)) * np.sqrt([len(own) for own in rows])
    stances = _solved(rows, wanted[:, None].astype(np.float32), blank.stances[:, None])
    return Meanings(words, vectors, stances[:, 0])


def encoder_teacher(source: str, track: Callable[[Sequence[Any], str], Iterable[Any]]) -> Teacher:
    """A Hugging Face sentence encoder, read by the mean of its tokens. It needs torch."""
    import torch

    from streams.emotion.scoring.encoder import Encoder, half_precision

    encoder = Encoder.load(source)
    model = encoder.model.base_model

    def teacher(texts: Sequence[str]) -> Reals:
        tokens = encoder.tokens(texts)
        order = np.argsort([len(each) for each in tokens], kind="stable")
        vectors = np.empty((len(texts), model.config.hidden_size), np.float32)
        with torch.no_grad(), half_precision(model.device.type):
            for rows in track(np.array_split(order, len(order) // 128 + 1), "Reading"):
                ids = {"input_ids": [tokens[row] for row in rows]}
                batch = encoder.tokenizer.pad(ids, return_tensors="pt").to(model.device)
                states = model(**batch).last_hidden_state.float()
                vectors[rows] = (states * batch["attention_mask"][..., None]).sum(1).cpu().numpy()
        return vectors

    return teacher


def _clauses(texts: Iterable[str]) -> list[str]:
    """Distinct, and shuffled in a way that repeats."""
    found = {run for text in texts for run in _RUN.findall(text) if len(run) in _CLAUSE_LENGTHS}
    return sorted(found, key=lambda clause: xxh3_64_intdigest(clause.encode()))


def _contrasts(posts: Sequence[str]) -> Iterable[tuple[str, str]]:
    """Pairs a clause of a remark with one of news, so that a file's subject tells neither."""
    remarks = (own_words(post) for post in posts if not is_report(post))
    news = (own_words(post) for post in posts if is_report(post))
    short = (text for text in remarks if len(text) <= _LONGEST_REMARK)
    return zip(_clauses(short), _clauses(news), strict=False)


def _reduced(words: Reals, clauses: Reals) -> tuple[Reals, Reals]:
    """Keeps the directions in which clauses differ most."""
    words, clauses = (unit(each) - unit(each).mean(axis=0) for each in (words, clauses))
    variances, directions = np.linalg.eigh(clauses.T @ clauses)
    kept = directions[:, -_DIMENSIONS:] * variances[-_DIMENSIONS:].clip(1e-6) ** (-_WHITENING / 2)
    return unit(words @ kept), unit(clauses @ kept)


def _solved(rows: Sequence[Sequence[int]], wanted: Reals, guess: Reals) -> Reals:
    """Ridge regression: the table near `guess` in which each clause's rows add up as wanted."""
    words = np.fromiter(chain(*rows), np.intp)
    clauses = np.arange(len(rows)).repeat([len(own) for own in rows])
    uses = np.bincount(words, minlength=len(guess))
    columns = []
    for goal, first in zip(wanted.T, guess.T, strict=True):
        column = first.astype(float)
        for _ in range(_STEPS):
            misses = goal - np.bincount(clauses, column[words], len(rows))
            pushes = np.bincount(words, misses[clauses], len(guess)) - _PULL * (column - first)
            column += _STEP * pushes / (uses + _PULL)
        columns.append(column)
    return np.column_stack(columns).astype(np.float32)

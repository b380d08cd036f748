"""Tells 小米 in 小米手机 from 小米 in 小米粥, by cutting only the few characters around it."""

import re

from schemas.matcher import HAN
from streams.text.words import Segmenter

_CONTEXT = 12  # characters to each side
_RUN = re.compile(f"[{HAN}]*")


def is_whole(segmenter: Segmenter, text: str, start: int, end: int) -> bool:
    """Whether no word of the dictionary takes `text[start:end]`, or part of it, for itself.

    Words that the segmenter only guesses take nothing: it glues new names to their neighbours.
    """
    left, right = (word_across(segmenter, text, edge) for edge in (start, end))
    if not (left or right):
        return True
    first, last = left or right or (start, end)
    if first <= start and end <= last:
        # 苹果公司 and 智能手机 are in the dictionary, but are plainly two words each.
        rests = filter(None, (text[first:start], text[end:last]))
        return all(len(word) > 1 for rest in rests for word in segmenter.cut(rest).split("\t"))
    # A name that the dictionary lacks always loses to a neighbour, as in 宇|树上|市.
    return not (left and right) and not segmenter.is_known(text[start:end])


def word_across(segmenter: Segmenter, text: str, edge: int) -> tuple[int, int] | None:
    before = _run(text[max(edge - _CONTEXT, 0) : edge][::-1])[::-1]
    after = _run(text[edge : edge + _CONTEXT])
    start = edge - len(before)
    for word in segmenter.cut(before + after).split("\t") if before and after else ():
        if start < edge < start + len(word) and segmenter.is_known(word):
            return start, start + len(word)
        start += len(word)
    return None


def _run(text: str) -> str:
    return found[0] if (found := _RUN.match(text)) else ""

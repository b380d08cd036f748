"""Finds which pieces of a failed page or batch are the bad ones, so that the rest are kept."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeVar

from producers.sources.sandbox.faults import Fault
from producers.sources.sandbox.parent import Sandbox

A = TypeVar("A")
T = TypeVar("T")

MOST_IN_A_ROW = 10


class EveryPageFailsError(Exception):
    """A bug, which must not turn all the data into dead letters."""


def check_specimen(sandbox: Sandbox[A, T], specimen: A) -> None:
    """Call it before blaming any data."""
    if isinstance(fault := sandbox.call(specimen), Fault):
        raise EveryPageFailsError(
            f"Pages that are known to be good fail too: {fault.summary}\n{fault.traceback}"
        )


def sift(
    sandbox: Sandbox[A, T],
    pieces: Sequence[A],
    is_good: Callable[[T], object],
    is_bearable: Callable[[list[Fault]], bool] = lambda _: True,
) -> list[T | Fault] | None:
    """Answers for each piece alone. Halving would wait out a hang at every level.

    Returns None once the faults are unbearable, or it is plain that nearly every piece fails.
    """
    answers: dict[int, T | Fault] = {}
    faults: list[Fault] = []
    good = 0
    # Scattered, so that a run of bad pieces does not pass for all of them.
    for place in Random(0).sample(range(len(pieces)), len(pieces)):
        answer = answers[place] = sandbox.call(pieces[place], faults)
        if not isinstance(answer, Fault):
            good += bool(is_good(answer))
            continue
        faults.append(answer)
        if len(faults) > MOST_IN_A_ROW * (1 + good) or not is_bearable(faults):
            return None
    return [answers[place] for place in range(len(pieces))]

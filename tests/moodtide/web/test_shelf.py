"""How long the page's reports are kept."""

import time
import weakref

import pytest

from moodtide.web.guards import GoneError
from moodtide.web.shelf import KEPT_SECONDS, MOST_KEPT, Draft, Shelf
from tests.support.commands import eventually


def draft(question, age=0):
    return Draft(None, "zh", [], (), question, made_at=int(time.time()) - age)


def test_the_oldest_gives_way():
    shelf = Shelf(tuple)
    first, second, *_ = [shelf.put(draft(number)) for number in range(MOST_KEPT + 1)]
    assert shelf.find(1)[0] == second
    with pytest.raises(GoneError):
        shelf.get(first)


def test_an_ageing_one_can_be_downloaded_but_is_shown_to_nobody_new():
    shelf = Shelf(tuple)
    ageing, old = shelf.put(draft("a", KEPT_SECONDS // 2)), shelf.put(draft("b", KEPT_SECONDS))
    assert (shelf.get(ageing).question, shelf.find("a")) == ("a", None)
    with pytest.raises(GoneError):
        shelf.get(old)


def test_an_erasure_clears_it_though_nobody_asks(monkeypatch):
    monkeypatch.setattr("moodtide.web.shelf.SWEEP_SECONDS", 0.001)
    erased = []
    with Shelf.open(lambda: tuple(erased)) as shelf:
        kept = weakref.ref(shelf.get(shelf.put(draft("a"))))
        erased.append("an id")
        eventually(lambda: kept() is None)

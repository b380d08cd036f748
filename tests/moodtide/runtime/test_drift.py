from moodtide.runtime.drift import advice, differences
from schemas.settings.project import Settings
from streams.store.generations import Generation
from streams.store.watch_lists import WatchList

TODAY = Settings().analysis


def stored(model):
    return Generation(1, "token", TODAY, model, "0.1", "log", None, frozenset(), WatchList(1, ()))


def test_a_newer_builtin_model_is_waiting_and_is_no_change_of_settings():
    assert differences(stored("small-new"), TODAY, "small-new") == []
    told = advice(differences(stored("small-old"), TODAY, "small-new"))
    assert told.startswith("A better emotion model is waiting.")
    both = advice(differences(stored("small-old"), Settings(timezone="UTC").analysis, "small-new"))
    assert "no longer match the stored results: the time zone was Asia/Shanghai. Run" in both
    assert both.endswith(told)

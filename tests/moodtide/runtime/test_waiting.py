from types import SimpleNamespace

import pytest

from moodtide.runtime.waiting import usual_workers


@pytest.mark.parametrize(
    ("large", "cores", "quick", "workers"),
    [(True, 8, True, 2), (False, 8, True, 1), (True, 1, True, 1), (True, 8, False, 1)],
)
def test_a_second_worker_is_started_only_where_it_pays(monkeypatch, large, cores, quick, workers):
    monkeypatch.setattr("os.cpu_count", lambda: cores)
    assert usual_workers(large, lambda: SimpleNamespace(quick=quick)) == workers

import pytest

from producers.scheduler.frontier_file import open_frontier


@pytest.fixture
def database(tmp_path):
    with open_frontier(tmp_path / "frontier.sqlite") as opened:
        yield opened

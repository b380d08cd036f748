from pathlib import Path

import pytest

from producers.scheduler.frontier_file import open_frontier


@pytest.fixture
def database():
    with open_frontier(Path(":memory:")) as opened:
        yield opened

import pytest

from moodtide.alerts.outbox import Outbox
from tests.moodtide.alerts.support import Hook


@pytest.fixture
def new_hook():
    made = []

    def make():
        made.append(Hook())
        return made[-1]

    yield make
    for hook in made:
        hook.close()


@pytest.fixture
def hook(new_hook):
    return new_hook()


@pytest.fixture
def outbox(tmp_path):
    with Outbox.open(tmp_path) as opened:
        yield opened

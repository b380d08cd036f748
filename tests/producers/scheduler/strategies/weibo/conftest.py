import pytest

from tests.producers.scheduler.pretend_weibo import PretendWeibo


@pytest.fixture
def weibo(database):
    return PretendWeibo(database)

"""While `browser` lives, Playwright's event loop counts as running in this thread.

A fixture that starts another loop must therefore come before it.
"""

import socket

import pytest

from schemas.settings.project import ClickHouseSettings
from tests.moodtide.web.browser import chromium, watched_page


@pytest.fixture(scope="module")
def away():
    """A ClickHouse whose port is ours, and takes no call."""
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield ClickHouseSettings(url=f"http://127.0.0.1:{unheard.getsockname()[1]}")


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with watched_page(browser) as page:
        yield page

"""While `browser` lives, Playwright's event loop counts as running in this thread.

A fixture that starts another loop must therefore come before it.
"""

import pytest

from tests.moodtide.web.browser import chromium, watched_page


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with watched_page(browser) as page:
        yield page

"""Headless Chromium, and pages that fail a test on a console error or an outside request."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
_DESKTOP = {"viewport": {"width": 1400, "height": 900}, "locale": "en-GB"}
_PATIENCE = 1000 * int(os.getenv("BROWSER_PATIENCE", "60"))  # only a failing test spends it
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    # Even headless, each window would spend two seconds on drawing its address bar's menus.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    # Not even the browser's own requests may leave this machine.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium():
    if not (program := next(filter(None, map(shutil.which, PROGRAMS)), None)):
        pytest.skip(f"install Chromium: none of {', '.join(PROGRAMS)} is on PATH")
    expect.set_options(timeout=_PATIENCE)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=_FLAGS) as browser,
    ):
        yield browser


@contextmanager
def watched_page(browser, **options):
    """`options` are a context's, such as `PHONE`. A test takes what it expects out of `problems`.

    Whatever is opened first, a file or a server, is inside. All else is outside.
    """
    with browser.new_context(**_DESKTOP | options) as context:
        context.set_default_timeout(_PATIENCE)
        page = context.new_page()
        page.problems = problems = []
        requested = []
        context.on("request", lambda request: requested.append(request.url))
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        page.on("pageerror", lambda error: problems.append(error.stack or error.message))
        page.on("dialog", lambda box: (problems.append(f"a dialog: {box.message}"), box.dismiss()))
        # Playwright begins to catch these in the background, and a key press could come first.
        page.on("filechooser", lambda _: None)
        yield page
    outside = [url for url in requested if _is_outside(url, requested[0])]
    assert not outside, f"The page asked for {outside}"
    assert not problems, f"The page reported {problems}"


def _is_outside(url, first):
    asked, home = urlsplit(url), urlsplit(first)
    if asked.scheme in ("data", "blob"):
        return False
    return asked[:3] != home[:3] if home.scheme == "file" else asked[:2] != home[:2]


def sideways_scroll(page):
    """In pixels. A phone widens its viewport to fit, so the page's own measure would not do."""
    return page.evaluate("document.documentElement.scrollWidth") - page.viewport_size["width"]

"""The link that gives the right to change a project to whoever started its page."""

import os
import secrets
import sys
import webbrowser
from html import escape
from threading import Thread

from msgspec.structs import replace
from yarl import URL

from moodtide.atomic_write import replacing
from moodtide.project import ProjectFolder
from schemas.settings.fields import Secret
from schemas.settings.web import WebSettings, is_loopback


def with_key(settings: WebSettings) -> tuple[WebSettings, str]:
    """Makes an edit token for this run, to be printed, unless other people could use it.

    A server with a token is shared, if only through a proxy, so its log must hold no key.
    """
    is_shared = not is_loopback(settings.host) or (
        settings.token.reveal() and not sys.stderr.isatty()
    )
    if is_shared or settings.edit_token.reveal():
        return settings, ""
    key = secrets.token_urlsafe(24)
    return replace(settings, edit_token=Secret(key)), key


def link_to(url: URL, key: str) -> URL:
    """A browser sends no fragment, so the key is in no request line and no referrer."""
    return url.with_fragment(f"key={key}") if key else url


def open_in_browser(project: ProjectFolder, link: URL) -> None:
    """By way of a private file, since every user of a machine can read a command's arguments."""
    if not _has_a_desktop():
        return
    path = project.state_folder / "open.html"
    address = escape(str(link))
    with replacing(path, private=True) as draft:
        draft.write_text(
            f'<meta http-equiv="refresh" content="0;url={address}"><a href="{address}">Moodtide</a>'
        )
    # Some browsers return only when they are closed.
    Thread(target=webbrowser.open, args=(path.as_uri(),), daemon=True).start()


def _has_a_desktop() -> bool:
    """Without one, Python would start a text browser in this very terminal."""
    shown = sys.platform == "darwin" or any(
        map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    )
    return shown and os.isatty(0) and sys.stdout.isatty()

"""Chooses the language model that writes analyses, as the page does."""

import re
from urllib.parse import urlsplit

import msgspec

from moodtide.actions.settings_file import drop_secret, editing, keep_secret, rewrite
from moodtide.project import ProjectFolder
from producers.crawler.reach import is_plainly_private
from schemas.errors import InputError
from schemas.settings.briefs import BriefSettings
from schemas.settings.editing import Values, with_table

_NO_KEY = {"key_env": None, "key_file": None}


def set_model(project: ProjectFolder, url: str, model: str, key: str) -> None:
    """With no `key`, the stored one is kept, but only for the address that it was given for."""
    url, model, key = url.strip(), model.strip(), key.strip()
    _check(url, model, key)
    with editing(project) as project:
        values: dict[str, object] = {"url": url, "model": model}
        if url != project.settings.briefs.url:
            public_only = not project.settings.web.private_addresses
            if public_only:
                _check_is_public(url)
            values |= _NO_KEY | {"public_only": public_only or None}
        kept = key and keep_secret(project, key)
        try:
            _write(project, values | ({"key_env": None, "key_file": kept} if kept else {}))
        except BaseException:
            drop_secret(project, kept)
            raise


def remove_model(project: ProjectFolder) -> None:
    with editing(project) as project:
        if project.settings.briefs.url:
            _write(project, _NO_KEY | dict.fromkeys(("url", "model", "public_only")))


def _write(project: ProjectFolder, values: Values) -> None:
    rewrite(project, lambda text: with_table(text, "briefs", values))
    if "key_file" in values:
        drop_secret(project, project.settings.briefs.key_file)


def _check(url: str, model: str, key: str) -> None:
    if not (url and model):
        raise InputError("Give the service's address and the model's name.")
    if not re.fullmatch("[!-~]{0,2000}", key):
        raise InputError("A key has only ASCII characters, and no space.")
    try:
        msgspec.convert({"url": url, "model": model}, BriefSettings)
    except msgspec.ValidationError:
        raise InputError(
            "Give an address such as https://llm.example.org/v1, with no key or password in it, "
            "and a model's name of up to 200 characters."
        ) from None


def _check_is_public(url: str) -> None:
    """Early, where the address shows it. What a name leads to is checked at each connection."""
    parts = urlsplit(url)
    if is_plainly_private(parts.hostname or ""):
        raise InputError(
            "That is a private address, which a model from the page may not have unless the "
            "settings file sets web.private_addresses."
        )
    if parts.scheme != "https":
        raise InputError("Use an https:// address, so that nobody on the way can read the key.")

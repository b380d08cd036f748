"""Chooses the language model that writes analyses, as the page does."""

import re
from urllib.parse import urlsplit

import msgspec

from moodtide.actions.private_addresses import check_is_public
from moodtide.actions.settings_file import drop_secret, editing, keep_secret, rewrite
from moodtide.project import ProjectFolder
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
        is_moved = url != project.settings.briefs.url
        if is_moved:
            values |= _NO_KEY
        if project.settings.web.private_addresses:
            values["public_only"] = None
        elif is_moved:
            _check_is_safe(url)
            values["public_only"] = True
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


def _check_is_safe(url: str) -> None:
    parts = urlsplit(url)
    check_is_public(parts.hostname or "")
    if parts.scheme != "https":
        raise InputError("Use an https:// address, so that nobody on the way can read the key.")

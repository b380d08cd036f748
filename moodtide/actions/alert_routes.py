"""Adds, changes and removes an alert route in the settings file, with its secrets."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Annotated
from urllib.parse import urlsplit

import msgspec
from msgspec.structs import asdict, fields, replace

from moodtide.actions.private_addresses import check_is_public
from moodtide.actions.settings_file import drop_secret, editing, keep_secret, rewrite
from moodtide.project import ProjectFolder
from schemas.errors import InputError
from schemas.formats.addresses import origin
from schemas.settings.alerts import (
    EVENT_KINDS,
    SECRET_KEYS,
    EventKind,
    Language,
    Route,
    RouteType,
    SecretKey,
    Security,
)
from schemas.settings.editing import EMPTY_LIST, with_entry
from schemas.settings.fields import Port
from schemas.settings.loading import watch_name
from schemas.settings.project import Settings
from schemas.settings.toml_files import explain_value
from schemas.settings.watches import ALL

_TABLE = "alerts.routes"
_Secret = Annotated[str, msgspec.Meta(max_length=4000)]


class Choices(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The keys of a route that a person chooses. None is a secret, or names a file or variable."""

    name: str
    type: RouteType
    server: str = ""
    port: Port = 0
    security: Security = "tls"
    user: str = ""
    sender: str = ""
    to: tuple[str, ...] = ()
    watches: tuple[str, ...] = ()
    events: tuple[EventKind, ...] = EVENT_KINDS
    brief_at: str = ""
    language: Language = "zh"

    @classmethod
    def of(cls, route: Route) -> "Choices":
        return cls(**{key: getattr(route, key) for key in cls.__struct_fields__})


class Draft(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    route: Choices
    was: str = ""  # the name of the route that it changes
    secrets: dict[SecretKey, _Secret] = {}  # one that is empty stays as it is stored
    unsigned: bool = False  # the stored signing key goes

    @property
    def typed(self) -> dict[SecretKey, str]:
        return {key: text.strip() for key, text in self.secrets.items() if text.strip()}


def find_route(settings: Settings, name: str) -> Route:
    for route in settings.alerts.routes:
        if route.name == name:
            return route
    raise InputError(f"No route is named {name!r}.")


def drafted(settings: Settings, draft: Draft) -> tuple[Route, dict[str, str]]:
    """The route as it would be, and the variables in which it finds the secrets just typed."""
    old = find_route(settings, draft.was) if draft.was else None
    chosen, typed = replace(draft.route, name=watch_name(draft.route.name.strip())), draft.typed
    _check(settings, chosen, typed, old)
    values = (asdict(old) if old else {}) | asdict(chosen)
    dropped = {"secret": draft.unsigned, "password": not chosen.user}
    for key in SECRET_KEYS:
        if key in typed or dropped.get(key):
            values |= {f"{key}_env": f"TYPED_{key}" * (key in typed), f"{key}_file": ""}
    if chosen.user and not (values.get("password_env") or values.get("password_file")):
        raise InputError("Enter the mailbox's password.")
    try:
        (route,) = msgspec.convert({"alerts": {"routes": [values]}}, Settings).alerts.routes
    except msgspec.ValidationError as error:
        place, problem = explain_value(str(error))
        raise InputError(f"{place.rpartition('.')[2]}: {problem}") from None
    host = (urlsplit(typed["url"]).hostname or "") if "url" in typed else route.server
    if host and settings.web.private_addresses:
        route = replace(route, public_only=False)
    elif not old or "url" in typed or _place(route) != _place(old):
        check_is_public(host)
        route = replace(route, public_only=True)
    _check_stored_secrets_stay(route, old, typed)
    return route, {f"TYPED_{key}": text for key, text in typed.items()}


def save_route(project: ProjectFolder, draft: Draft) -> Route:
    with editing(project) as project, ExitStack() as undo:
        old = find_route(project.settings, draft.was) if draft.was else None
        route, _ = drafted(project.settings, draft)
        others = [one for one in project.settings.alerts.routes if one != old]
        if route.name in (watch_name(one.name) for one in others):
            raise InputError(f"There is a route named {route.name!r} already.")
        _check_thresholds(project.settings, [*others, route])
        for key, text in draft.typed.items():
            file = keep_secret(project, text)
            undo.callback(drop_secret, project, file)
            route = replace(route, **{f"{key}_env": "", f"{key}_file": file})
        values = _changes(old, route)
        rewrite(project, lambda text: with_entry(text, _TABLE, (old or route).name, values))
        undo.pop_all()
        _drop_secrets(project, old, [*others, route])
    return route


def remove_route(project: ProjectFolder, name: str) -> None:
    with editing(project) as project:
        old = find_route(project.settings, name)
        others = [one for one in project.settings.alerts.routes if one != old]
        _check_thresholds(project.settings, others)
        rewrite(project, lambda text: with_entry(text, _TABLE, name, None))
        _drop_secrets(project, old, others)


def _check(
    settings: Settings, chosen: Choices, typed: Mapping[SecretKey, str], old: Route | None
) -> None:
    if not (0 < len(chosen.name) <= 100 and chosen.name.isprintable()):
        raise InputError("Give the route a name of up to 100 characters.")
    if old and old.type != chosen.type:
        raise InputError("A route keeps its type. Add another one instead.")
    if chosen.type == "apprise" and (typed or not old):
        raise InputError("An Apprise address can be set only in the settings file.")
    if chosen.type != "mail" and not (old or "url" in typed):
        raise InputError("Enter the address to send to.")
    for name in set(chosen.watches) - {ALL, *(watch.name for watch in settings.watches)}:
        raise InputError(f"No watch is named {name!r}.")
    for key, text in typed.items():
        if not text.isprintable() or (key != "password" and " " in text):
            raise InputError("An address or a key has no spaces or line breaks. Copy it again.")
    try:
        origin(typed.get("url", "https://none"))
    except ValueError:
        raise InputError("Copy the whole address, which starts with https://.") from None


def _place(route: Route) -> tuple[str, int]:
    return route.server.lower(), route.mail_port


def _check_stored_secrets_stay(
    route: Route, old: Route | None, typed: Mapping[SecretKey, str]
) -> None:
    """Whoever may edit a route must not be able to collect its password, or a valid signature."""
    if not old:
        return
    is_moved = (_place(route), route.user) != (_place(old), old.user)
    if is_moved and route.has("password") and "password" not in typed:
        raise InputError("The server or the user has changed, so enter the password again.")
    if "url" in typed and route.has("secret") and "secret" not in typed:
        raise InputError("The address is new, so enter its signing key again, or remove the key.")


def _check_thresholds(settings: Settings, routes: Sequence[Route]) -> None:
    """`run` would refuse to start."""
    for watch in (threshold.watch for threshold in settings.alerts.thresholds):
        before, after = (
            any(route.takes_thresholds_of(watch) for route in some)
            for some in (settings.alerts.routes, routes)
        )
        if before and not after:
            raise InputError(
                f"No other route takes the threshold that the settings file sets for {watch!r}. "
                "Give it to another route first, or remove it from the file."
            )


def _changes(old: Route | None, route: Route) -> dict[str, object]:
    """Only the keys that differ are written, and one that is back at its default goes."""
    changes: dict[str, object] = {}
    for field in fields(Route):
        value = getattr(route, field.name)
        if value != (getattr(old, field.name) if old else field.default):
            changes[field.name] = None if value == field.default else value or EMPTY_LIST
    return changes


def _drop_secrets(project: ProjectFolder, old: Route | None, routes: Sequence[Route]) -> None:
    for file in old.files.difference(*(route.files for route in routes)) if old else ():
        drop_secret(project, file)

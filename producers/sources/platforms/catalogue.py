"""Finds the profiles: each module of this package that has a `PLATFORM`."""

from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from producers.sources.platforms.profile import Platform


@cache
def platforms() -> list[Platform]:
    found = iter_modules([str(Path(__file__).parent)], f"{__package__}.")
    modules = (import_module(one.name) for one in found)
    return [module.PLATFORM for module in modules if hasattr(module, "PLATFORM")]


def platform_named(name: str) -> Platform | None:
    """By its name or an alias, in any case."""
    return _by_name().get(name.casefold())


@cache
def _by_name() -> dict[str, Platform]:
    return {name.casefold(): one for one in platforms() for name in (one.name, *one.aliases)}

"""Follow how people feel about a topic on Weibo and in the news.

The public API is what `__all__` lists. Each name loads when first used, so commands start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Filters",
    "InputError",
    "MoodtideError",
    "MoodtideWarning",
    "Project",
    "ServiceError",
    "SettingsError",
    "analyze",
]

if TYPE_CHECKING:
    from moodtide.api.project import Filters, MoodtideWarning, Project
    from moodtide.api.texts import analyze
    from schemas.errors import InputError, MoodtideError, ServiceError, SettingsError
else:
    _MODULES = {
        "Filters": "moodtide.api.project",
        "MoodtideWarning": "moodtide.api.project",
        "Project": "moodtide.api.project",
        "analyze": "moodtide.api.texts",
    }

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'moodtide' has no attribute {name!r}")
        return getattr(import_module(_MODULES.get(name, "schemas.errors")), name)

    def __dir__() -> list[str]:
        return __all__

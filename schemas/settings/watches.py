"""A watch: a named query over the text."""

from typing import Literal

from schemas.formats.folding import fold
from schemas.settings.fields import Name, Section

ALL = "all"

Kind = Literal["personal", "news"]
KINDS: tuple[Kind, ...] = ("personal", "news")


class Watch(Section, frozen=True, kw_only=True):
    name: Name
    any: tuple[Name, ...] = ()
    all: tuple[Name, ...] = ()
    none: tuple[Name, ...] = ()
    sources: tuple[Name, ...] = ()
    kind: Kind | None = None
    whole_words: bool = False
    own_text: bool = False  # a comment must have the phrases itself, whatever its post says
    within: "Name | Watch | None" = None  # a name in the settings, and the watch once resolved

    def __post_init__(self) -> None:
        if self.name == ALL:
            raise ValueError(f'name: "{ALL}" always exists and holds every document')
        for key in ("any", "all", "none"):
            if not all(fold(phrase) for phrase in getattr(self, key)):
                raise ValueError(f"{key}: a phrase is blank")
        if not (self.any or self.all or self.none or self.sources or self.kind):
            raise ValueError(f'any: say what to match, such as any = ["{self.name}"]')

    @property
    def parent(self) -> "Watch | None":
        return self.within if isinstance(self.within, Watch) else None

    @property
    def line(self) -> "tuple[Watch, ...]":
        """This watch, and those that it lies within."""
        return (self, *self.parent.line) if self.parent else (self,)

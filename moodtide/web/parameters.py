"""Query parameters: each is read and described from one definition."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from moodtide.api.asking import one_of
from schemas.errors import InputError
from schemas.settings.watches import KINDS
from streams.core.grid import GRAINS

LONGEST_VALUE = 200
MOST_REPEATS = 50


@dataclass(frozen=True)
class Parameter:
    name: str
    description: str
    choices: Collection[str] = ()
    is_flag: bool = False
    most: int = 0  # of a whole number, which it then is
    repeated: bool = False
    required: bool = False

    @property
    def schema(self) -> dict[str, Any]:
        one: dict[str, Any] = {"type": "string", "maxLength": LONGEST_VALUE}
        if self.choices:
            one = {"type": "string", "enum": list(self.choices)}
        elif self.is_flag:
            one = {"type": "boolean"}
        elif self.most:
            one = {"type": "integer", "minimum": 1, "maximum": self.most}
        return {"type": "array", "items": one, "maxItems": MOST_REPEATS} if self.repeated else one

    def read(self, texts: Sequence[str]) -> object:
        if len(texts) > (most := MOST_REPEATS if self.repeated else 1):
            raise InputError(f"{self.name}: given {len(texts)} times, and the most is {most}.")
        values = list(map(self._value, texts))
        return values if self.repeated else values[0]

    def _value(self, text: str) -> object:
        if len(text) > LONGEST_VALUE:
            raise InputError(f"{self.name}: longer than {LONGEST_VALUE} characters.")
        if any("\ud800" <= sign <= "\udfff" for sign in text):
            raise InputError(f"{self.name}: not UTF-8 text.")
        if self.is_flag:
            return one_of(self.name, text, ("true", "false")) == "true"
        if self.most:
            if not (text.isdecimal() and 1 <= int(text) <= self.most):
                raise InputError(
                    f"{self.name}: {text!r} is not a whole number from 1 to {self.most:,}."
                )
            return int(text)
        return one_of(self.name, text, self.choices) if self.choices else text


FILTERS = (
    Parameter("watch", "A watch's name: `all` unless given."),
    Parameter("source", "Only these sources.", repeated=True),
    Parameter("kind", "Only people's posts, or only articles and reports.", KINDS),
    Parameter("from", "Such as 2026-08-19T14:00. With no offset, it is in the project's zone."),
    Parameter("to", "Where the range ends; not included."),
    Parameter("every", "The length of a bucket.", GRAINS),
)


def read_parameters(
    parameters: Sequence[Parameter], query: Iterable[tuple[str, str]]
) -> dict[str, Any]:
    """By name, those that are given. An empty value is not given, as in a form."""
    texts: dict[str, list[str]] = {parameter.name: [] for parameter in parameters}
    for name, text in query:
        if name not in texts:
            known = ", ".join(texts) or "none"
            raise InputError(f"There is no parameter {name[:50]!r} here. There are: {known}.")
        if text:
            texts[name].append(text)
    for parameter in parameters:
        if parameter.required and not texts[parameter.name]:
            raise InputError(f"{parameter.name}: it is required. {parameter.description}")
    return {one.name: one.read(texts[one.name]) for one in parameters if texts[one.name]}

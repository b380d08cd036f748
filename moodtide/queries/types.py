"""The types that requests and rows share."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from schemas.settings.alerts import Language
from streams.core.labels import EMOTIONS
from streams.emotion.similarity.normalized import SERIES

Moment = Annotated[datetime, Meta(tz=True)]  # in the project's zone
InLanguage = Annotated[Language, Meta(description="The language of the summary.")]

# msgspec validates and describes a Literal, and a type checker cannot make one from a tuple.
if TYPE_CHECKING:
    Emotion = str
    Series = str
else:
    Emotion = Literal[EMOTIONS]
    Series = Literal[SERIES]

"""The sources that no crawler fetches: a folder of files, and an inbox that programs send to."""

from typing import Annotated, Literal

import msgspec

from schemas.formats.charsets import codec_of
from schemas.settings.fields import Name, Seconds, Section


class FedSource(Section, frozen=True, kw_only=True, tag_field="type"):
    """Its settings say what the flags of `import` do."""

    name: Name
    paused: bool = False
    columns: dict[str, str] = msgspec.field(default_factory=dict)
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal_mark: Literal[".", ","] | None = None
    html: bool | None = None
    comments: bool | None = None
    platform: Annotated[str, msgspec.Meta(pattern=r"^\w{1,30}$")] | None = None


class Folder(FedSource, frozen=True, kw_only=True, tag="folder"):
    path: Annotated[str, msgspec.Meta(min_length=1)]
    poll_seconds: Annotated[float, msgspec.Meta(ge=0.1, le=86_400)] = 5
    settle_seconds: Seconds = 300  # of no change, before a last row with no end counts as whole
    encoding: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        try:
            codec_of(self.encoding or "utf-8")
        except LookupError:
            raise ValueError("encoding: name one such as gb18030 or utf-8") from None


class Inbox(FedSource, frozen=True, kw_only=True, tag="inbox"):
    pass

"""What a parser makes of a page."""

from dataclasses import dataclass, field
from enum import StrEnum

from schemas.messages.crawl import Request
from schemas.messages.documents import Document


class Verdict(StrEnum):
    FINE = "fine"
    END_OF_LIST = "end of list"
    THROTTLED = "throttled"
    CAPTCHA = "captcha"
    LOGIN_EXPIRED = "login expired"
    UNRECOGNISED = "layout not recognised"

    @property
    def usable(self) -> bool:
        return self in (Verdict.FINE, Verdict.END_OF_LIST)


@dataclass(frozen=True)
class Rejection:
    """An item that gave no document, on a page whose other items may be fine."""

    item: str  # such as "line 12"
    reason: str  # a fixed phrase, to count by
    detail: str = ""


@dataclass(frozen=True)
class Parsed:
    verdict: Verdict = Verdict.FINE
    detail: str = ""  # what was wrong, when the verdict is not usable
    documents: list[Document] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)
    rejections: list[Rejection] = field(default_factory=list)
    listed_pages: int = 0  # how many pages the list says that it has

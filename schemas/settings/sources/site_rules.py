"""How to read a site's pages. Each page in the log carries its rule."""

import re

from schemas.formats.charsets import codec_of
from schemas.settings.fields import Section

FIELDS = ("title", "date", "author", "body")


class SiteRule(Section, frozen=True, kw_only=True):
    # Regular expressions, searched for in a link's URL.
    article_pattern: str = ""
    list_pattern: str = ""
    # What stands before and after the articles' links in a list's source.
    link_start: str = ""
    link_end: str = ""
    # A field has a CSS selector, or two markers, or is found automatically.
    title: str = ""
    title_start: str = ""
    title_end: str = ""
    date: str = ""
    date_start: str = ""
    date_end: str = ""
    author: str = ""
    author_start: str = ""
    author_end: str = ""
    body: str = ""
    body_start: str = ""
    body_end: str = ""
    encoding: str = ""
    force_encoding: bool = False  # even where the bytes do not fit it

    def __post_init__(self) -> None:
        for key in ("article_pattern", "list_pattern"):
            try:
                re.compile(getattr(self, key))
            except re.error as error:
                raise ValueError(f"{key}: not a regular expression ({error})") from error
        for field in ("link", *FIELDS):
            start, end = self.markers(field)
            if bool(start) != bool(end):
                raise ValueError(f"{field}_{'end' if start else 'start'}: markers come in pairs")
            if start and field in FIELDS and self.selector(field):
                raise ValueError(f"{field}: give either a selector or markers")
        self._check_encoding()

    def _check_encoding(self) -> None:
        if self.force_encoding and not self.encoding:
            raise ValueError("force_encoding: give the `encoding` too")
        try:
            codec_of(self.encoding or "utf-8")
        except LookupError:
            raise ValueError(
                f'encoding: {self.encoding!r} is not an encoding such as "utf-8", "gbk" or "big5"'
            ) from None

    def selector(self, field: str) -> str:
        return str(getattr(self, field)).strip()

    def markers(self, field: str) -> tuple[str, str]:
        return getattr(self, f"{field}_start").strip(), getattr(self, f"{field}_end").strip()

    def finds(self, field: str) -> bool:
        return bool(self.selector(field) or self.markers(field)[0])

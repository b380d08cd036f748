"""The classic XML `<Rule>` file, as the keys of a TOML rule file."""

import re
import unicodedata
from difflib import get_close_matches
from typing import Any
from xml.etree import ElementTree

from schemas.formats.charsets import decode
from schemas.settings.sources.sites import PAGE

KEYS = {
    "main_url": "start_urls",
    "url_start": "link_start",
    "url_end": "link_end",
    "title_start": "title_start",
    "title_end": "title_end",
    "date_start": "date_start",
    "date_end": "date_end",
    "content_start": "body_start",
    "content_end": "body_end",
    "start_page_number": "first_page",
    "end_page_number": "last_page",
    "utf_code": "encoding",
    "paper_directory": "save_folder",
}

_ESCAPING = "Write < as &lt; in a marker, or put the marker in <![CDATA[ ]]>"
# Addresses are pasted with a bare `&`, and markers with `&nbsp;`. XML allows neither outside CDATA.
_CDATA_OR_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:lt|gt|amp|quot|apos|#\d+|#x[\da-fA-F]+);)", re.DOTALL
)
_PLACEHOLDER = re.compile(
    r"\$?\{(page\w*|n|0)?\}|\[page\]|<page>|\(\*\)|\*|%s|%d(?![\da-f])", re.IGNORECASE
)
_FILE = re.compile(r"\.(s?html?|php|aspx?|jsp|do|action)$", re.IGNORECASE)
# Some files answer `utf_code` as a question.
_IS_UTF8 = dict.fromkeys(("true", "yes", "1", "65001"), "utf-8")
_IS_UTF8 |= dict.fromkeys(("false", "no", "0", "auto", "default", "ansi"), "")


def read_classic_rule(raw: bytes) -> dict[str, Any]:
    """Raises `ValueError`, which starts with the element's name where one is at fault."""
    table: dict[str, Any] = {KEYS[name]: text for name, text in _elements(raw).items()}
    for name in ("start_page_number", "end_page_number"):
        if KEYS[name] in table:
            table[KEYS[name]] = _number(name, table[KEYS[name]])
    if encoding := table.get("encoding"):
        table["encoding"] = _IS_UTF8.get(encoding.lower(), encoding)
    if folder := table.get("save_folder"):
        table["save_folder"] = folder.strip('"').replace("\\", "/")
    if url := table.get("start_urls"):
        table |= _starts(url, table.get("first_page"), table.pop("last_page", None))
    return table


def _elements(raw: bytes) -> dict[str, str]:
    """Returns the text of each element that is not empty."""
    text = decode(raw).text.lstrip("\ufeff \t\r\n")
    if re.search("<!(DOCTYPE|ENTITY)", _CDATA_OR_AMPERSAND.sub("", text)):
        raise ValueError("a rule has no DOCTYPE or entities of its own")
    try:
        root = ElementTree.fromstring(_CDATA_OR_AMPERSAND.sub(lambda m: m[1] or "&amp;", text))
    except ElementTree.ParseError as error:
        lines = re.split(r"\r\n?|\n", text)
        found = re.match(rf"\s*<({'|'.join(KEYS)})>", lines[min(error.position[0], len(lines)) - 1])
        raise ValueError(f"{f'{found[1]}: ' if found else ''}{error}. {_ESCAPING}") from error
    rules = [element for element in root.iter() if _name(element) == "rule"]
    if len(rules) != 1:
        raise ValueError(f"it has {len(rules)} <Rule> elements, and a rule file has one")
    elements: dict[str, str] = {}
    for element in rules[0]:
        name, value = _name(element), (element.text or "").strip()
        if name not in KEYS:
            close = get_close_matches(name, KEYS, n=1)
            guess = f"; did you mean {close[0]}?" if close else ""
            raise ValueError(f"{name}: there is no such element{guess}")
        if len(element):
            raise ValueError(f"{name}: it holds a tag. {_ESCAPING}")
        if value and elements.setdefault(name, value) != value:
            raise ValueError(f"{name}: it is given twice")
    return elements


def _name(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2].lower()


def _number(name: str, text: str) -> int:
    if not re.fullmatch(r"\d{1,15}", text := unicodedata.normalize("NFKC", text)):
        raise ValueError(f"{name}: write a whole number, not {text!r}")
    return int(text)


def _starts(url: str, first: int | None, last: int | None) -> dict[str, Any]:
    first = 1 if first is None else first
    # One page, or none stated, is the address itself unless that plainly waits for a number.
    alone = last is None or first == last <= 1 or (last == 0 and first <= 1)
    if _PLACEHOLDER.search(url):
        url = _PLACEHOLDER.sub(PAGE, url)
    elif url.endswith(("=", "_", "-")) and last is not None:
        url += PAGE
    elif alone:
        return {"start_urls": [url]}
    else:
        url = _with_placeholder(url, first)
    # The range says which lists are meant, so their pagers are not followed past it.
    return {"start_urls": [url], "last_page": last, "max_depth": 1}


def _with_placeholder(url: str, first: int) -> str:
    """Puts `{page}` into an address that is one page of the range, or the start of them all.

    Any other comes back as it is, and the source's own check asks for a placeholder.
    """
    parts = re.fullmatch(r"([^/]*//[^/?]*)(.*)", url, re.DOTALL)
    if not parts:
        return url
    site, path = parts.groups()
    for number in (
        r"(?:(?<=[?&])(?:p|pn|pg|\w*page(?:_?(?:no|num|number|index))?|paged)=|/page/)(\d+)",
        rf"[/_=a-z-]({first}|1)(?:\.\w+|/)?$",
    ):
        if found := re.search(number, path, re.IGNORECASE):
            return f"{site}{path[: found.start(1)]}{PAGE}{path[found.end(1) :]}"
    if not path or path[-1].isdigit() or "?" in path or _FILE.search(path):
        return url
    return url + PAGE

"""One spelling for each address."""

import re
from collections import Counter

from yarl import URL

MAX_URL_BYTES = 2048
MAX_PARTS = 12  # of a link's path, and of its query
MAX_REPEATS = 2  # of one part

# Parameters that say how a reader came, and never which page they get.
_TRACKING = re.compile(
    r"(utm_\w+|spm|scm|fbclid|gclid|isappinstalled|wfr|share_token|cfid|cftoken|zenid|oscsid"
    r"|(j|php|asp)?sess(ion)?_?id\w*)(=|$)|(sid|session)=(?=\d*[a-z])[0-9a-z]{24,}$",
    re.I,
)
_SESSION_IN_PATH = re.compile(r";(jsessionid|phpsessid|sid)=[^/;]*|/\(S\(\w+\)\)(?=/)", re.I)
_INDEX_FILE = re.compile(r"/(index|default)\.(s?html?|php|aspx?|jsp)$", re.I)
_NUMBER = re.compile(r"[0-9a-f-]{16,}|\d+", re.I)
_SLUG = re.compile(r"[^/.]*(%|[a-z]-[a-z]+-)[^/.]*", re.I)
_PAGE_NUMBER = re.compile(
    r"[?&](page|pn|pageno|paged|p|offset|start)=\d+|/page/\d+|/(index|default)[_-]?\d+\.\w+$"
    r"|(?<=\d)[_-]\d+(?=\.\w+$)",
    re.I,
)


def canonical_url(link: str, base: str = "") -> str | None:
    """An absolute, ASCII address with no fragment, password or tracking, and a sorted query.

    None for anything but an http(s) address of a storable length.
    """
    try:
        # Read twice, as yarl spells a relative link or a foreign host one way only the second time.
        url = URL(str(URL(base).join(URL(link.strip()))))
        if url.scheme not in ("http", "https") or not url.host:
            return None
        address = str(url.origin()) + _SESSION_IN_PATH.sub("", url.raw_path)
    except (ValueError, IndexError):
        return None
    pairs = [pair for pair in url.raw_query_string.split("&") if pair and not _TRACKING.match(pair)]
    if pairs:
        address += "?" + "&".join(sorted(pairs, key=lambda pair: pair.partition("=")[0]))
    usable = len(address) <= MAX_URL_BYTES and address.isascii() and address.isprintable()
    return address if usable else None


def host_of(canonical: str) -> str:
    """Returns the host and any port, without `www.`, which a site's links may or may not have."""
    return canonical.split("/")[2].removeprefix("www.")


def is_endless(canonical: str) -> bool:
    """Whether the address has grown as a wrong relative link or stacked filters make it grow."""
    path, _, query = path_of(canonical).partition("?")
    segments = [segment for segment in path.split("/") if segment]
    names = [pair.partition("=")[0] for pair in query.split("&") if pair]
    words = [segment for segment in segments if not segment.isdigit()]  # 2012/12/12 is a date
    repeats = max([*Counter(words).values(), *Counter(names).values()], default=0)
    return repeats > MAX_REPEATS or max(len(segments), len(names)) > MAX_PARTS


def path_of(canonical: str) -> str:
    """Returns the path with its query."""
    return "/" + "".join(canonical.split("/", 3)[3:])


def spelling_of(canonical: str) -> str:
    """Returns a key that ignores `www.`, the scheme, a last slash and `index.html`."""
    path, mark, query = path_of(canonical).partition("?")
    return host_of(canonical) + _INDEX_FILE.sub("", path).rstrip("/") + mark + query


def pattern_of(canonical: str) -> str:
    """Returns the path without numbers and slugs, and the names in the query."""
    path, _, query = path_of(canonical).partition("?")
    names = "&".join(pair.partition("=")[0] for pair in query.split("&"))
    return _NUMBER.sub("0", _SLUG.sub("*", path)) + (names and f"?{names}")


def family_of(canonical: str) -> str:
    """Returns a key wider than a pattern: all that lies under one folder or one script."""
    first, *rest = pattern_of(canonical)[1:].partition("?")[0].split("/")
    return host_of(canonical) + f"/{first}" + "/" * bool(rest) + "?" * ("?" in canonical)


def section_of(canonical: str) -> str:
    """Returns the path without a page number, which all the pages of one list share."""
    return _PAGE_NUMBER.sub("", spelling_of(canonical).removeprefix(host_of(canonical))) or "/"

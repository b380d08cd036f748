"""Detects crawler traps: the addresses that a site makes up without end."""

from urllib.parse import urlsplit

from producers.scheduler.progress import Poll
from producers.scheduler.strategies.site.backlog import Lessons
from producers.sources.urls import family_of, pattern_of

# A family of addresses is closed after this many new lists in a row that are…
EMPTY_LISTS = 25  # …without articles, or with just those of another list
STALE_LISTS = 200  # …without a new article, as a real list is whose articles are also elsewhere
# And all are after this many families' worth, in case each address is a family of its own.
FAMILIES = 10
# A parameter means nothing once articles have left this many of its values out of their address.
IDLE_VALUES = 3

_WHOLE_SITE = "*"


class TrapDetector:
    """Closes a family of addresses, such as a calendar, whose pages bring no new article."""

    def __init__(self, poll: Poll) -> None:
        self._costs = Lessons(poll, "barren", int)  # in stale lists, since the last new article

    def note_new_article(self, url: str) -> None:
        for family in (family_of(url), _WHOLE_SITE):
            if self._costs.known.get(family):
                self._costs.keep(family, 0)

    def note_no_new_article(self, url: str, is_empty: bool) -> None:
        cost = STALE_LISTS // EMPTY_LISTS if is_empty else 1
        for family in (family_of(url), _WHOLE_SITE):
            self._costs.keep(family, self._costs.known.get(family, 0) + cost)

    def is_closed(self, url: str) -> bool:
        own, whole = (self._costs.known.get(name, 0) for name in (family_of(url), _WHOLE_SITE))
        return own >= STALE_LISTS or whole >= FAMILIES * STALE_LISTS


class SessionParameters:
    """Learns which query parameters do not change the article, and strips them from links."""

    def __init__(self, poll: Poll) -> None:
        self._values = Lessons(poll, "parameters", frozenset[str])

    def learn(self, fetched: str, declared: str) -> None:
        if urlsplit(fetched).path != urlsplit(declared).path:
            return
        kept, had = set(_pairs(declared)), set(_pairs(fetched))
        for pair in had - kept if kept <= had else ():
            key = _key(fetched, pair)
            if len(values := self._values.known.get(key, frozenset())) < IDLE_VALUES:
                self._values.keep(key, values | {pair})

    def strip(self, url: str) -> str:
        if not self._values.known:
            return url
        query = "&".join(
            pair
            for pair in _pairs(url)
            if len(self._values.known.get(_key(url, pair), ())) < IDLE_VALUES
        )
        return url.partition("?")[0] + (query and f"?{query}")


def _pairs(url: str) -> list[str]:
    return [pair for pair in url.partition("?")[2].split("&") if pair]


def _key(url: str, pair: str) -> str:
    path = url.partition("?")[0]
    return f"{pattern_of(path)} {pair.partition('=')[0]}"

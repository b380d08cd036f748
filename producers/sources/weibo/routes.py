"""Where each thing is asked for, on each of Weibo's sites."""

from dataclasses import dataclass
from datetime import datetime

from producers.sources.weibo.endpoints import Address, Endpoint
from producers.sources.weibo.posts import BEIJING
from schemas.formats.mids import bid_of
from schemas.settings.sources.weibo import Via

SEARCH_CONTAINER = "100103"
HOT_CONTAINER = "106003"

# A container id is a query string itself, in which a search for AT&T must stay one value.
_CONTAINER_ESCAPES = str.maketrans({"%": "%25", "&": "%26", "+": "%2B"})
_NEWEST_COMMENTS = {"flow": 1, "count": 20, "is_reload": 1, "is_show_bulletin": 2}


@dataclass(frozen=True)
class Routes:
    base: str
    via: Via

    def search(self, query: str) -> Address:
        """Newest first, so that a poll can stop at the posts that it knows."""
        if self.via == "desktop":
            return self._at(Endpoint.LATEST_SEARCH, q=query, rd="realtime", tw="realtime")
        container = f"{SEARCH_CONTAINER}type=61&q={query.translate(_CONTAINER_ESCAPES)}"
        return self._at(Endpoint.MOBILE_CARDS, containerid=container, page_type="searchall")

    def mixed_search(self, query: str) -> Address:
        return self._at(Endpoint.SEARCH, q=query, typeall=1, suball=1)

    def dated_search(self, query: str, start: int, end: int) -> Address:
        """Between two whole hours."""
        hours = (f"{datetime.fromtimestamp(time, BEIJING):%Y-%m-%d-%H}" for time in (start, end))
        return self.mixed_search(query).changed(timescope=":".join(("custom", *hours)))

    def hot_list(self) -> Address:
        if self.via == "desktop":
            return self._at(Endpoint.AJAX_HOT_LIST)
        container = f"{HOT_CONTAINER}type=25&t=3&disable_hot=1&filter_type=realtimehot"
        return self._at(Endpoint.MOBILE_CARDS, containerid=container)

    def home(self) -> Address:
        return self._at(Endpoint.API_HOME, count=100)

    def timeline(self, uid: int | str) -> Address:
        return {
            "mobile": self._at(Endpoint.MOBILE_CARDS, containerid=f"107603{uid}"),
            "desktop": self._at(Endpoint.AJAX_TIMELINE, uid=uid, page=1, feature=0),
            "api": self._at(Endpoint.API_TIMELINE, uid=uid, count=25),
        }[self.via]

    def post(self, mid: str) -> Address:
        if self.via == "desktop":
            return self._at(Endpoint.AJAX_POST, id=mid, isGetLongText="true")
        return self._at(Endpoint.MOBILE_POST, id=mid)

    def long_text(self, mid: str) -> Address:
        if self.via == "desktop":
            return self._at(Endpoint.AJAX_LONG_TEXT, id=bid_of(int(mid)))
        return self._at(Endpoint.MOBILE_LONG_TEXT, id=mid)

    def comments(self, mid: str) -> Address:
        """The mobile site's are by heat."""
        if self.via == "mobile":
            return self._at(Endpoint.MOBILE_COMMENTS, id=mid, mid=mid, max_id_type=0)
        return self.latest_comments(mid)

    def latest_comments(self, mid: str) -> Address:
        return {
            "mobile": self._at(Endpoint.MOBILE_LATEST_COMMENTS, id=mid, page=1),
            "desktop": self._at(Endpoint.AJAX_COMMENTS, id=mid, is_mix=0, **_NEWEST_COMMENTS),
            "api": self._at(Endpoint.API_COMMENTS, id=mid, count=50),
        }[self.via]

    def replies(self, comment: str) -> Address:
        if self.via == "desktop":
            return self.latest_comments(comment).changed(fetch_level=1, is_mix=1)
        return self._at(Endpoint.MOBILE_REPLIES, cid=comment, max_id=0, max_id_type=0)

    def reposts(self, mid: str) -> Address:
        return {
            "mobile": self._at(Endpoint.MOBILE_REPOSTS, id=mid, page=1),
            "desktop": self._at(Endpoint.AJAX_REPOSTS, id=mid, page=1, moduleID="feed", count=10),
            "api": self._at(Endpoint.API_REPOSTS, id=mid, count=200),
        }[self.via]

    def _at(self, endpoint: Endpoint, **query: object) -> Address:
        return Address(self.base, endpoint).changed(**query)

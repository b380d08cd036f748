"""The settings of Weibo's sources."""

from datetime import date
from typing import Annotated, Literal

import msgspec

from schemas.formats.mids import mid_in_link, read_mid
from schemas.settings.fields import Count, Name, Seconds, matching
from schemas.settings.sources.base import BaseSource, check_url

# m.weibo.cn; weibo.com with s.weibo.com; the open platform.
Via = Literal["mobile", "desktop", "api"]

_BaseUrl = Annotated[
    str, matching(r"\A[^?#]*\Z", "give it without a query, such as https://example.org")
]

_WEIBO_OPENED = date(2009, 8, 14)


class WeiboSource(BaseSource, frozen=True, kw_only=True):
    via: Via = "mobile"
    # Weibo's robots.txt shuts crawlers out, so its sites are left alone until the operator says so.
    permitted: bool = False
    base_url: _BaseUrl = ""  # stands in for all of Weibo's hosts
    pause_seconds: Seconds = 10
    max_pages: Count = 50  # of one list, in one poll
    long_texts: bool = True
    comments: bool = False
    reposts: bool = False
    threshold: Count = 10  # the fewest comments, replies or reposts that are worth a request

    def __post_init__(self) -> None:
        if self.base_url:
            check_url("base_url", self.base_url)
        if self.via == "api" and not self.credential:
            raise ValueError("credential: the open platform needs one that holds an access token")

    @property
    def needed_hosts(self) -> list[str]:
        """The hosts that the source's credential must name."""
        if self.base_url:
            return []
        if self.via == "api":
            ordinary = isinstance(self, WeiboHome) or self.comments
            business = isinstance(self, WeiboTimeline) or self.reposts
            return ["api.weibo.com"] * ordinary + ["c.api.weibo.com"] * business
        if self.via == "desktop":
            return ["weibo.com"] + ["s.weibo.com"] * isinstance(self, WeiboSearch | WeiboHot)
        return ["m.weibo.cn"]


class WeiboList(WeiboSource, frozen=True, kw_only=True):
    first_day: date | None = None  # in Beijing, as Weibo counts days

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.first_day and self.first_day < _WEIBO_OPENED:
            raise ValueError(f"first_day: Weibo has no posts from before {_WEIBO_OPENED}")


class WeiboSearch(WeiboList, frozen=True, kw_only=True, tag="weibo_search"):
    query: Annotated[Name, matching("[^#＃ \u3000]", "it holds no word")]
    via: Literal["mobile", "desktop"] = "mobile"
    last_day: date | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.last_day and self.via != "desktop":
            raise ValueError('last_day: only s.weibo.com searches by date; say via = "desktop"')
        if self.last_day and not (self.first_day and self.first_day <= self.last_day):
            raise ValueError("first_day: give one that is not after last_day")


class WeiboTimeline(WeiboList, frozen=True, kw_only=True, tag="weibo_timeline"):
    uid: Count


class WeiboHome(WeiboList, frozen=True, kw_only=True, tag="weibo_home"):
    """The posts of the accounts that the token's owner follows."""

    via: Literal["api"] = "api"


class WeiboPosts(WeiboSource, frozen=True, kw_only=True, tag="weibo_posts"):
    posts: Annotated[tuple[int | str, ...], msgspec.Meta(min_length=1, max_length=500)]
    comments: bool = True
    reposts: bool = True
    threshold: Count = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        for index, post in enumerate(self.posts):
            if not _mid(post):
                raise ValueError(
                    f"posts[{index}]: give a post's number, or its link on weibo.com or m.weibo.cn"
                )
        if self.via == "api" and not (self.comments or self.reposts):
            raise ValueError("comments: the open platform gives only a post's comments and reposts")

    @property
    def mids(self) -> list[str]:
        return list(dict.fromkeys(str(_mid(post)) for post in self.posts))


class WeiboHot(WeiboSource, frozen=True, kw_only=True, tag="weibo_hot"):
    """The newest posts on the topics that lead the hot-search list."""

    via: Literal["mobile", "desktop"] = "mobile"
    top: Annotated[int, msgspec.Meta(ge=1, le=50)] = 10
    max_pages: Count = 3


def _mid(post: int | str) -> int | None:
    text = str(post).strip()
    return read_mid(text) or mid_in_link(text)


Weibo = WeiboSearch | WeiboTimeline | WeiboHome | WeiboPosts | WeiboHot

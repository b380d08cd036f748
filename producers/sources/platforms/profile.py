"""What Moodtide needs to know of a platform: its collector's tables, its links and its marks."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

Cells = dict[str, str]  # by the keys of an imported row
Respelling = tuple[str, str]  # a pattern, and what replaces it

SECONDS, MILLISECONDS = r"\d{10}", r"\d{13}"

_IN_TOPIC = r"[^\s#@\[，。！？、；：,!?;“”（）()【】]"
# `#话题` runs to the next space or mark, where Weibo's `#话题#` is closed.
OPEN_TOPICS: Respelling = (
    rf"#([^#\[\n]{{0,79}}[^#\[\s])#(?!{_IN_TOPIC})|#({_IN_TOPIC}{{1,80}})",
    r"#\1\2#",
)
REPLY_OPENING: Respelling = r"\A回复 @?([^\s:：]{1,30}) ?[:：]", r"回复@\1:"


@dataclass(frozen=True)
class Shape:
    """A table of posts or of comments. One of comments has a `root_id`."""

    columns: Mapping[str, str]  # for each key, its columns with spaces between, the best first
    # Columns that set it apart from other platforms' tables, with a pattern for their cells.
    signs: Mapping[str, str]
    kind: str = "post"  # of its posts, or of those that its comments are under
    kind_column: str = ""  # where rows differ in that
    amend: Callable[[Cells], None] = lambda _: None


@dataclass(frozen=True)
class Platform:
    name: str
    aliases: Sequence[str]
    shapes: Sequence[Shape]
    links: Mapping[str, str] = field(default_factory=dict)  # by kind, each to end in a post's id
    respellings: Sequence[Respelling] = ()

    def respelt(self, text: str) -> str:
        """With Weibo's marks, which every later step knows. Doing it twice changes nothing."""
        for pattern, replacement in self.respellings:
            text = re.sub(pattern, replacement, text)
        return text.strip()


def posts(**columns: str) -> dict[str, str]:
    """Adds the columns that MediaCrawler names alike on most platforms."""
    return {
        # Many people share a nickname, and newer versions mask it.
        "author": "creator_hash user_id user_link nickname user_nickname",
        "fetched_at": "last_modify_ts",
        "region": "ip_location",
    } | columns


def comments(**columns: str) -> dict[str, str]:
    usual = posts(
        id="comment_id",
        parent_id="parent_comment_id",
        posted_at="create_time",
        text="content",
        likes="like_count",
        comments="sub_comment_count",
    )
    return usual | columns

"""Baidu Tieba's threads. Their floors, and the replies within a floor, are comments."""

from producers.sources.platforms.profile import REPLY_OPENING, Platform, Shape, comments, posts

_SIGNS = {"tieba_name": "", "tieba_link": "", "note_url": r"https?://tieba\.baidu\.com/.*"}

PLATFORM = Platform(
    "tieba",
    aliases=["贴吧", "百度贴吧"],
    shapes=[
        Shape(
            posts(
                id="note_id",
                posted_at="publish_time",
                title="title",
                text="desc",
                comments="total_replay_num",
            ),
            signs=_SIGNS,
        ),
        Shape(
            comments(
                root_id="note_id",
                parent_id="parent_comment_id parment_comment_id",  # as early versions spell it
                posted_at="publish_time",
            ),
            signs=_SIGNS,
        ),
    ],
    links={"post": "https://tieba.baidu.com/p/"},
    respellings=[
        (r"<br ?/?>", "\n"),  # early versions leave a floor's markup
        (r"</?(?:img|a|div|span|strong)\b[^<>]{0,2000}>", ""),
        (r"#[(（](\w{1,12})[)）]", r"[\1]"),
        (r"_百度贴吧\Z", ""),
        REPLY_OPENING,
    ],
)

"""A document as a parser finds it, before it is cleaned or scored."""

import msgspec

WEIBO = "weibo"
NEWS = "news"  # the platform of a crawled article


class Document(msgspec.Struct, frozen=True, kw_only=True):
    """One copy of a post, a comment or an article. Times are Unix seconds."""

    id: str
    platform: str = ""  # empty where an imported file does not show it
    # Both are ids such as `id`, and empty for a post.
    parent_id: str = ""  # the post or the comment that it answers
    root_id: str = ""  # the post at the top of its thread
    posted_at: int | None  # None for an undated article
    # True where the id gives the time, as a Weibo mid does, so that no copy can state another.
    timed_by_id: bool = False
    fetched_at: int = 0  # for an imported row, what the file says; never the time of the import
    article: bool = False
    whole: bool = True  # False for a text that the site cut short
    author: str = ""  # as the site names them; only a salted hash is stored
    title: str = ""
    text: str
    quoted: str = ""  # the post that a repost quotes
    url: str = ""
    region: str = ""  # where its platform says that it was sent from, such as 浙江
    # None where this copy does not say.
    likes: int | None = None
    comments: int | None = None
    reposts: int | None = None

"""Zhihu's answers, articles and videos, which are numbered apart."""

from producers.sources.platforms.profile import Cells, Platform, Shape, comments, posts


def _quote_the_question(cells: Cells) -> None:
    """An answer's title is somebody else's words. A video's link may be a signed one."""
    if cells["id"].startswith("zhihu:answer:"):
        cells["quoted"] = cells.pop("title", "")
    else:
        cells.pop("url", None)


PLATFORM = Platform(
    "zhihu",
    aliases=["知乎"],
    shapes=[
        Shape(
            posts(
                id="content_id",
                posted_at="created_time",
                title="title",
                text="content_text desc",
                url="content_url",
                likes="voteup_count",
                comments="comment_count",
            ),
            signs={"voteup_count": "", "question_id": ""},
            kind="answer",
            kind_column="content_type",
            amend=_quote_the_question,
        ),
        Shape(
            comments(root_id="content_id", posted_at="publish_time"),
            signs={"content_type": "answer|article|zvideo", "dislike_count": ""},
            kind="answer",
            kind_column="content_type",
        ),
    ],
    links={
        "answer": "https://www.zhihu.com/answer/",
        "article": "https://zhuanlan.zhihu.com/p/",
        "zvideo": "https://www.zhihu.com/zvideo/",
    },
)

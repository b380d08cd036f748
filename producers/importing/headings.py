"""The names that collectors and people give their columns. For each key, the earlier one wins."""

import re

from producers.sources.values import storable
from schemas.formats.folding import simplify

_SPACING = re.compile(r"(?<=.)[\s_.\-]+|[\s\ufeff]+")


def plain(heading: str) -> str:
    """`Posted At` is `posted_at`, and `發佈時間` is `发布时间`. `_id` is not `id`."""
    name = _SPACING.sub("", simplify(storable(heading[:100])).casefold().strip(" :*"))
    return name.replace("发佈", "发布").replace("讚", "赞")


def by_plain_name(columns: list[str]) -> dict[str, list[str]]:
    spelled: dict[str, list[str]] = {}
    for column in columns:
        spelled.setdefault(plain(column.removesuffix(" (2)")), []).append(column)
    return spelled


def _names(**keys: str) -> dict[str, list[str]]:
    return {key: [plain(name) for name in names.split()] for key, names in keys.items()}


_POST_IDS = "微博id mid 微博mid weibo_id note_id post_id 博文id 帖子id"

POSTS = _names(
    id=f"id _id {_POST_IDS} idstr 文章id article_id",
    # Beside an `id`, which may be a row's number or a comment's, a post's id serves as its bid.
    bid=f"bid mblogid 微博bid {_POST_IDS}",
    posted_at="""posted_at 完整日期 full_created_at 发布时间 微博发布时间 发表时间 发博时间 发帖时间
        create_date_time created_at publish_time published_at published pub_time post_time
        create_time created_time 创建时间 datetime timestamp 日期时间 时间 time
        发布日期 发表日期 publish_date pub_date post_date 日期 date""",
    time_of_day="time_of_day",
    fetched_at="fetched_at crawl_time crawled_at last_modify_ts 抓取时间 爬取时间 采集时间",
    author="""author 用户昵称 发布者昵称 博主昵称 screen_name nickname user.nick_name
        user.screen_name comment_user.nick_name user_name author.name 昵称 用户名 用户名称 作者
        博主 发布者 发布人 发布人账号 用户 user user_id uid author_id 用户id""",
    title="title headline 标题 文章标题 新闻标题",
    text="""text_raw text 微博正文 正文 微博中文内容 微博内容 博文内容 博文 content full_text body
        新闻内容 文章内容 正文内容 发布内容 帖子内容 内容 全文 文本 文本内容 message""",
    quoted="""quoted 源微博正文 retweet.text retweeted_status.text_raw retweeted_status.text
        原微博正文 原微博内容""",
    url="url note_url link permalink 微博链接 博文链接 微博url 原文链接 文章链接 链接 网址",
    region="region ip_location region_name ip属地 ip归属地 属地 ip province 省份 地区",
    likes="""likes 点赞数 attitudes_count liked_count up_num like_count like_counts likes_count
        like_num 点赞量 点赞 赞数 赞""",
    comments="comments 评论数 comments_count comment_num comment_count 评论量 回复数 评论",
    reposts="""reposts 转发数 reposts_count shared_count retweet_num repost_count repost_num
        retweet_count share_count retweets shares 转发量 转发""",
    whole="whole",
    platform="platform 平台 来源平台",
    parent_id="parent_id",
    root_id="root_id",
)

# A file of comments, which may repeat the post's own columns on every row.
COMMENTS = _names(
    id="comment_id 评论id",
    posted_at="评论时间 评论日期 comment_time comment_date",
    author="评论者昵称 评论用户昵称 评论用户名 评论用户 评论者 评论人",
    text="评论内容 评论正文 评论文本 comment_text comment_content",
    likes="comment_like_count 评论点赞数",
    comments="sub_comment_count 评论回复数",
    parent_id="parent_comment_id 父评论id",
    root_id=_POST_IDS,
)

LABELS = _names(label="label 标签 情绪标签 情感标签 emotion sentiment 情绪 情感")

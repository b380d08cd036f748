"""Separates what an author wrote from what Weibo and other people put around it.

Every function here takes text that has been through `simplify`.
"""

import re
from typing import NamedTuple

from schemas.matcher import LINK
from streams.text.credits import without_credits

MENTION = re.compile(r"@[\w·-]{1,30}")
EMOTICON = re.compile(r"\[[\w ]{1,12}\]")
HASHTAG = re.compile(r"#([^#\n]{1,80})#")
PICTOGRAPH = "\u2600-\u27bf\u2b50\u2b55\U0001f000-\U0001faff"

_HINT_OF_LINK = re.compile(r"://|www\.|t\.cn/|@[A-Za-z0-9-]{1,63}\.")
_REPOST = re.compile(r"// ?@[\w·-]{1,30} ?:")
# A report may put hashtags, or a short label such as 快讯, before its headline.
_HEADLINE = re.compile(r"(?:\s|#[^#\n]{1,80}#)*(?:(?:快讯|突发|最新)[:|!] ?)?【([^】]{1,120})】")
_SHORTEST_HEADLINE = 6
# One that opens with a hashtag may be cut short, or follow the name of a super topic.
_TAGGED_HEADLINE = re.compile(r"(?:\s|#[^#\n]{1,80}#)*(?:\w{1,12}\s+)?【\s*#[^#\n]{6,80}#")
_NEWSROOM = "新闻网?|[日晚时晨早商快青券]报|新华社|[华民视新球闻经]网|广播|电视台|财经|央视|联社"
# (某某日报), (来源:某某新闻), (记者 小禾) and (编辑:小禾)
_NEWS_CREDIT = re.compile(
    rf"\((?:(?:来源:)?[^\W的看]{{0,12}}(?:{_NEWSROOM})\s*\)"
    r"|(?:[^\W的]{0,12}(?:记者|报道员)[\s:]|(?:编辑|责编):)[^(),。!?]{1,24}\))"
)
_INVISIBLE = re.compile("[\u00ad\u200b\u200c\u200e\u200f\u2060\ufeff\ue000-\uf8ff]")
# Weibo draws its icons with letters, which leak into copied text: O, L, c and d.
_ANY_NOTICE = (
    r"(?:(?<![A-Z])O\s?)?网页链接|(?:\.\.\.)?展开全文\s?c?|(?:收起全文|收起\s?(?=d\b))\s?d?"
    r"|\.\.\.\s?(?:全文|展开)\s?c?(?!\w)|^收起$|^Repost$|^回复@[\w·-]{1,30} ?:?"
    r"|(?<!\w)(?:(?:转发|快转)微博|分享(?:图片|视频)|图片评论)(?=查看|\W|$)"
    r"|查看(?:图片|动图)(?!\w)|评论配图"
    r"|抱歉,(?:此微博|该微博|由于作者|根据作者|作者已)[^\n]*"
)
# One set of first characters is far quicker to look for than each alternative in turn.
_NOTICES = re.compile(f"(?=[O网.展收R回转快分图查评抱])(?:{_ANY_NOTICE})", re.MULTILINE)
# Every notice holds one of these, which are far quicker to look for.
_HINT_OF_NOTICE = re.compile("网页|全文|展开|收起|转发|快转|Repost|查看|配图|片评|分享|回复|抱歉")
# The card is labelled with its owner's name, which its icon or white space must set apart.
_CARD = "的(?:微博视频|秒拍视频|微博直播)"
_HINT_OF_CARD = re.compile(_CARD)
_BEFORE_CARD = 33  # the most that is read: an icon, a space, a name, and the character before them
_VIDEO_CARD = re.compile(
    rf"(?<![A-Za-z])L\s?[\w·-]{{1,30}}{_CARD}"
    rf"|(?:(?<=\n)[^\s,。!?]{{1,30}}|(?<![^\s#])(?:[^\WL]|-){{1,30}})?{_CARD}(?![\w,。!])"
)
# A super topic is a hashtag drawn another way: after an icon, or on a line of its own.
_SUPER_TOPIC = re.compile(r"(?:\ue627\s?|(?<=\n)(?=[\w-]{1,30}超话$))([\w-]{1,30})超话", re.M)
_SOMETHING_SAID = re.compile(rf"[^\W\d_]|[{PICTOGRAPH}]")


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def without_boilerplate(text: str) -> str:
    if "超话" in text:
        text = _SUPER_TOPIC.sub("\n#\\1#\n", text)
    text = visible(text)
    if card := _HINT_OF_CARD.search(text):
        start = max(card.start() - _BEFORE_CARD, 0)
        text = text[:start] + _VIDEO_CARD.sub(" ", text[start:])
    if _HINT_OF_NOTICE.search(text):
        text = _NOTICES.sub(" ", text)
    return LINK.sub(" ", text) if _HINT_OF_LINK.search(text) else text


def is_report(text: str) -> bool:
    """Whether a post is written as news: a 【headline】 first, or a credit to a newsroom.

    A mere 【label】 is no headline, and what a repost passes on is not its own.
    """
    if "【" in text:
        found = _HEADLINE.match(text := visible(text))
        if (found and len(found[1]) >= _SHORTEST_HEADLINE) or _TAGGED_HEADLINE.match(text):
            return True
    return "(" in text and bool(_NEWS_CREDIT.search(_REPOST.split(text, maxsplit=1)[0]))


def own_words(text: str) -> str:
    """What to score. A repost that adds no words takes those of the nearest person who did."""
    for part in _REPOST.split(text):
        if words := _words_in(without_boilerplate(part)):
            return words
    return ""


def _words_in(bare: str) -> str:
    words = MENTION.sub(" ", HASHTAG.sub(" ", bare))
    return " ".join(words.split()) if _SOMETHING_SAID.search(words) else ""


class Parts(NamedTuple):
    """What to take terms from. A post's leading 【…】 and its hashtags are its title."""

    headline: str
    hashtags: list[str]
    body: str


def own_words_and_parts(text: str) -> tuple[str, Parts]:
    """Returns `own_words` and the parts to take terms from, stripping the boilerplate once."""
    bare = without_boilerplate(text)
    return own_words(text) if _REPOST.search(text) else _words_in(bare), _parts_in(bare)


def _parts_in(bare: str) -> Parts:
    """A hashtag within the headline is among the hashtags alone, so that it can be muted."""
    text = EMOTICON.sub(" ", MENTION.sub(" ", bare))
    before, headline = "", ""
    if found := _HEADLINE.match(text):
        before, headline, text = text[: found.start(1)], found[1], text[found.end() :]
    above, below = HASHTAG.split(headline), HASHTAG.split(text)
    hashtags = HASHTAG.findall(before) + above[1::2] + below[1::2]
    return Parts(" ".join(above[::2]), hashtags, without_credits("\n".join(below[::2])))


def scored_words(title: str, text: str) -> str:
    """What the scorer is given. Both have been through `simplify`."""
    return f"{own_words(title)} {own_words(text)}".strip()

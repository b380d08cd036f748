"""Takes off what collectors put around the words of a post."""

import re
import unicodedata

from producers.sources.markup import element_text, post_text, read_html

_ACCENTED = re.compile("[A-Za-z][\u0300-\u036f]{1,4}")
# weibo.cn ends a post with the links to its pictures.
_PICTURE_LINKS = re.compile(r"(?:\xa0\[组图共\d\d?张\])?\xa0原图$")
# weiboSpider writes a repost and its original into one cell.
_REPOST = re.compile(r"(?:转发理由[:：])?(.*?)(?:\n原始用户: [^\n]*)?\n转发内容: ?(.*)", re.DOTALL)


def with_accents_joined(text: str) -> str:
    """A Mac may save é as two characters. Other scripts stay, since NFC respells Tibetan."""
    if unicodedata.is_normalized("NFC", text):
        return text
    return _ACCENTED.sub(lambda found: unicodedata.normalize("NFC", found[0]), text)


def from_markup(markup: str, weibo: bool) -> str:
    if weibo:
        return post_text(markup)
    body = read_html(f"<body>{markup}").body
    return element_text(body) if body else ""


def from_weibo_cn(text: str, author: str) -> tuple[str, str]:
    """A post as that site shows it, parted into its own words and those that it quotes."""
    if author:
        text = text.removeprefix(f"{author}:")
    repost = _REPOST.fullmatch(text) if "\n转发内容:" in text else None
    own, quoted = repost.groups() if repost else (text, "")
    return _bare(own), _bare(quoted)


def _bare(text: str) -> str:
    return _PICTURE_LINKS.sub("", text.strip()).strip()

from html import escape
from urllib.parse import quote, unquote

import pytest

from producers.crawler.credentials import with_renewals, without_secret
from producers.crawler.tokens import masked
from producers.sources.urls import canonical_url

TOKEN, URL = "4f7a1c9eB2d84f7a1c9eB2d8", "https://news.example/a/1"


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(
    "markup",
    [
        '<link rel="canonical" href="/a/1?access_token={0}">',
        '<a href="/a?p=2&amp;Ticket={0}&amp;q=1">下一页</a><i data-t="{0}">',
        '<a href="/a;jsessionid={0}?p=2">',
        '<a href="/go?to=%2Fa%3Ftoken%3D{0}%26p%3D2">',
        '<a href="https://reader:{0}@news.example/">',
        '<meta name="csrf-token" content="{0}">',
        "<input type=hidden name='_token' value='{0}'>",
        "<script>var apiKey = '{0}'; go('/a/{0}')</script>",
        '{{"url": "\\/a?p=1\\u0026gsid={0}", "state": "{{\\"accessToken\\":\\"{0}\\"}}"}}',
    ],
)
def test_a_token_is_masked_wherever_it_stands_and_nothing_else_changes(markup, encoding):
    page, expected = (f"新闻{markup}".format(one).encode(encoding) for one in (TOKEN, "x" * 24))
    assert masked(page, URL) == expected


def test_a_short_token_is_masked_only_in_its_address():
    assert masked(b'<a href="?token=news">news', URL) == b'<a href="?token=xxxx">news'


@pytest.mark.parametrize(
    "text",
    [
        "最常见的是 password=123456，其次是 token: abc",
        '<a href="/list?sid=12&key=iPhone17ProMaxUltra2026">',
        '{"classid": "4f7a1c9eB2d84f7a1c9eB2d8", "ticket": "12345678901234567890123"}',
    ],
)
def test_text_and_ids_stay(text):
    assert masked(text.encode(), URL) == text.encode()


def test_a_page_keeps_its_own_address():
    link = f"/a/{TOKEN}?share_token={TOKEN}".encode()
    assert masked(link, f"https://news.example/a/{TOKEN}") == link
    assert canonical_url(masked(f"/a/1?sid={TOKEN}".encode(), URL).decode(), URL) == URL


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "spelled",
    [str, unquote, escape, lambda v: quote(v, safe=""), lambda v: v.replace("/", "\\/")],
)
def test_a_credential_is_redacted_however_a_page_spells_it(spelled, encoding):
    value = "Key/Key+Key&Key%3D%3D"
    page = f"你好 {spelled(value)}".encode(encoding)
    assert without_secret(page, f"SUB={value}; lang=zh") == "你好 redacted".encode(encoding)


def test_a_text_or_link_that_a_cookie_escapes_stays():
    kept = ["台风最新消息", "https://news.example/Read?id=1", "/News/2026/1.html"]
    cookie = "; ".join(f"c={quote(one, safe='')}" for one in kept)
    assert without_secret(" ".join(kept).encode(), cookie).decode().split() == kept


def test_a_login_that_the_site_renews_is_secret_too():
    cookies = [f"SUB={TOKEN}; Path=/", "read=a-long-headline", "topic=a-long-subject"]
    secret = with_renewals("SUB=earlier; read=another", cookies, f"{URL}/a-long-headline")
    page = f"{TOKEN} a-long-headline a-long-subject".encode()
    assert without_secret(page, secret) == b"redacted a-long-headline a-long-subject"

"""Articles with no rule."""

import json
import re
from collections import Counter
from datetime import datetime
from statistics import mean

import pytest

from producers.sources.news.hints import Hint, write_hint
from producers.sources.parsed import Verdict
from schemas.settings.sources.sites import SiteRule
from tests.support.invented_pages import DESIGNS, LISTS, TEXT, TITLE, WHEN, framed
from tests.support.samples import ARTICLE_URL, BEIJING, PARAGRAPHS, at, fetch, only

WINDOW = f"{TITLE}_本地_青禾新闻网"


def read(html, url=ARTICLE_URL, **fields):
    return fetch(html, url, "site_article", **fields)


def fields(document):
    return document.title, document.posted_at, document.text


@pytest.mark.parametrize("design", DESIGNS)
def test_one_article_in_any_design(design):
    document = only(read(framed(DESIGNS[design], WINDOW)))
    assert fields(document) == (TITLE, at(WHEN), "\n".join(PARAGRAPHS))


@pytest.mark.parametrize(
    "window", ["青禾新闻网", "", f"青禾新闻网 - {TITLE}", "新馆开了|青禾新闻网"]
)
@pytest.mark.parametrize("design", ["plain", "flat", "breadcrumb", "table"])
def test_the_headline_whatever_the_window_says(design, window):
    assert only(read(framed(DESIGNS[design], window))).title == TITLE


@pytest.mark.parametrize(
    ("window", "title"),
    [
        (WINDOW, TITLE),
        (f"青禾新闻网--{TITLE}", TITLE),
        ("COVID-19疫苗开打-青禾市人民政府门户网", "COVID-19疫苗开打"),
    ],
)
def test_a_title_that_only_the_window_has(window, title):
    assert only(read(f"<title>{window}</title><div>{TEXT}</div>")).title == title


@pytest.mark.parametrize(
    "text", ["新馆开了，真好。", "好耶", "8月19日，新馆开放。", "2026年8月1日闭馆"]
)
def test_a_very_short_article_among_many_links(text):
    page = framed(f"<h1>快讯</h1><div>{WHEN}</div><div><p>{text}</p></div>", "快讯_青禾新闻网")
    assert fields(only(read(page))) == ("快讯", at(WHEN), text)


def stamp(time):
    return f'<meta property="article:published_time" content="{time}">'


@pytest.mark.parametrize(
    ("byline", "head", "path", "expected"),
    [
        ("2026-08-19", stamp("2026-08-19T09:30:00+08:00"), "", WHEN),
        ("2026-08-19", stamp("2026-08-20T09:30:00+08:00"), "", "2026-08-19"),
        (WHEN, '<meta name="publishdate" content="2026-08-19">', "", WHEN),
        (WHEN, stamp("2026-08-19T09:30:00Z"), "", WHEN),
        ("2026-08-19 07:00", stamp("2026-08-19T07:00:00+05:30"), "", WHEN),
        ("3小时前", stamp("2026-08-19T01:30:00Z"), "", WHEN),
        ("昨天 09:30", "", "", WHEN),
        ("08-19 09:30", "", "2019/0819/", "2019-08-19 09:30"),
        ("", "", "2026-08/19/", "2026-08-19"),
        (
            "",
            '<script type="application/ld+json">{"pubDate": "2026-08-19T09:30"}</script>',
            "",
            WHEN,
        ),
        ("来源：青禾日报", "", "", None),
        ("青禾网2020年1月2日电 新馆动工", "", "", None),
        ("2020年1月2日，新馆动工。", "", "", None),
    ],
)
def test_the_time_from_all_that_states_it(byline, head, path, expected):
    page = framed(f"<h1>{TITLE}</h1><div>{byline}</div><div>{TEXT}</div>", WINDOW, head)
    document = only(read(page, f"https://news.example/{path}100001.html"))
    assert document.posted_at == (expected and at(expected))


def test_a_feed_gives_only_what_the_page_lacks():
    context = write_hint(Hint("新馆开放", at("2026-08-18 12:00")))
    bare = only(read(f"<title>青禾新闻网</title>{TEXT}", context=context))
    assert (bare.title, bare.posted_at) == ("新馆开放", at("2026-08-18 12:00"))
    whole = only(read(framed(DESIGNS["plain"], WINDOW), context=context))
    assert (whole.title, whole.posted_at, whole.author) == (TITLE, at(WHEN), "青禾日报")


def test_a_tibetan_article():
    title, text = "དཔེ་མཛོད་ཁང་གསར་པ་སྒོ་ཕྱེས།", "དེ་རིང་དཔེ་མཛོད་ཁང་གསར་པ་སྒོ་ཕྱེས་ཤིང་། ཀློག་པ་པོ་མང་པོ་ཕེབས་སོང་།"
    byline = "སྤེལ་དུས། ༢༠༢༦ ལོའི་ཟླ་ ༨ ཚེས་ ༡༩ ཉིན། ༠༩:༣༠"
    page = framed(f"<div>{title}</div><div>{byline}</div><p>{text}</p>", f"{title} | གསར་འགྱུར།")
    assert fields(only(read(page))) == (title, at(WHEN), text)


@pytest.mark.parametrize("declared", ["", "utf-8", "own"])
@pytest.mark.parametrize(
    ("encoding", "own", "text"),
    [
        ("gb18030", "gb2312", "朱镕基题写的馆名挂在门口，读者们纷纷停下来拍照。"),
        ("cp950", "big5", "圖書館新館今天上午正式開放，讀者在門外排起了長隊。"),
        ("utf-8-sig", "gb2312", PARAGRAPHS[0]),
        ("utf-16", "big5", PARAGRAPHS[0]),
    ],
)
def test_any_encoding_however_declared(encoding, own, text, declared):
    head = declared and f'<meta charset="{declared.replace("own", own)}">'
    assert only(read(f"{head}<p>{text}</p>".encode(encoding))).text == text


def test_half_a_character_is_named_and_a_rule_can_read_past_it():
    page = framed(DESIGNS["plain"], WINDOW).encode("gbk").replace(b"</h3>", b"\xb5</h3>")
    assert "force_encoding = true" in read(page).detail
    assert only(read(page, rule=SiteRule(encoding="GBK", force_encoding=True))).title == TITLE


@pytest.mark.parametrize("rule", [{}, {"body": ".gone"}, {"title": "h1", "body": "body"}])
@pytest.mark.parametrize("design", LISTS)
def test_a_list_that_was_taken_for_an_article_gives_its_links(design, rule):
    head = '<meta name="publishdate" content="2026-08-20">'
    parsed = read(framed(f"<h1>本地</h1>{LISTS[design]}", head=head), rule=SiteRule(**rule))
    assert (parsed.verdict, parsed.documents) == (Verdict.FINE, [])
    assert "https://news.example/a/200006.html" in [link.url for link in parsed.requests]


@pytest.mark.parametrize(
    "page",
    [
        framed(f"<h1>{TITLE}</h1><div>{WHEN}</div><video></video>", WINDOW),
        framed('<div id="app"></div>', WINDOW, stamp("2026-08-19T09:30:00+08:00")),
        '<div><a href="/">首页</a></div><div><a href="/about.pdf">关于</a></div>',
    ],
    ids=["video", "scripted", "scripted and bare"],
)
def test_a_page_with_no_text_is_neither_an_article_nor_a_list(page):
    parsed = read(page)
    assert (parsed.verdict, parsed.detail[:5]) == (Verdict.UNRECOGNISED, "body:")


def _grams(text):
    text = "".join(text.split())
    return Counter(text[start : start + 4] for start in range(len(text) - 3))


def _f1(found, wanted):
    found, wanted = _grams(found), _grams(wanted)
    return 2 * (found & wanted).total() / (found.total() + wanted.total())


def _stripped(page):
    """With no metadata, class names or headings to go by."""
    page = re.sub(
        rb'<meta [^>]*(name|property|itemprop)=[^>]*>|ld\+json| (class|id)="[^"]*"', b"", page
    )
    return re.sub(rb"<(/?)(h[1-6]|article|aside|footer|nav)\b", rb"<\1div", page)


@pytest.mark.parametrize("change", [bytes, _stripped], ids=["as served", "stripped"])
def test_recorded_articles(data, change):
    rows = [json.loads(line) for line in (data / "pages/expected.jsonl").read_bytes().splitlines()]
    scores, titles, dates, clocks, snippets = [], [], [], [], []
    for row in rows:
        page = change((data / "pages" / row["file"]).read_bytes())
        document = only(read(page))  # under an address that holds no date
        time = str(datetime.fromtimestamp(document.posted_at or 0, BEIJING))
        titles.append(document.title == row["title"])
        dates.append(time.startswith(row["date"].replace("T", " ")))
        clocks.append(time[11:19] != "00:00:00")
        snippets += [text in document.text for text in row.get("with", [])]
        snippets += [text not in document.text for text in row.get("without", [])]
        if row.get("body"):
            scores.append(_f1(document.text, row["body"]))
    print(
        f"\nF1 {mean(scores):.3f} (least {min(scores):.2f}); of {len(rows)}, titles {sum(titles)}, "
        f"dates {sum(dates)}, with a clock {sum(clocks)}; snippets {sum(snippets)}/{len(snippets)}"
    )
    assert len(scores) == 27
    assert mean(scores) >= 0.92
    assert mean(titles) >= 0.9
    assert mean(dates) >= 0.95
    assert mean(clocks) >= 0.95
    assert all(snippets)

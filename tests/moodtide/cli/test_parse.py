import json

import pytest
from click.testing import CliRunner

from moodtide.cli import main
from schemas.messages.pages import MAX_PAGE_BYTES
from tests.support.invented_pages import LISTS, framed
from tests.support.samples import ARTICLE, ARTICLE_URL, MID, PARAGRAPHS, TIMELINE, cards, post

CLASSIC = """<Rule><main_url>https://news.example/list/</main_url>
<start_page_number>1</start_page_number><end_page_number>3</end_page_number>
<url_start>href="</url_start><url_end>"</url_end>
<content_start><![CDATA[<p>]]></content_start><content_end>&lt;/p></content_end></Rule>"""


@pytest.fixture
def run(tmp_path):
    def parse(body, url, *options, rule=None):
        page = tmp_path / "saved"
        page.write_bytes((body if isinstance(body, str) else json.dumps(body)).encode())
        if rule is not None:
            (tmp_path / "rule.toml").write_bytes(rule.encode("utf-8-sig"))
            options += ("--rule", str(tmp_path / "rule.toml"))
        arguments = ["-C", str(tmp_path), "parse", str(page), "--url", url, *options]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return parse


def test_documents_go_to_standard_output_and_the_rest_to_standard_error(run, tmp_path):
    result = run(cards(post(), post(text=None), since_id=7), TIMELINE)
    assert result.exit_code == 0
    assert json.loads(result.stdout) == {
        "id": MID,
        "posted_at": "2019-06-09T16:42:22+08:00",
        "author": "小禾",
        "title": "",
        "text": "今天天气不错",
        "quoted": "",
        "whole": True,
        "region": "",
        "platform": "weibo",
        "parent_id": "",
        "root_id": "",
        "url": f"https://m.weibo.cn/detail/{MID}",
        "likes": 3,
        "comments": 2,
        "reposts": 1,
    }
    assert "Rejected post 2: no text" in result.stderr
    assert f"Next list: {TIMELINE}&since_id=7" in result.stderr
    assert not (tmp_path / ".moodtide").exists()


@pytest.mark.parametrize("heading", ["", "[rule]\n", "[sources.rule]\n"])
def test_a_rule_file_and_a_fetch_time(run, heading):
    html = ARTICLE.replace("2026年08月19日", "昨天")
    rule = f'{heading}date = ".byline"\r\nbody = ".text p:first-child"'
    found = json.loads(run(html, ARTICLE_URL, "--fetched-at", "2020-03-01", rule=rule).stdout)
    assert (found["posted_at"], found["text"]) == ("2020-02-29T09:30:00+08:00", PARAGRAPHS[0])


def test_the_project_gives_the_zone_and_the_rule(run, tmp_path):
    (tmp_path / "moodtide.toml").write_text(
        'timezone = "UTC"\n[[sources]]\ntype = "site"\nname = "news"\n'
        'start_urls = ["https://news.example/"]\nrule = { title = ".by" }'
    )
    found = json.loads(run(ARTICLE, ARTICLE_URL).stdout)
    assert (found["title"], found["posted_at"]) == ("青禾日报", "2026-08-19T01:30:00+00:00")


@pytest.mark.parametrize("url", ["https://news.example/", "https://news.example/100009.html"])
def test_a_list_page_gives_links_and_no_document(run, url):
    result = run(framed(f"<h1>本地</h1>{LISTS['plain']}"), url)
    assert (result.exit_code, result.stdout) == (0, "")
    assert "Next article: https://news.example/a/200001.html" in result.stderr
    assert "read as a site's list page" in result.stderr


def test_an_article_is_read_at_an_address_like_a_sections_unless_told_otherwise(run):
    url = "https://news.example/city/library/"
    assert json.loads(run(ARTICLE, url).stdout)["title"] == "图书馆新馆开放"
    assert run(ARTICLE, url, "--as", "list").stdout == ""


def test_a_classic_rule_on_a_list_and_an_article(run):
    listed = run(ARTICLE, "https://news.example/list/2", rule=CLASSIC)
    assert (listed.exit_code, listed.stdout) == (0, "")
    assert "start at https://news.example/list/1 and 2 more" in listed.stderr
    assert "Next article: https://news.example/a/100002.html" in listed.stderr
    assert json.loads(run(ARTICLE, ARTICLE_URL, rule=CLASSIC).stdout)["text"] == PARAGRAPHS[0]


def test_links_to_another_host_are_told_apart(run, tmp_path):
    page, url = '<a href="//city.news.example/a/100001.html">新馆</a>', "https://news.example/"
    said = " ".join(run(page, url).stderr.split())
    assert "`other_hosts`: 1 to city.news.example" in said
    assert "Links to follow: 0" in said
    (tmp_path / "moodtide.toml").write_text(
        f'[[sources]]\ntype = "site"\nname = "news"\nstart_urls = ["{url}"]\n'
        'other_hosts = ["city.news.example"]'
    )
    assert "Next article: https://city.news.example/a/100001.html" in run(page, url).stderr


def test_a_rule_that_cannot_start_a_crawl_is_still_tried(run):
    result = run(ARTICLE, ARTICLE_URL, rule=CLASSIC.replace("list/", "list.html"))
    assert json.loads(result.stdout)["text"] == PARAGRAPHS[0]
    assert "main_url: write {page} where" in result.stderr


FAILURES = {
    "captcha": ({"ok": -100, "url": "https://m.weibo.cn/captcha"}, [TIMELINE], None),
    "--url: give a whole address": (ARTICLE, ["news.example/1.html"], None),
    "no parser for weibo.cn": (ARTICLE, ["https://weibo.cn/1/profile"], None),
    "--fetched-at: write 'noon' like": (ARTICLE, [ARTICLE_URL, "--fetched-at", "noon"], None),
    "larger than a page may be, 8 MiB": ("x" * (MAX_PAGE_BYTES + 1), [ARTICLE_URL], None),
    "body: the selector '.gone' finds no text": (ARTICLE, [ARTICLE_URL], 'body = ".gone"'),
    "content: a rule file has no such key": (ARTICLE, [ARTICLE_URL], 'content = "p"'),
    "list_pattern: not a regular expression": (ARTICLE, [ARTICLE_URL], 'list_pattern = "("'),
    "body: the start marker '<pre>' is not": (
        ARTICLE,
        [ARTICLE_URL],
        CLASSIC.replace("<p>", "<pre>"),
    ),
    "link: the start marker": ("<p>无</p>", ["https://news.example/list/1"], CLASSIC),
    "at line 1": (ARTICLE, [ARTICLE_URL], "body = p\n"),
}


@pytest.mark.parametrize("cause", FAILURES)
def test_a_failure_names_its_cause(run, cause):
    body, arguments, rule = FAILURES[cause]
    result = run(body, *arguments, rule=rule)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr

import pytest

from producers.sources.news.starts import start_requests, start_runs
from schemas.errors import SettingsError
from schemas.settings.loading import load_settings
from schemas.settings.sources.sites import SiteRule

SOURCE = '[[sources]]\ntype = "site"\nname = "daily"\n'
CLASSIC = """<?xml version="1.0" encoding="utf-8"?>
<Rule>
  <main_url>https://news.example/list?cat=1&amp;page=</main_url>
  <url_start>&lt;li&gt;&lt;a href="</url_start>
  <url_end>"</url_end>
  <title_start>&lt;h1&gt;</title_start>
  <title_end>&lt;/h1&gt;</title_end>
  <date_start>时间：</date_start>
  <date_end>&amp;nbsp;</date_end>
  <content_start>&lt;!--正文--&gt;</content_start>
  <content_end>&lt;hr&gt;</content_end>
  <start_page_number>2</start_page_number>
  <end_page_number>4</end_page_number>
  <utf_code>gb2312</utf_code>
  <paper_directory>papers/日报</paper_directory>
</Rule>
"""


@pytest.fixture
def load(tmp_path):
    def site(rule="", source=""):
        (tmp_path / "rules").mkdir(exist_ok=True)
        (tmp_path / "rules/daily").write_bytes(rule if isinstance(rule, bytes) else rule.encode())
        named = "rule_file = 'rules\\daily'\n" if rule else ""
        (tmp_path / "moodtide.toml").write_text(SOURCE + named + source, "utf-8")
        return load_settings(tmp_path, {}).sources[0]

    return site


def urls(site):
    return [request.url.removeprefix("https://news.example") for request in start_requests(site)]


def test_every_classic_element(load):
    site = load(CLASSIC)
    assert urls(site) == [f"/list?cat=1&page={number}" for number in (2, 3, 4)]
    assert (site.save_folder, site.max_depth) == ("papers/日报", 1)
    assert site.rule == SiteRule(
        link_start='<li><a href="',
        link_end='"',
        title_start="<h1>",
        title_end="</h1>",
        date_start="时间：",
        date_end="&nbsp;",
        body_start="<!--正文-->",
        body_end="<hr>",
        encoding="gb2312",
    )


SAVED = {
    "BOM": CLASSIC.replace("\n", "\r\n").encode("utf-8-sig"),
    "GB": CLASSIC.replace("utf-8", "GB2312").encode("gbk"),
    "GB undeclared": CLASSIC.partition("\n")[2].encode("gbk"),
    "GB declared as UTF-8": CLASSIC.encode("gbk"),
    "UTF-8 declared as GB": CLASSIC.replace("utf-8", "GBK"),
    "UTF-16": CLASSIC.encode("utf-16"),
    "blank line first": f"\n {CLASSIC}",
    "CDATA": CLASSIC.replace("&lt;!--正文--&gt;", "\n<![CDATA[ <!--正文--> ]]>\n"),
    "padded": CLASSIC.replace("_start>&lt;", "_start>\n    &lt;").replace(">4<", "> ４ <"),
    "bare ampersands": CLASSIC.replace("&amp;", "&"),
    "backslashes": CLASSIC.replace("papers/", "papers\\"),
    "capitals": CLASSIC.replace("Rule>", "rule>").replace("main_url", "Main_URL"),
    "wrapped": CLASSIC.replace("<Rule>", '<Rules xmlns="urn:x"><!-- 日报 --><Rule>') + "</Rules>",
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_classic_file_as_people_save_it(load, saved):
    assert load(SAVED[saved]) == load(CLASSIC)


def classic(url, first="", last=""):
    return (
        f"<Rule><main_url>https://news.example{url}</main_url><title_start/>"
        f"<title_end> </title_end><start_page_number>{first}</start_page_number>"
        f"<end_page_number>{last}</end_page_number></Rule>"
    )


@pytest.mark.parametrize(
    ("url", "pages"),
    [
        *(
            (f"/list_{mark}.html", "/list_{}.html")
            for mark in ("{page}", "{0}", "{}", "%d", "(*)", "*")
        ),
        ("/list_1.html", "/list_{}.html"),
        ("/list/1/", "/list/{}/"),
        ("/list/", "/list/{}"),
        ("/list_", "/list_{}"),
        ("/list?page=7&amp;size=1", "/list?page={}&size=1"),
        ("/%d0%c2/?p=", "/%D0%C2/?p={}"),
    ],
)
def test_how_a_main_url_takes_its_numbers(load, url, pages):
    assert urls(load(classic(url, 1, 2))) == [pages.format(1), pages.format(2)]


@pytest.mark.parametrize("numbers", [("", ""), (0, 0), (1, 1), (1, "")])
@pytest.mark.parametrize("url", ["/city/", "/city/index.html"])
def test_a_main_url_that_is_the_only_page(load, url, numbers):
    site = load(classic(url, *numbers))
    assert (urls(site), site.rule) == ([url], SiteRule())


def test_ranges_come_in_order_beside_plain_starts(load):
    starts = 'start_urls = ["https://news.example/", "https://news.example/from/{page}"]\n'
    site = load(source=f"{starts}first_page = 0\nlast_page = 45\npage_step = 20")
    assert urls(site) == ["/", "/from/0", "/from/20", "/from/40"]
    assert [len(run) for run in start_runs(site)] == [1, 3]


def test_a_form_is_posted_in_the_sites_encoding(load):
    site = load(
        'start_urls = ["https://news.example/find"]\nform = "q=新 闻&p={page}&x=%26"\n'
        'last_page = 2\n[rule]\nencoding = "gbk"'
    )
    forms = [request.form for request in start_requests(site)]
    assert forms == [f"q=%D0%C2+%CE%C5&p={number}&x=%26" for number in (1, 2)]


def test_a_source_overrules_its_file(load):
    site = load(CLASSIC, 'start_urls = ["https://news.example/"]\nrule = { body = ".text" }')
    assert urls(site) == ["/"]
    assert (site.rule.body, site.rule.body_start, site.rule.title_start) == (".text", "", "<h1>")


def test_a_changed_file_is_a_changed_setting(load, tmp_path):
    load(CLASSIC)
    before = load_settings(tmp_path, {}).analysis
    load(CLASSIC.replace("h1", "h2"))
    assert load_settings(tmp_path, {}).analysis != before


START = 'start_urls = ["https://news.example/{page}"]\n'
MISTAKES = {
    "title_start: it holds a tag": CLASSIC.replace("&lt;h1&gt;", "<br/>"),
    "content_end: mismatched tag: line 11": CLASSIC.replace("&lt;hr&gt;", "<hr>"),
    "content_end: markers come in pairs": CLASSIC.replace("&lt;hr&gt;", ""),
    "titel_end: there is no such element; did you mean title_end": CLASSIC.replace(
        "le_end", "el_end"
    ),
    "utf_code: 'gb9' is not an encoding": CLASSIC.replace("gb2312", "gb9"),
    "utf_code: 'hex' is not an encoding": CLASSIC.replace("gb2312", "hex"),
    "end_page_number: write a whole number": classic("/", 1, "十"),
    "end_page_number: it is below the first page": classic("/", 5, 2),
    "end_page_number: a source may have 10,000": classic("/", 1, 10**9),
    "main_url: write {page} where": classic("/index.html", 1, 5),
    "main_url: give a whole address": CLASSIC.replace("https://", ""),
    "main_url: this setting is required": "<Rule/>",
    "a rule has no DOCTYPE": '<!DOCTYPE Rule [<!ENTITY a "b">]><Rule/>',
    "it has 2 <Rule> elements": "<Rules><Rule/><Rule/></Rules>",
    "a rule file may have 64 KB": CLASSIC * 200,
    "last_page: say how far {page} counts": START,
    "last_page: write a whole number": f"{START}last_page = 1.5",
    "content_start: a rule file has no such key; did you mean body_start": "content_start = 'a'",
    "body: give either a selector or markers": "body = 'p'\nbody_start = 'a'\nbody_end = 'b'",
    "title: write one text": "title = ['h1']",
    "it is empty": "\n",
    "it is not UTF-8": "title = '题'".encode("gbk"),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_names_the_file_and_the_key(load, message):
    with pytest.raises(SettingsError) as caught:
        load(MISTAKES[message])
    assert str(caught.value).startswith(f"rules\\daily: {message}")

"""The Word file says what the HTML one says, and others' text stays text in it."""

import re
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import docx
import pytest
from lxml import etree
from msgspec import structs
from openpyxl import load_workbook

from moodtide.queries.claims.holes import Hole
from moodtide.queries.digest.rows import Facet, HashtagTimeline, Quote, Swing
from moodtide.report.files import FORMATS, file_name
from moodtide.report.outline import outline
from moodtide.wording import LANGUAGES
from schemas.settings.watches import Watch
from streams.emotion.series.turns import Turn
from tests.moodtide.report.pages import TODAY, Page, facts, mood, period, totals
from tests.moodtide.report.test_brief import NOON, telling
from tests.support.invented import DAY, HOUR

ODD = '</w:t><w:instrText>DDEAUTO cmd</w:instrText>{ INCLUDETEXT "x" } ]]>&amp; {{7*7}} =1+1'
ILLEGAL = "\x00\x0b\x13\ud800\uffff\u202e"
TIBETAN = "བོད་ཀྱི་ས་ཡོམ"


class Word:
    def __init__(self, made, language="en"):
        self.report = outline(made, language, TODAY + DAY)
        body = FORMATS["docx"].write(self.report)
        self.document, self.zip = docx.Document(BytesIO(body)), ZipFile(BytesIO(body))
        names = (name for name in self.zip.namelist() if name.endswith((".xml", ".rels")))
        self.parts = {name: etree.fromstring(self.zip.read(name)) for name in names}
        self.body = self.document.element.body
        self.text = "".join(self.body.xpath(".//w:t/text()"))

    def styled(self, name):
        return [one.text for one in self.document.paragraphs if one.style.name == name]


def full(text="仓库起火", url="https://example.org/1"):
    quote = Quote(NOON, f"{text} {TIBETAN}", url, cues=[(0, 2)], emotion="anger")
    made = facts(
        watch=Watch(name="火", any=("火",)),
        totals=totals({9: 60, 12: 40}),
        first=quote,
        timelines=[HashtagTimeline(text, NOON, {NOON: 9})],
        events=[telling(text, account=quote, copies=3, copied=quote)],
        words=[(text, 3)],
        opinions=[quote],
        facets=[Facet(text, 5, mood(0), quote)],
        swings=[Swing((NOON, NOON + HOUR), [(NOON, Turn("volume", "peak", 40, 30))], False)],
        episodes=1,
    )
    hole = Hole((TODAY, TODAY + 2 * HOUR), "gap", text, "blocked")
    return structs.replace(made, now=period(100, holes=[hole]))


@pytest.fixture(scope="module")
def word():
    return Word(full())


@pytest.mark.parametrize("language", LANGUAGES)
def test_it_has_every_word_and_figure_of_the_page_in_the_same_order(language):
    page, word = Page.of(full(), language), Word(full(), language)
    outside_charts = "//main//text()[not(ancestor::svg)]"
    keys = "//figure/p[@class='key'] | //div[@class='mood']/p[@class='key']"
    shares = page.tree.xpath("//div[@class='mood']/p[@class='key']//text()")
    for key in page.tree.xpath(keys):
        key.drop_tree()
    place, text = 0, "".join(word.text.split())
    for piece in page.tree.xpath(outside_charts):
        place = text.index("".join(piece.split()), place)
    assert place > len(text) / 2
    assert all(piece in text for share in shares for piece in share.split())


def test_it_is_an_a4_document_with_real_styles_tables_and_page_numbers(word):
    (section,) = word.document.sections
    assert (round(section.page_width.mm), round(section.page_height.mm)) == (210, 297)
    assert section.footer._element.xpath(".//w:fldSimple/@w:instr") == ["PAGE"]
    assert word.styled("Title") == ["火"]
    assert word.styled("Heading 1")[:2] == ["What happened", "When"]
    assert word.styled("Quote")[0] == f"仓库起火 {TIBETAN}"
    assert [cell.text for cell in word.document.tables[1].rows[0].cells] == [
        "1 Mar 09:00",
        "仓库起火",
    ]
    used = word.body.xpath(".//*[self::w:pStyle or self::w:rStyle or self::w:tblStyle]/@w:val")
    assert set(used) <= {style.style_id for style in word.document.styles}
    assert set(word.body.xpath(".//w:r[w:rPr/w:cs]/w:t/text()")) == {TIBETAN}


def test_a_chart_is_words_own_and_carries_its_figures(word):
    name = next(n for n, part in word.parts.items() if part.find(".//{*}lineChart") is not None)
    (relation,) = word.parts[name.replace("charts/", "charts/_rels/") + ".rels"]
    book = load_workbook(BytesIO(word.zip.read(relation.get("Target").replace("..", "word"))))
    head, *rows = book.active.values
    assert head == (None, "people", "episode", "data may be missing")
    assert (rows[0], rows[9], rows[12]) == (
        ("00:00", 0, None, 1),
        ("09:00", 60, None, None),
        ("12:00", 40, 40, None),
    )
    drawn = word.parts[name].find(".//{*}val/{*}numRef").findall(".//{*}v")
    assert [int(one.text) for one in drawn] == [row[1] for row in rows]
    assert not book.properties.creator
    numbers = word.body.xpath(".//wp:docPr/@id")
    assert len(set(numbers)) == len(numbers) > 2


def test_it_names_no_author_and_no_program(word):
    about = word.document.core_properties
    assert (about.author, about.last_modified_by, about.comments) == ("", "", "")
    assert [name for name in word.zip.namelist() if "docProps" in name] == ["docProps/core.xml"]


@pytest.mark.parametrize(
    ("url", "linked"),
    [
        ('https://example.org/a b"\\火%', ["https://example.org/a%20b%22%5C%E7%81%AB%25"]),
        ("file:///etc/passwd", []),
    ],
)
def test_hostile_text_makes_no_field_no_markup_and_no_other_link(url, linked):
    made = full(ODD + ILLEGAL, url)
    word = Word(structs.replace(made, watch=Watch(name=ODD[:90] + "\uffff", any=(ODD,))))
    assert word.text.count(ODD) > 10
    assert not set(ILLEGAL) & set(word.text)
    assert not word.body.xpath(".//w:instrText | .//w:fldSimple | .//w:fldChar")
    outside = [
        one.get("Target")
        for part in word.parts.values()
        for one in part.xpath("//*[@TargetMode='External']")
    ]
    assert sorted(outside) == sorted([*linked, "https://example.org/1"])
    assert FORMATS["html"].write(word.report).count(b"&lt;/w:t&gt;") > 10
    assert not re.search(r'[\\/:*?"<>|]', file_name(word.report, "docx"))


def test_a_file_is_named_for_its_subject_and_days(word):
    assert file_name(word.report, "docx") == "Public mood report - 火 - 2025-03-02.docx"
    long = replace(word.report, subject="../" + "长" * 200)
    assert file_name(long, "html") == f"Public mood report - {'长' * 39} - 2025-03-02.html"

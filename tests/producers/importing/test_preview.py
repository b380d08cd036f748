"""What the page is told of a file before it is imported."""

import zipfile
from random import Random
from zoneinfo import ZoneInfo

import pytest
import xlsxwriter

from producers.importing.files import ImportFile
from producers.importing.inputs import Input
from producers.importing.plans import Choices
from producers.importing.preview import ROWS, preview_of
from producers.importing.reasons import Example
from producers.sources.dates import LATEST


def previewed(path, **choices):
    return preview_of(Input(path, "a.csv"), Choices(**choices), ZoneInfo("Asia/Shanghai"), LATEST)


def meanings(preview):
    return {column.name: column.keys for column in preview.columns}


@pytest.fixture
def workbook(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        book.add_worksheet("说明").write_row(0, 0, ["内部资料"])
        sheet = book.add_worksheet("八月 帖子")
        sheet.write_row(0, 0, ["发布时间", "正文", "电话"])
        for row in range(1, 3 * ROWS):
            sheet.write_row(row, 0, ["2025-03-01 12:00" if row != 2 else "", f"第{row}条", "139"])
        sheet.write_rich_string(1, 1, "又", book.add_format({"bold": True}), "粗", "又细")
    return path


def test_a_workbook_is_shown_by_the_first_rows_of_the_sheet_that_holds_posts(workbook):
    found = previewed(workbook)
    assert (found.sheets, found.sheets_read) == (["说明", "八月 帖子"], ["八月 帖子"])
    assert meanings(found) == {"发布时间": ["posted_at"], "正文": ["text"], "电话": []}
    assert (found.rows, found.accepted, found.documents[0].text) == (ROWS, ROWS - 1, "又粗又细")
    (reason,) = found.reasons
    assert reason.examples == [Example("八月 帖子", "3", [("发布时间", ""), ("正文", "第2条")])]
    assert meanings(previewed(workbook, sheet="说明")) == {"内部资料": []}


def rewritten(path, change):
    with zipfile.ZipFile(path) as old:
        parts = {name: old.read(name) for name in old.namelist()}
    parts["xl/sharedStrings.xml"] = change(parts["xl/sharedStrings.xml"])
    with zipfile.ZipFile(path, "w") as new:
        for name, content in parts.items():
            new.writestr(name, content)
    return path


def test_a_phonetic_guide_is_no_part_of_a_text(workbook):
    guided = "第3条</t><rPh><t>di</t></rPh>".encode()
    rewritten(workbook, lambda xml: xml.replace("第3条</t>".encode(), guided))
    assert previewed(workbook).documents[1].text == "第3条"


def test_a_workbook_whose_texts_declare_entities_is_refused(workbook):
    rewritten(workbook, lambda xml: xml.replace(b"<sst", b'<!DOCTYPE a [<!ENTITY b "c">]><sst'))
    assert "XML entities" in previewed(workbook).problem


def test_how_far_a_workbook_is_read_only_grows(tmp_path, monkeypatch):
    monkeypatch.setattr("producers.importing.files.CHUNK_ROWS", 500)
    monkeypatch.setattr("producers.importing.tables.SAMPLE_ROWS", 10)
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["发布时间", "正文"])
        for row in range(1, 2000):
            sheet.write_row(row, 0, ["2025-03-01", Random(row).randbytes(300).hex()])
    file = ImportFile(path)
    shares = [file.position / file.size for _ in file.pages()]
    assert shares == sorted(shares)
    assert shares[0] < 0.5 < 0.9 < shares[-1]


@pytest.mark.parametrize(
    ("content", "unclear", "questions", "cure"),
    [
        ("时间,留言\n2025-03-01,好\n", ["text"], [], {"columns": {"text": "留言"}}),
        (
            "甲,乙\n2025-03-01,好\n",
            ["posted_at", "text"],
            [],
            {"columns": {"posted_at": "甲", "text": "乙"}},
        ),
        ("时间,正文,正文\n2025-03-01,好,坏\n", ["text"], [], {"columns": {"text": "正文 (2)"}}),
        ("时间,正文,评论内容\n2025-03-01,好,坏\n", ["text"], [], {"columns": {"text": "正文"}}),
        ("时间,正文\n03/04/2025,好\n", [], ["date_order"], {"date_order": "dmy"}),
        ("时间,正文,点赞\n2025-03-01,好,1.000\n", [], ["decimal_mark"], {"decimal_mark": ","}),
        ("time,text\n2025-03-01,小\n".encode("gbk"), [], ["encoding"], {"encoding": "gb18030"}),
    ],
)
def test_what_is_unclear_is_asked_and_the_answer_settles_it(
    save, content, unclear, questions, cure
):
    before, after = previewed(path := save(content)), previewed(path, **cure)
    assert (before.unclear, before.questions, before.accepted) == (unclear, questions, 0)
    assert (after.problem, after.unclear, after.questions, after.accepted) == ("", [], [], 1)


def test_a_refused_file_still_shows_its_clear_columns_and_their_cells(save):
    found = previewed(save("时间,留言\n2025-03-01,好\n2025-03-01,坏\n"))
    assert meanings(found) == {"时间": ["posted_at"], "留言": []}
    assert [column.examples for column in found.columns] == [["2025-03-01"], ["好", "坏"]]
    assert previewed(save("")).problem == "a.csv is empty."

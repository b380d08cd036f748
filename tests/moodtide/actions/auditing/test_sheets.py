"""Sheets as they are written, and as people save them again."""

import csv

import openpyxl
import pytest

from moodtide.actions.auditing.drawing import SheetRow
from moodtide.actions.auditing.sheets import read_sheet
from moodtide.export.audit_sheet import LANGUAGES, write_sheet
from moodtide.training.labelled_files import read_labelled
from schemas.errors import InputError
from streams.core.labels import EMOTIONS, LABELS_BY_NAME
from streams.emotion.audit.samples import Sample

TEXTS = [
    "=1+1",
    "https://example.org/",
    "<r><t>开心</t></r>",
    '他说,"好"\n真的',
    "007",
    "长" * 40_000,
]
SAMPLE = Sample(
    watch="all",
    definition="",
    kind=None,
    sources=(),
    span=(1, 2),
    model="model",
    documents=100,
    in_watch=100,
    marks=tuple("abcdef"),
)
IDS = tuple(f"533091173190988{n}" for n in range(6))
ITEMS = SAMPLE.items()
ROWS = [SheetRow(i, t, "", "", id_, "") for i, t, id_ in zip(ITEMS, TEXTS, IDS, strict=True)]
A, B, C = ITEMS[:3]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_workbook_keeps_text_as_text_and_serves_audit_and_train(tmp_path, language):
    write_sheet(ROWS, path := tmp_path / "sheet.xlsx", language)
    book = openpyxl.load_workbook(path)
    _, *rows = book["sample"].iter_rows()
    assert [(row[1].value, row[1].data_type) for row in rows] == [(t[:32_767], "s") for t in TEXTS]
    assert tuple(row[4].value for row in rows) == IDS
    assert not any(cell.hyperlink for row in rows for cell in row)
    (drop_down,) = book["sample"].data_validations.dataValidation
    choices = drop_down.formula1.strip('"').split(",")
    assert (str(drop_down.sqref), tuple(map(LABELS_BY_NAME.get, choices))) == ("C2:C7", EMOTIONS)
    assert set(choices) < {row[0].value for row in book["guide"].iter_rows()}

    for row, label in zip(rows, choices, strict=True):
        row[2].value = label
    book.save(path)
    assert read_sheet(path).labels(SAMPLE) == dict(enumerate(EMOTIONS))
    assert tuple(label for _, label in read_labelled(path, EMOTIONS).rows) == EMOTIONS


def test_a_csv_file_opens_rightly_in_excel(tmp_path):
    write_sheet(ROWS, path := tmp_path / "sheet.csv", "en")
    with path.open(encoding="utf-8", newline="") as file:
        header, first, *_ = csv.reader(file)
    assert header[0] == "\ufeffitem"
    assert first == [A, "'=1+1", "", "", f"{IDS[0]}\t", ""]


def test_no_file_is_overwritten(save):
    path = save("my labels", "sheet.xlsx")
    with pytest.raises(InputError, match="may hold labels"):
        write_sheet(ROWS, path, "en")
    assert [one.read_text() for one in path.parent.iterdir()] == ["my labels"]


@pytest.mark.parametrize(
    "content",
    [
        f"item,text,label\n{A},好,joy\n{B},坏,anger\n{C},嗯,\n",
        f"item,id,label\r\n{B},5.33091E+15, Angry \r\n{A.upper()},5.33091E+15,JOY.\r\n",
        f"我的标注\n\n备注;Label;Item\n拿不准;憤怒;{B}\n;高兴;{A}\n;;\n合计;2;\n",
        f"item,text,label\n{A},今天真是太开心了,喜悦\n{B},这也太过分了吧,愤怒\n".encode("gb18030"),
        f"item\tlabel\n{A}\tjoy\n{B}\tanger\n{A}\t开心\n".encode("utf-16"),
        f'{{"item": "{A}", "label": "joy"}}\n{{"item": "{B}", "label": "anger"}}\n',
    ],
)
def test_however_it_is_saved_it_gives_the_same_labels(save, content):
    assert read_sheet(save(content)).labels(SAMPLE) == {0: "joy", 1: "anger"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"item,label\n{A},joy\n{B},angr\n", "line 3: 'angr' is not a label"),
        (f"item,label\n{A},positive\n", "line 2: 'positive' is not a label"),
        (f"item,label\n{A},joy\n{A},fear\n", "line 3: it is labelled fear here, and joy in line 2"),
        (f"item,label\n{A},joy\n,fear\n", "line 3: '' is not an item"),
        (f"item,label\n{A},joy\n{SAMPLE.name}-7,joy\n", "line 3: the sample has no item 7"),
        (f"item,label\n{A},joy\ns00000000-1,joy\n", "line 3: it is of another sample than line 2"),
        (f"item,text,label\n{A},好,的,joy\n", "line 2: more cells than columns"),
        (f"item,label,label\n{A},joy,fear\n", "several columns named `label`"),
        (f"item,label\n{A},\n", "no label yet"),
        ("text,label\n好,joy\n", "needs the columns `item` and `label`"),
    ],
)
def test_a_doubtful_sheet_is_refused_with_the_row_and_the_cause(save, content, message):
    with pytest.raises(InputError, match=message):
        read_sheet(save(content)).labels(SAMPLE)

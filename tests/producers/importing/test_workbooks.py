import io
import zipfile
from datetime import date, datetime, time

import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from producers.importing.files import ImportFile
from schemas.errors import InputError
from tests.support.samples import BID, MID, MID_TIME, at
from tests.support.saving import read, workbook

HEADER = ["posted_at", "text"]
MOMENT = datetime.fromisoformat("2026-08-19 14:30:07")
SHEET = "xl/worksheets/sheet1.xml"


def rewritten(content, old, new):
    saved = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as book,
        zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as copy,
    ):
        assert old in book.read(SHEET)
        for name in book.namelist():
            copy.writestr(
                name, book.read(name).replace(old, new) if name == SHEET else book.read(name)
            )
    return saved.getvalue()


def texts(path, **choices):
    return [document.text for document in read(path, **choices)[0]]


@pytest.mark.parametrize("epoch", [None, CALENDAR_MAC_1904])
def test_dates_and_numbers_are_read_from_their_cells(save, epoch):
    rows = [
        [None, "八月的微博"],
        [],
        [None, "id", "bid", "时间", "点赞数", "正文"],
        [None, float(MID[:-1] + "0"), BID, datetime.fromisoformat(MID_TIME), 12.0, "一", "a note"],
        [None, 2, None, MOMENT, 1200, 2333],
        [None, 3, None, MOMENT.date()],
        [None, "合计", None, None, 1212],
    ]
    content = workbook(lambda book: setattr(book, "epoch", epoch or book.epoch), 微博=rows)
    documents, rejections = read(save(content))
    assert [(found.posted_at, found.likes, found.text) for found in documents] == [
        (at(MID_TIME), 12, "一"),
        (at("2026-08-19 14:30:07"), 1200, "2333"),
        (at("2026-08-19"), None, ""),
    ]
    assert (documents[0].id, rejections) == (MID, [("微博 row 7", "no date")])


def test_a_time_may_have_a_cell_of_its_own_or_show_its_offset(save):
    parted = workbook(a=[["date", "time", "text"], [date(2026, 8, 19), time(14, 30), "一"]])
    assert read(save(parted))[0][0].posted_at == at("2026-08-19 14:30")

    def show_offset(book):
        book["a"]["A2"].number_format = 'yyyy-mm-dd hh:mm:ss"-05:00"'

    zoned = workbook(show_offset, a=[HEADER, [MOMENT, "一"]])
    assert read(save(zoned))[0][0].posted_at == at("2026-08-19 14:30:07-05:00")


def test_every_sheet_of_posts_is_read_and_the_others_are_named(save):
    sheets = {"说明": [["八月"]], "一": [HEADER, [MOMENT, "一"]], "旧": [HEADER, [MOMENT, "旧"]]}
    sheets["二"] = [["正文", "日期"], ["二", MOMENT]]
    path = save(workbook(lambda book: setattr(book["旧"], "sheet_state", "hidden"), **sheets))
    assert (texts(path), texts(path, sheet="旧")) == (["一", "二"], ["旧"])
    skipped = [note for note in ImportFile(path).notes if note.startswith("skipped")]
    assert [note.split(",")[0] for note in skipped] == ["skipped 说明", "skipped 旧"]
    with pytest.raises(InputError, match=r"no sheet or list '三'\. It has 说明, 一, 旧, 二"):
        read(path, sheet="三")


def test_a_formula_gives_its_result_and_a_text_taken_for_one_gives_itself(save):
    content = workbook(a=[HEADER, [MOMENT, "=_= 好累"], [MOMENT, "=1+1"], [MOMENT, "一_x000D_二"]])
    content = rewritten(content, b"<f>1+1</f><v></v>", b"<f>1+1</f><v>2</v>")
    assert texts(save(content)) == ["=_= 好累", "2", "一\n二"]


def test_a_sheet_that_understates_its_size_loses_no_row(save):
    content = workbook(a=[HEADER, [MOMENT, "一"], [MOMENT, "二"]])
    assert texts(save(rewritten(content, b'ref="A1:B3"', b'ref="A1"'))) == ["一", "二"]


@pytest.mark.parametrize(
    ("new", "cause"),
    [(b" " * 2**25 + b"</sheetData>", "unpacks to 32 MB"), (b"<row>", "cut short or damaged")],
    ids=["a bomb", "damage"],
)
def test_a_bad_workbook_is_refused(save, new, cause):
    with pytest.raises(InputError, match=cause):
        ImportFile(save(rewritten(workbook(a=[HEADER, [MOMENT, "一"]]), b"</sheetData>", new)))

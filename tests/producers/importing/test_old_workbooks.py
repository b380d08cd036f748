import gzip
import io
from datetime import date, datetime, time

import pytest
import xlwt

from producers.importing.folders import files_under
from schemas.errors import InputError
from tests.support.samples import BID, MID, MID_TIME, at
from tests.support.saving import read, workbook

SHOWN = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy/m/d", time: "h:mm"}
SHEETS = {
    "说明": [["八月的微博"]],
    "微博": [
        ["八月"],
        ["id", "bid", "时间", "点赞数", "正文"],
        [float(MID[:-1] + "0"), BID, datetime.fromisoformat(MID_TIME), 12.0, "好😊\nབོད་", "a note"],
        [2, None, datetime.fromisoformat("2026-08-19 14:30:07"), 1200, 2333],
        [3, None, date(2026, 8, 19)],
        ["合计", None, None, 1212],
    ],
    "评论": [["date", "time", "text"], [date(2026, 8, 19), time(14, 30), True]],
}


def old_workbook(change=lambda book: None, dates_1904=False):
    book, saved = xlwt.Workbook(), io.BytesIO()
    book.dates_1904 = dates_1904
    for name, rows in SHEETS.items():
        sheet = book.add_sheet(name, cell_overwrite_ok=True)
        for line, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                style = xlwt.easyxf(num_format_str=SHOWN.get(type(cell), "General"))
                sheet.write(line, column, cell, style)
    change(book)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("dates_1904", [False, True])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_xls_gives_what_xlsx_gives(save, pack, dates_1904):
    documents, rejections = read(save(pack(old_workbook(dates_1904=dates_1904))))
    assert (documents, rejections) == read(save(workbook(**SHEETS)))
    assert (documents[0].id, documents[-1].posted_at) == (MID, at("2026-08-19 14:30"))


def test_a_hidden_sheet_is_skipped_and_a_failed_formula_is_a_cut_post(save):
    def change(book):
        book.get_sheet(2).visibility = 1
        book.get_sheet(1).row(3).set_cell_error(4, "#NAME?")

    documents, _ = read(save(old_workbook(change)))
    assert [one.whole for one in documents] == [True, False, True]


def test_a_folder_gives_its_xls_files_and_a_cut_one_is_refused(save, tmp_path, capsys):
    path = save(old_workbook()[:2000], "八月.XLS")
    assert files_under(tmp_path)[0] == [path]
    with pytest.raises(InputError, match="cut short or damaged"):
        read(path)
    assert capsys.readouterr().out == ""

"""Only what is read of a row leaves its file."""

import json

import pytest
from msgspec.structs import replace

from producers.importing.files import ImportFile
from producers.sources.rows.pages import narrowed, parse_rows
from schemas.messages.codec import encode
from schemas.messages.pages import ImportedPage
from tests.support.samples import BEIJING
from tests.support.saving import as_csv, as_lines, read, workbook

MARK = "13800138000"
FLAT = [
    {"时间": "2026-08-19", "正文": "好", f"电话{MARK}": MARK, "ip": f"1.2.3.4 {MARK}"},
    {"时间": "soon", "正文": "坏", f"电话{MARK}": MARK, "ip": ""},
]
POST = {
    "posted_at": "2026-08-19",
    "text": "半\ud83d",
    "likes": float("nan"),
    "user": {"screen_name": "小禾", "phone": MARK},
    "retweeted_status": {"text": "原文", "user": {"phone": MARK}, "geo": [MARK]},
}
NESTED = [
    POST,
    POST | {"user": {"screen_name": {"phone": MARK}}, "retweeted_status": [MARK], "text": 1e400},
    POST | {"text": {"phone": MARK}},
    POST | {"likes": [MARK]},
    POST | {"likes": float("inf")},
    [MARK],
    MARK,
]
LINES = "".join(json.dumps(row) + "\n" for row in NESTED)
FILES = {
    "CSV": as_csv(FLAT) + f'2026-08-19,多,了,{MARK},{MARK}\n2026-08-19,"断,{MARK}\n',
    "CSV with an unquoted line break": f"时间,正文,电话\n2026-08-19,上\n下,{MARK}\n",
    "xlsx": workbook(a=[FLAT[0], *(row.values() for row in FLAT)]),
    "JSON Lines": f'{LINES}{{"text": "断", "phone": "{MARK}\n',
    "JSON": json.dumps({"owner": MARK, "weibo": NESTED}),
}


@pytest.mark.parametrize("kind", FILES)
def test_no_page_or_rejection_holds_an_unused_cell_or_a_folder(save, kind):
    path = save(FILES[kind], f"客户{MARK}/posts.txt")
    assert read(path)[0]
    for item in ImportFile(path).pages():
        assert MARK not in repr(item)
        if isinstance(item, ImportedPage):
            assert (item.file, MARK.encode() in encode(item)) == ("posts.txt", False)


def test_a_page_gives_what_its_whole_rows_would(save):
    rows = LINES.splitlines(keepends=True)[:5]
    (page,) = ImportFile(save("".join(rows))).pages()
    parsed = parse_rows(page, BEIJING)
    assert parsed == parse_rows(replace(page, body="".join(rows).encode()), BEIJING)
    assert (parsed.documents[0].author, parsed.documents[0].quoted) == ("小禾", "原文")


def test_a_key_that_turns_up_late_is_still_read(save):
    row = {"posted_at": "2026-08-19", "text": "好"}
    documents, _ = read(save(as_lines([row] * 1000 + [row | {"likes": 7}])))
    assert documents[-1].likes == 7


@pytest.mark.parametrize(
    "cell",
    [
        pytest.param("".join(map(chr, range(0x2100))), id="all"),
        "半\ud83d",
        10**30,
        1e16,
        float("nan"),
        None,
        True,
    ],
)
def test_a_cell_is_written_alike_by_either_encoder(cell):
    plain = json.dumps({"text": cell}, ensure_ascii=False, separators=(",", ":"))
    assert narrowed({"text": cell}, {"text": "text"}) == plain.encode(errors="backslashreplace")

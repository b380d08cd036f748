import csv
import gzip
import json
from datetime import datetime
from random import Random

import pytest

from producers.importing.files import CHUNK_BYTES, ImportFile
from schemas.errors import InputError
from schemas.messages.pages import MAX_PAGE_BYTES
from tests.support import saving
from tests.support.samples import MID, MID_TIME, import_rows, row
from tests.support.saving import read, workbook

ROWS = [
    row(id=MID, posted_at=MID_TIME, text='他说："好, 好;"\n第二行\u2028第三行', likes=1200),
    row(id="2", text="=1+1", likes=0),
]
OPTIONAL = ("title", "quoted", "url", "region", "fetched_at", "reposts")
HEADER = "id,posted_at,text\n"
GOOD = "9,2026-08-19,好\n"


def as_csv(rows=ROWS, **dialect):
    return saving.as_csv(rows, **dialect)


def as_lines(rows=ROWS):
    return saving.as_lines(rows)


SAVED = {
    "JSON Lines": as_lines(),
    "JSON Lines from Windows": "\ufeff" + as_lines().replace("\n", "\r\n\r\n").rstrip(),
    "gzipped JSON Lines": gzip.compress(as_lines().encode()),
    "joined gzip files": b"".join(gzip.compress(as_lines([item]).encode()) for item in ROWS),
    "CSV": as_csv(),
    "CSV from Excel": "\ufeff" + as_csv().replace("\n", "\r\n"),
    "CSV from an old Mac": as_csv().replace("\n", "\r"),
    "gzipped CSV": gzip.compress(as_csv().encode()),
    "tabs": as_csv(delimiter="\t"),
    "semicolons with a hint": "sep=;\n" + as_csv(delimiter=";"),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL),
    "typed headings": as_csv().replace("id,posted_at,text", " ID , Posted At ,TEXT"),
    "a title above": "八月的微博,,,\n# Exported: 2026-08-20\n\n" + as_csv(),
    "a title above tabs": "id, text and more\n" + as_csv(delimiter="\t"),
    "empty rows": "\n" + as_csv() + ",,,\n\n",
    "joined CSV files": "".join("\ufeff" + as_csv([item]) for item in ROWS),
    "other columns": as_csv([{"": 0, "备注": "无"} | item for item in ROWS]),
    "joined CSV files whose columns moved": as_csv(ROWS[:1])
    + as_csv([dict(reversed(ROWS[1].items()))]),
    "GB": as_csv().encode("gb18030"),
    "gzipped GB": gzip.compress(as_csv().encode("gb18030")),
    "GB JSON Lines": as_lines().encode("gb18030"),
    "Excel's Unicode text": as_csv(delimiter="\t").encode("utf-16"),
    "UTF-16 with no mark": as_csv().encode("utf-16-le"),
    "big-endian UTF-16 with no mark": json.dumps(ROWS, ensure_ascii=False).encode("utf-16-be"),
    "big-endian UTF-16": ("\ufeff" + as_csv()).encode("utf-16-be"),
    "joined CSV files in another letter case": as_csv(ROWS[:1])
    + as_csv([{key.upper(): cell for key, cell in reversed(ROWS[1].items())}]),
    "joined CSV files whose second knows a column more": as_csv(ROWS[:1])
    + as_csv([ROWS[1] | {"ip": ""}]),
    "headings in two languages": as_csv().replace("\n", "\n编号,时间,正文,赞\n", 1),
    "R's missing values": as_csv([item | dict.fromkeys(OPTIONAL, "NA") for item in ROWS]),
    "MySQL's missing values": as_csv([item | dict.fromkeys(OPTIONAL, "\\N") for item in ROWS]),
    "a JSON list": json.dumps(ROWS, indent=1),
    "a JSON list on one line": json.dumps(ROWS),
    "a JSON list with an object a line": "[\n" + ",\n".join(map(json.dumps, ROWS)) + "\n]",
    "a JSON object that holds the list": json.dumps({"tags": [{"a": 1}], "data": {"list": ROWS}}),
    "xlsx": workbook(posts=[ROWS[0], *(item.values() for item in ROWS)]),
    "gzipped xlsx": gzip.compress(workbook(posts=[ROWS[0], *(item.values() for item in ROWS)])),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_documents(save, way):
    documents, rejections = read(save(SAVED[way]))
    assert [document.text for document in documents] == [item["text"] for item in ROWS]
    assert (documents, rejections) == (import_rows(*ROWS).documents, [])


REFUSED = {
    "is empty": "\n\n",
    "not in UTF-8, UTF-16, GB or Big5.*--encoding": "时间,正文\n".encode("gbk") + b"\xff\n",
    "has no clear encoding.*--encoding": b"\xff\n" + as_lines(ROWS[:1]).encode("gb18030"),
    "as cp950, and '太差了' as gb18030.*--encoding": f"{HEADER}1,2026-08-19,太差了\n".encode("gbk"),
    "is HTML or XML": "<html><table><tr><td>时间</td><td>正文</td></tr></table></html>",
    "That is one column": "时间，正文\n2026-08-19，好\n",
    "If those are no headings, put a header": GOOD,
    "holds no JSON object": "{'text': '好'}\n" * 2,
    "workbook that is cut short": b"PK\x03\x04",
    "damaged, or has a password": b"\xd0\xcf\x11\xe0",
    "cut short or damaged": gzip.compress(as_lines().encode())[:-12],
    "not valid JSON at line 1,": "// August\n" + json.dumps(ROWS, indent=1),
    "not valid JSON at line 13,": json.dumps(ROWS, indent=1)[:-2],
    "It has id, when, text. .* --map posted_at=COLUMN": "id,when,text\n" + GOOD,
    "two columns for text, 'text' and 'Text'.*--map": "posted_at,text,Text\n",
    "two columns for text, 'text' and 'text .2.'": "posted_at,text,text\n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_at_once(save, cause):
    with pytest.raises(InputError, match=cause):
        ImportFile(save(REFUSED[cause]))


def test_a_path_that_is_no_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="is not a file"):
        ImportFile(tmp_path)
    with pytest.raises(InputError, match="does not exist"):
        ImportFile(tmp_path / "gone.csv")


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ("1,2026-08-19,一,二\n".encode(), "more cells than columns"),
        ('1,2026-08-19,"一\n\n'.encode(), "broken quoting"),
        ("1,2026-08-19,你好\n".encode("gb18030"), "not in the file's encoding"),
        (b"1\n", "no text"),
    ],
)
def test_a_bad_csv_row_is_rejected_at_its_line(save, bad, reason):
    content = f'{HEADER}8,2026-08-19,"两\n行"\n'.encode() + bad + GOOD.encode()
    documents, rejections = read(save(content), encoding="utf-8")
    assert [document.text for document in documents] == ["两\n行", "好"]
    assert rejections == [("line 4", reason)]


def test_rows_above_the_header_or_under_another_are_not_passed_over_or_misread(save):
    lines = [
        *("八月,2026", "2026-08-18,上,1,2", "时间,正文,点赞数,转发数", "2026-08-19,一,1,2"),
        *(
            "时间,正文,转发,点赞",
            "2026-08-19,二,2,1",
            "时间,正文,点赞数,转发数",
            "2026-08-19,三,1,2",
        ),
    ]
    documents, rejections = read(save("\n".join(lines)))
    assert [(found.text, found.likes) for found in documents] == [("一", 1), ("三", 1)]
    assert rejections == [(f"line {line}", "not under the header") for line in (2, 6)]


@pytest.mark.parametrize("text", ['"你好" 他说', '"好"与"坏"', '他说"好"'])
def test_a_file_that_quotes_no_cell_keeps_its_quotations(save, text):
    (document,), _ = read(save(f"时间\t正文\n2026-08-19\t{text}\n"))
    assert document.text == text


@pytest.mark.parametrize("later", ["二", '"二"', '"二\n三"'])
def test_a_stray_quote_costs_only_its_own_line(save, later):
    documents, rejections = read(save(f'{HEADER}1,2026-08-19,"一\n{GOOD}2,2026-08-19,{later}\n'))
    assert [document.text for document in documents] == ["好", later.strip('"')]
    assert rejections == [("line 2", "broken quoting")]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gbk", "今天的售后服务太差了"),
        ("gb18030", "བཀྲ་ཤིས་བདེ་ལེགས།"),
        ("big5", "今天的售後服務太差了"),
        ("utf-8", "\x1b[31m(╯°□°）╯︵ ┻━┻"),
    ],
)
def test_the_encoding_is_found_among_much_ascii(save, encoding, text):
    plain = f"1,2026-08-19,{'a' * 1000}\n" * 20
    documents, rejections = read(save(f"{HEADER}{plain}2,2026-08-19,{text}".encode(encoding)))
    assert (len(documents), documents[-1].text, rejections) == (21, text, [])


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16", "utf-16-be"])
def test_a_sample_may_end_within_a_character(save, monkeypatch, encoding):
    text = "今天上午的天气真是不错😊"
    path = save(
        ("\ufeff" * encoding.endswith("be") + as_csv([row(text=text)] * 20)).encode(encoding)
    )
    for size in range(100, 130, 2):
        monkeypatch.setattr("producers.importing.lines.SAMPLE_BYTES", size)
        assert {document.text for document in read(path)[0]} == {text}


@pytest.mark.parametrize(("text", "encoding"), [("模式", "gbk"), ("Zürich", "cp1252")])
def test_the_flag_settles_a_doubtful_encoding(save, text, encoding):
    path = save(f"{HEADER}1,2026-08-19,{text}\n".encode(encoding))
    assert read(path, encoding=encoding)[0][0].text == text


def test_bad_bytes_past_the_sample_cost_only_their_row(save):
    good = "1,2026-08-19,今天的售后服务太差了\n".encode("gbk")
    documents, rejections = read(save(HEADER.encode() + good * 1000 + b"2,2026,\xff\n" + good))
    assert (len(documents), rejections) == (1001, [("line 1002", "not in the file's encoding")])


def test_a_json_document_numbers_its_items(save):
    path = save(json.dumps({"weibo": [row(text="半\ud83d", likes=float("nan")), 7]}))
    documents, rejections = read(path)
    assert (documents[0].text, rejections) == ("半\ufffd", [("weibo item 2", "not a JSON object")])


def test_one_post_is_not_taken_for_the_holder_of_its_comments(save):
    (document,), _ = read(save(json.dumps(row(comments=[row(text="评论", likes=1)]))))
    assert (document.text, document.comments) == (row()["text"], None)


def test_a_file_cut_within_a_character_keeps_its_whole_rows(save):
    path = save((as_lines() + '{"text": "好').encode()[:-1])
    documents, rejections = read(path, encoding="utf-8")
    assert (len(documents), rejections) == (2, [("line 3", "not in the file's encoding")])


def test_a_damaged_first_line_leaves_the_rest(save):
    documents, rejections = read(save('xt": "好"}\n' + as_lines()))
    assert (len(documents), rejections) == (2, [("line 1", "not JSON")])


@pytest.mark.parametrize(("write", "line"), [(as_lines, "line 2"), (as_csv, "line 3")])
@pytest.mark.parametrize("text", ["x", "好"])
def test_a_row_past_the_limit_is_rejected_alone(save, write, line, text):
    large = row(text=text * (MAX_PAGE_BYTES // len(text.encode()) + 1))
    documents, rejections = read(save(write([row(id="1"), large, row(id="3")])))
    assert (len(documents), rejections) == (2, [(line, "row too large")])


def test_pages_are_cut_by_bytes_and_report_progress(save):
    rows = [row(id=number, text="好" * 1000) for number in range(300)]
    file = ImportFile(save(as_lines(rows), "八月.2026.jsonl"))
    assert (file.source, file.position) == ("八月.2026", 0)
    pages, positions = zip(*((page, file.position) for page in file.pages()), strict=True)
    assert len(pages) == 4
    assert all(len(page.body) <= CHUNK_BYTES and page.run == file.run for page in pages)
    assert [line for page in pages for line in page.lines] == list(range(1, 301))
    assert 0 < positions[0] < positions[1] < positions[-1] == file.size


@pytest.mark.parametrize("seed", range(3))
def test_any_text_survives_both_formats(save, seed):
    random = Random(seed)
    pieces = [*'好a ,;|\t\n"\\{', '""', '",', "\x85", "\u2028", HEADER]
    texts = ["".join(random.choices(pieces, k=random.randint(1, 9))) for _ in range(300)]
    rows = [row(id=str(number), text=text) for number, text in enumerate(texts)]
    for content in (as_lines(rows), *(as_csv(rows, delimiter=mark) for mark in ",;|\t")):
        documents, rejections = read(save(content))
        assert [document.text for document in documents] == [text.strip() for text in texts]
        assert rejections == []


@pytest.mark.parametrize("seed", range(3))
def test_a_damaged_file_is_read_or_refused(save, seed):
    random, readable = Random(seed), 0
    for _ in range(60):
        content = random.choice(list(SAVED.values()))
        content = bytearray(content if isinstance(content, bytes) else content.encode())
        for _ in range(random.randint(1, 3)):
            content[random.randrange(len(content))] = random.choice(b'\0\r\n",{\xff')
        try:
            readable += bool(read(save(bytes(content)))[0])
        except InputError:
            continue
    assert readable > 10


@pytest.mark.parametrize(
    ("name", "count", "weibo"),
    [
        pytest.param("posts/weibo_2026-08", 64_592, True, marks=pytest.mark.long),
        ("posts/weibo_2020_outbreak", 10_000, True),
        ("news/xinwen_lianbo", 2482, False),
        ("tibetan/news_2015_spring", 236, False),
    ],
)
def test_real_files_in_any_order(data, save, name, count, weibo):
    path = data / f"{name}.jsonl.gz"
    lines = gzip.decompress(path.read_bytes()).splitlines()
    documents, rejections = read(path)
    assert (len({document.id for document in documents}), rejections) == (count, [])
    for document, stated in zip(documents, map(json.loads, lines), strict=True):
        assert (document.id == stated["id"], document.article) == (weibo, not weibo)
        assert (
            abs(document.posted_at - datetime.fromisoformat(stated["posted_at"]).timestamp()) < 99
        )
    Random(0).shuffle(lines)
    assert set(read(save(b"\n".join(lines)))[0]) == set(documents)

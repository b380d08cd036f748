"""The command, as far as it needs no service."""

import csv
import gzip
import io
import json
import re
from datetime import datetime
from pathlib import Path

import pytest
from click.testing import CliRunner

from moodtide.actions.importing import undoing
from moodtide.actions.importing.files import preview
from moodtide.actions.importing.tally import Tally
from moodtide.cli import main
from producers.importing.files import ImportFile
from producers.importing.names import path_in
from tests.support.poison import poisoned
from tests.support.samples import BEIJING, row
from tests.support.saving import as_csv, as_lines, workbook


@pytest.fixture
def dry_run(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path_factory.mktemp("temporary")))

    def run(*args, status=0, **streams):
        command = ["-C", tmp_path, "import", "--dry-run", *args]
        result = CliRunner().invoke(main, map(str, command), catch_exceptions=False, **streams)
        assert result.exit_code == status, result.stderr
        return [json.loads(line) for line in result.stdout_bytes.splitlines()], result.stderr

    return run


def rows_of(content, encoding="utf-8-sig", **dialect):
    return list(csv.DictReader(io.StringIO(content.decode(encoding), newline=""), **dialect))


# The columns of the text, the date and the counts, and how the date is spelled.
COUNTS = ("点赞数", "评论数", "转发数")
EXPORTS = {
    "weibo-search_2022_17col.csv": ("微博正文", "发布时间", COUNTS, "%Y-%m-%d %H:%M"),
    "weibo-crawler_2020_with_reposts.csv": ("正文", "日期", COUNTS, "%Y-%m-%d"),
    "weibo-crawler_2024.csv": ("正文", "完整日期", COUNTS, "%Y-%m-%d %H:%M:%S"),
    "weibo-crawler_2024.json": (
        *("text", "full_created_at"),
        *(("attitudes_count", "comments_count", "reposts_count"), "%Y-%m-%d %H:%M:%S"),
    ),
    "weibo.cn-topic_2020_slash_dates.csv": ("微博正文", "发布时间", COUNTS, "%Y/%m/%d %H:%M"),
    "datafountain_2020_gbk.csv": ("微博中文内容", "微博发布时间", (), "%m月%d日 %H:%M"),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_other_collectors_files_need_no_flag(data, dry_run, name):
    manifest = rows_of((data / "exports/MANIFEST.tsv").read_bytes(), delimiter="\t")
    assert {entry["file"] for entry in manifest} == set(EXPORTS)
    (entry,) = (entry for entry in manifest if entry["file"] == name)
    text, date, counts, spelling = EXPORTS[name]
    content = (data / "exports" / name).read_bytes()
    if name.endswith(".json"):
        rows = json.loads(content)["weibo"]
    else:
        rows = rows_of(content, "gb18030" if "gbk" in name else "utf-8-sig")
    firsts = {}
    for item in (item for item in rows if item[text] not in (None, text)):
        firsts.setdefault(item.get("id") or item["微博id"], item)

    documents, said = dry_run(data / "exports" / name)
    assert f"{entry['rows']} rows read, {entry['documents']} to store" in said
    assert len(documents) == int(entry["documents"])
    for document, (own_id, item) in zip(documents, firsts.items(), strict=True):
        assert document["id"] == str(own_id).strip() or len(own_id) == 9
        stated = item[date] if "%Y" in spelling else f"2020{item[date]}"
        pattern = spelling if "%Y" in spelling else f"%Y{spelling}"
        start = datetime.strptime(stated, pattern).replace(tzinfo=BEIJING)
        precision = {"S": 1, "M": 60, "d": 86_400}[spelling[-1]]
        after = (datetime.fromisoformat(document["posted_at"]) - start).total_seconds()
        assert -2 <= after <= precision + 2
        found = [document[key] for key in ("likes", "comments", "reposts")]
        assert found == ([int(item[column]) for column in counts] or [None] * 3)
        assert document["quoted"] == (item.get("源微博正文") or "").strip()
        words = item[text].removeprefix(f"{item.get('发布者昵称')}:").split("<")[0].split("\xa0")[0]
        assert document["text"].startswith(words.strip())
        assert not re.search("<br|<span|<a |&quot;", document["text"])


@pytest.mark.parametrize(
    "content",
    [
        as_csv([row()]).encode("gb18030"),
        gzip.compress(as_lines([row()]).encode("utf-16")),
        workbook(a=[row(), row().values()]),
    ],
    ids=["GB", "gzipped UTF-16", "xlsx"],
)
def test_standard_input_is_read_as_a_file_is(dry_run, content):
    (document,), said = dry_run("-", input=content)
    assert document["text"] == row()["text"]
    assert "Standard input: 1 row read, 1 to store" in said


def test_every_row_is_counted_and_the_rejected_ones_are_listed(save, dry_run, tmp_path):
    lines = [
        "时间,正文",
        "2026-08-19,好",
        "时间,正文",
        "2026-08-19,好",
        "=1+1,多,了",
        "03/04/2026,坏",
    ]
    path = save("\n".join([*lines, "2099-01-01,未来"]), "八月.csv")
    documents, said = dry_run(path)
    assert (len(documents), list(tmp_path.iterdir())) == (1, [path])
    assert "6 rows read, 1 to store, 2 repeated, 3 rejected" in said
    assert "give --date-order" in said
    ours = Path(re.search("The rejected rows are in (.*)", said)[1])
    assert [
        (item["line"], item["reason"], item["content"]) for item in rows_of(ours.read_bytes())
    ] == [
        ("5", "more cells than columns", ""),
        ("6", "ambiguous date", '{"时间":"03/04/2026","正文":"坏"}'),
        ("7", "date in the future", '{"时间":"2099-01-01","正文":"未来"}'),
    ]


def listing(path, folder):
    tally = Tally(ImportFile(path), folder, BEIJING)
    preview([tally], lambda _: None)
    assert (tally.stored, tally.rejected.total()) == (1, 1)
    return tally.listing


def test_a_list_replaces_no_file_and_is_not_made_twice(save):
    path = save(as_lines([row(), row(posted_at="soon")]), "八月.jsonl")
    theirs = save("mine", "rejected/八月.rejected.csv")
    (ours,) = {listing(path, theirs.parent).path for _ in range(2)}
    assert (set(theirs.parent.iterdir()), theirs.read_text()) == ({theirs, ours}, "mine")


def test_a_list_that_cannot_be_written_stops_nothing(save):
    path = save(as_lines([row(), row(posted_at="soon")]))
    assert "Cannot list the rejected rows" in listing(path, save("", "rejected")).problem


def test_a_folder_gives_its_posts_and_says_what_it_skipped(save, dry_run, tmp_path):
    save(as_csv([row(id="1"), row(posted_at="soon")]), "a/posts.csv")
    save(gzip.compress(as_lines([row(id="1"), row(id="2")]).encode()), "b/c/posts.JSONL.gz")
    save("posted_at,text\n", "b/nothing found.csv")
    save("uid,fans\n1,2\n", "users.csv")
    for name in ("a/1.jpg", "a/2.jpg", "a/~$posts.xlsx", ".git/posts.csv"):
        save(b"\xff", name)
    save(as_csv([row(id="3")]), "rejected/posts.rejected.csv")
    documents, said = dry_run(tmp_path)
    assert len(documents) == 2
    for part in ("2 hidden", "2 .jpg", "1 .rejected.csv", "users.csv has no column"):
        assert part in said
    assert "posts.JSONL.gz: 2 rows read, 1 to store, 1 repeated" in said
    assert "holds no CSV" in dry_run(tmp_path / "rejected", status=1)[1]


def test_the_rows_before_damage_are_kept_and_the_damage_is_an_error(save, dry_run):
    content = gzip.compress(as_lines([row(id=number) for number in range(2000)]).encode())
    documents, said = dry_run(save(content[:-200]), status=1)
    assert 1000 < len(documents) < 2000
    assert f"{len(documents):,} to store" in said
    assert "cut short or damaged" in said


def test_flags_reach_the_rows(save, dry_run):
    path = save("when;说;赞\n03/04/2026;汾辩;1.000\n".encode("gbk"))
    flags = "--map posted_at=when --map text=说 --encoding GBK --date-order dmy --decimal-mark ,"
    (found,), _ = dry_run(path, *flags.split())
    assert (found["posted_at"][:10], found["text"], found["likes"]) == ("2026-04-03", "汾辩", 1000)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--map 正文=text", "is not KEY=COLUMN"),
        ("--map text=a --map text=b", "given twice"),
        ("--encoding zip", "is no encoding"),
        ("--undo", "no other option"),
    ],
)
def test_a_wrong_flag_is_named(save, dry_run, flags, cause):
    assert cause in dry_run(save(as_csv([row()])), *flags.split(), status=2)[1]


def test_undo_is_handed_the_files_unread(tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(undoing, "undo_import", lambda project, files, show: calls.append(files))
    assert (
        CliRunner().invoke(main, ["-C", str(tmp_path), "import", "--undo", "a", "b"]).exit_code == 0
    )
    assert calls == [(Path("a"), Path("b"))]


def test_a_files_name_keeps_its_folder_but_not_the_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(home := tmp_path / "小禾"))
    paths = [home / "project/a/../b/x.csv", home / "Downloads/x.csv", Path("/data/x.csv")]
    names = [path_in(home / "project", path) for path in paths]
    assert names == ["b/x.csv", "~/Downloads/x.csv", "/data/x.csv"]


def test_a_page_that_crashes_the_parser_is_counted_as_rejected(
    dry_run, save, monkeypatch, tmp_path
):
    poisoned(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "planted")
    monkeypatch.setenv("POISON_ROWS", "1")
    assert "ValueError" in dry_run(save(as_lines([row(text="POISON-raise")])), status=1)[1]

"""`import --undo`"""

from pathlib import Path

import pytest

from moodtide.actions.importing.undoing import runs_of
from moodtide.actions.replay.plans import plan_going_back, plan_replay
from moodtide.actions.replay.reenrich import Withdrawal
from moodtide.project import ProjectFolder
from moodtide.runtime.pipeline import Pipeline
from schemas.errors import InputError
from streams.store.expired_documents import Expired
from streams.store.generations import Catalogue
from streams.store.imports import Import, all_imports
from tests.moodtide.actions.support import expire_log, send
from tests.support.bench import NOW, Bench, article, imported
from tests.support.commands import write_rows
from tests.support.invented import START, post

ONLY, SHARED, OTHER = (post(START + serial, f"手机第{serial}回", likes=1) for serial in range(3))
SPOILT = {"text": "错的", "likes": 99, "fetched_at": NOW}
LINK = "https://news.example.org/1.html"
WRONG_ARTICLE = {"id": LINK, "url": LINK, "posted_at": "2020-01-01"} | SPOILT
WRONG = imported([ONLY, SHARED | SPOILT, WRONG_ARTICLE, {"text": "no date"}], "wrong", "first")
RIGHT = [imported([SHARED, OTHER], "right", "second"), article("2025-03-04", fetched_at=NOW - 1)]


@pytest.mark.long
def test_withdrawn_runs_are_neither_read_from_the_log_nor_carried_over(clickhouse):
    bench = Bench(clickhouse)
    bench.write(WRONG, *RIGHT)
    assert bench.select("SELECT count() FROM dead_letters") == [(1,)]
    old = bench.generation
    expired = Expired(old.database, None)
    stored = [one for portion in expired.batches() for one in expired.read(portion)]
    new = bench.withdraw("first").generation

    def carried(crawled=()):
        kept, mixed = Withdrawal(bench.catalogue.database, old, new, crawled).apply(stored)
        return {one.id: sorted(one.sources) for one in kept}, mixed

    assert carried() == ({SHARED["id"]: ["right"], OTHER["id"]: ["right"], LINK: ["site"]}, 2)
    assert ONLY["id"] in carried(crawled=["wrong"])[0]  # a crawl of that name may have had it

    bench.write(WRONG, *RIGHT, imported([ONLY | {"text": "对的"}], "wrong", "third"))
    assert carried() == ({OTHER["id"]: ["right"]}, 0)  # the log has the right copies of the rest
    assert bench.select(
        "SELECT text, likes, sources, toYear(posted_at) FROM documents ORDER BY posted_at"
    ) == [
        ("对的", 1, ["wrong"], 2025),
        (SHARED["text"], 1, ["right"], 2025),
        (OTHER["text"], 1, ["right"], 2025),
        ("本市今天举行了咖啡展览。", None, ["site"], 2025),
    ]
    assert bench.select("SELECT count() FROM dead_letters") == [(0,)]
    assert [one.run for one in all_imports(bench.catalogue.database)] == [
        "second",
        "first",
        "third",
    ]


IMPORTS = [
    Import(file, str(run), 0)
    for run, file in enumerate(["a.csv", "old/a.csv", "a.csv", "older/b.csv", "~/c.csv", "-"])
]


@pytest.mark.parametrize(
    ("typed", "runs"),
    [
        ("a.csv", "02"),
        ("old", "1"),
        ("./old/../a.csv", "02"),
        (".", "0123"),
        ("~/c.csv", "4"),
        ("-", "5"),
    ],
)
def test_a_file_is_found_by_its_path_though_it_is_gone(tmp_path, monkeypatch, typed, runs):
    monkeypatch.chdir(tmp_path)
    assert runs_of(Path(typed), tmp_path, IMPORTS, ()) == set(runs)


def test_a_file_never_imported_is_answered_with_those_that_were(tmp_path):
    with pytest.raises(InputError, match=r"never imported.*: older/b.csv, -, ~/c.csv, a.csv\.$"):
        runs_of(tmp_path / "b.csv", tmp_path, IMPORTS, withdrawn={"1"})


@pytest.mark.timeout(600)
@pytest.mark.long
def test_an_import_is_taken_back_and_made_again_beside_a_running_worker(new_cluster, monkeypatch):
    moodtide = new_cluster()
    moodtide.start("worker", "--quiet")
    stable = Catalogue(moodtide.clickhouse).database

    def documents():
        rows = stable.rows("SELECT text, likes, sources FROM documents ORDER BY posted_at")
        return list(map(tuple, rows))

    file = write_rows(moodtide.folder / "wrong.jsonl", [ONLY, SHARED | SPOILT, {"text": "no date"}])
    moodtide.inline("import", file)
    expire_log(moodtide)
    send(moodtide, RIGHT[0], imported([post(START + 9, "还在日志里")], "wrong", "cut off"))
    file.unlink()
    moodtide.configure('timezone = "UTC"')

    undone = moodtide("import", "--undo", file)
    assert "leaves out 2 imports of wrong.jsonl" in undone.stderr
    assert "the time zone was Asia/Shanghai. Run `moodtide replay`" in undone.stderr
    right = [(row["text"], 1, ["right"]) for row in (SHARED, OTHER)]
    assert documents() == right
    assert stable.value("SELECT count() FROM dead_letters") == 0
    assert Catalogue(moodtide.clickhouse).live().analysis.timezone == "Asia/Shanghai"

    # Whole replays are slow, and have tests of their own.
    for variable, value in moodtide.env.items():
        monkeypatch.setenv(variable, value)
    with Pipeline.open(ProjectFolder.open(moodtide.folder)) as pipeline:
        assert len(plan_replay(pipeline).target.withdrawn) == 2
        assert plan_going_back(pipeline).target.withdrawn == frozenset()

    moodtide.inline("import", write_rows(file, [ONLY]))
    assert documents() == [(ONLY["text"], 1, ["wrong"]), *right]

"""A page that crashes or hangs a worker is set aside. A bug that fails every page is not."""

import csv
import json
from contextlib import ExitStack

import pytest

from moodtide.project import ProjectFolder
from moodtide.runtime.pipeline import Pipeline
from producers.kafka.publisher import publish
from producers.sources.sandbox.sifting import MOST_IN_A_ROW
from schemas.messages.pages import ImportedPage
from schemas.settings.loading import load_settings
from streams.store.worker_starts import WorkerStarts
from tests.support.commands import eventually, write_rows
from tests.support.poison import poisoned


@pytest.fixture
def moodtide(new_cluster, tmp_path):
    cluster = new_cluster()
    cluster.env |= poisoned(tmp_path)
    project = ProjectFolder(cluster.folder, load_settings(cluster.folder, cluster.env))
    with ExitStack() as stack:
        cluster.pipeline = stack.enter_context(Pipeline.open(project))
        cluster.generation = cluster.pipeline.ready()
        yield cluster


def log_pages(moodtide, texts, partitions=1):
    def page(number, text):
        row = {"text": f"第{number}条，今天很高兴 {text}", "posted_at": "2025-03-01 12:00"}
        about = {"source": "rows", "file": "rows.jsonl", "run": "run", "lines": [number]}
        return ImportedPage(**about, columns={k: k for k in row}, body=json.dumps(row).encode())

    topic = moodtide.pipeline.topics.pages
    publish(moodtide.kafka, [(topic, n % partitions, page(n, t)) for n, t in enumerate(texts)])


def outcome(moodtide):
    (status,) = moodtide.rows("status")
    return status["documents"]["all"], {dead["reason"]: dead for dead in status["dead_letters"]}


@pytest.mark.parametrize(
    ("crash", "hang"),
    [
        ("raise", "sleep"),
        pytest.param("segfault", "spin", marks=pytest.mark.long),
    ],
)
def test_of_1000_pages_one_crashes_one_hangs_and_998_are_stored(moodtide, crash, hang):
    texts = [""] * 1000
    texts[100], texts[700] = f"POISON-{crash}", f"POISON-{hang}"
    log_pages(moodtide, texts, partitions=4)
    moodtide("run", "--until-idle")
    documents, dead = outcome(moodtide)
    assert documents == 998
    assert {reason: one["letters"] for reason, one in dead.items()} == {"crash": 1, "hang": 1}
    assert all("in set_off" in one["traceback"] for one in dead.values())
    assert "今天很高兴" not in str(dead)
    assert moodtide.inline("status").stdout.count("in set_off") == 2
    assert "Not counted: 2 dead letters" in moodtide.inline("trend").stderr


@pytest.mark.long
@pytest.mark.parametrize("hang", ["spin", "sleep"])
def test_a_page_that_hangs_the_worker_itself_is_found(moodtide, hang):
    log_pages(moodtide, ["", f"POISON-{hang}", ""])
    moodtide("run", "--until-idle")
    documents, dead = outcome(moodtide)
    assert (documents, list(dead)) == (2, ["hang"])


def test_a_bug_that_fails_every_page_stops_the_worker_and_condemns_none(moodtide):
    log_pages(moodtide, [""] * 3)
    moodtide.env["POISON_EVERYTHING"] = "1"
    assert "known to be good fail too: ValueError" in moodtide("worker", status=70).stderr
    assert outcome(moodtide) == (0, {})
    assert moodtide.rows("status")[0]["log"]["lag"]["enrich"] == 3


@pytest.mark.long
def test_a_bug_that_spares_the_specimens_stops_the_worker_at_every_start(moodtide):
    log_pages(moodtide, ["POISON-raise"] * (MOST_IN_A_ROW + 1) + [""])
    for _ in range(2):
        assert "--keep-going" in moodtide("worker", status=70).stderr
        documents, dead = outcome(moodtide)
        assert (documents, dead["crash"]["letters"]) == (0, MOST_IN_A_ROW)
    moodtide.start("worker", "--keep-going")
    eventually(lambda: outcome(moodtide)[0] == 1)


def import_rows(moodtide, texts):
    rows = [
        {"text": f"第{n}条，今天很高兴 {text}", "posted_at": "2025-03-01 12:00"}
        for n, text in enumerate(texts)
    ]
    write_rows(path := moodtide.folder / "rows.jsonl", rows)
    return moodtide("import", "--workers", 1, path).stderr


@pytest.mark.parametrize(
    "bug", ["raise", *(pytest.param(bug, marks=pytest.mark.long) for bug in ("segfault", "spin"))]
)
@pytest.mark.long
def test_a_row_that_fails_the_scorer_costs_one_row_and_import_says_so(moodtide, bug):
    said = import_rows(moodtide, [""] * 20 + [f"POISON-{bug}"] + [""] * 19)
    assert "40 rows read, 39 stored, 0 repeated, 1 rejected" in said
    documents, dead = outcome(moodtide)
    (letter,) = dead.values()
    assert (documents, letter["letters"], letter["item"]) == (39, 1, "line 21")
    with (moodtide.folder / "rejected/rows.rejected.csv").open(encoding="utf-8-sig") as stream:
        (listed,) = csv.DictReader(stream)
    assert listed["line"] == "21"
    assert "in set_off" in listed["detail"]


@pytest.mark.long
def test_a_page_whose_every_row_fails_is_one_dead_letter_and_all_count_as_rejected(moodtide):
    rows = [{"text": f"第{n}条高兴 POISON-raise", "posted_at": "2025-03-01"} for n in range(30)]
    write_rows(path := moodtide.folder / "rows.jsonl", rows)
    said = moodtide("import", "--workers", 1, path, status=1).stderr
    assert "30 rows read, 0 stored, 0 repeated, 30 rejected" in said
    assert outcome(moodtide)[1]["crash"]["letters"] == 1


@pytest.mark.long
def test_a_stored_text_that_kills_the_scorer_is_kept_until_a_replay_can_read_it(moodtide):
    planted = moodtide.env.pop("PYTHONPATH")
    import_rows(moodtide, ["", "POISON-segfault", ""])
    admin, topic = moodtide.pipeline.admin, moodtide.pipeline.topics.pages
    admin.delete_before(topic, admin.ends(topic))

    def scored():
        database = moodtide.pipeline.catalogue.database
        return database.rows("SELECT count(), count(polarity) FROM documents")[0]

    moodtide.env["PYTHONPATH"] = planted
    said = moodtide("replay").stderr
    assert "1 of them crashed or hung" in said
    assert "in set_off" in said
    assert tuple(scored()) == (3, 2)
    moodtide.env["POISON_EVERYTHING"] = "1"
    assert "known to be good fail too" in moodtide("replay", status=70).stderr
    del moodtide.env["PYTHONPATH"]
    moodtide("replay")
    assert tuple(scored()) == (3, 3)


def test_only_workers_that_never_signed_off_nearby_are_counted(moodtide):
    def sign_on(offsets):
        starts = WorkerStarts(moodtide.generation.database)
        return starts, starts.sign_on(offsets)

    orderly, others = sign_on({0: 100, 1: 0})
    assert others == 0
    orderly.sign_off()
    assert [sign_on({0: offset})[1] for offset in (100, 100, 130, 1000)] == [0, 1, 2, 0]
    assert sign_on({1: 0})[1] == 0

"""A short run of the fault harness. `python -m benchmarks.faults` is the long one."""

import json
import os
import sys
import tomllib
from pathlib import Path

import msgspec
import pytest

from benchmarks.faults.corpus import deal, invented_posts, multiplied, read_posts
from benchmarks.faults.plan import DECK_SIZE, NODES, WORKERS, Fault, seeded_plan
from benchmarks.faults.processes import until
from benchmarks.faults.site import Site
from benchmarks.faults.stage import WATCHES, staged
from benchmarks.faults.trial import Outcome, outcome_of, run_trial
from schemas.messages.pages import FetchedPage
from schemas.settings.watches import Watch
from tests.support.bench import NOW, Bench, imported

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the harness needs prlimit")

DOCUMENTS = 3000
PLAN = [
    Fault("inject", "malformed"),
    Fault("fill", "clickhouse", 3, lead=1),
    Fault("long freeze", "worker-2", 13, lead=1),
    Fault("kill", "node-1", lead=1),
    Fault("inject", "oversized"),
    Fault("kill", "scheduler", lead=1),
    Fault("kill", "worker-1", lead=3),
    Fault("freeze", "node-2", 3, lead=1),
    Fault("kill", "clickhouse", lead=3),
    Fault("inject", "unknown-version"),
    Fault("add", "worker-3", 2, lead=2),
    Fault("fill", "kafka", 1, lead=2),
]


@pytest.fixture(scope="module")
def corpus():
    data = os.environ.get("MOODTIDE_TEST_DATA")
    # Some of each hour of the last days, so that there are turns, and words that rise.
    posts = (
        read_posts(Path(data, "posts/weibo_2026-08.jsonl.gz"))[::8] if data else invented_posts()
    )
    return deal(multiplied(posts, DOCUMENTS), seed=1)


@pytest.fixture(scope="module")
def undisturbed(corpus, shared_clickhouse):
    """What the same posts give when each page is stored once, in order, with no Kafka between."""
    watches = msgspec.convert(tomllib.loads(WATCHES)["watches"], tuple[Watch, ...])
    files = (imported([post.row() for post in file], "files") for file in corpus.files)
    bench = Bench(shared_clickhouse, watches=watches).feed(*files, *crawled_pages(corpus))
    return Outcome(bench.snapshot(), bad_pages=0, problems=[])


def crawled_pages(corpus):
    site = Site(corpus.timelines, shown=1)
    for uid in range(1, len(corpus.timelines) + 1):
        cursor = {}
        while True:
            answer = site.answer({"containerid": f"107603{uid}"} | cursor)
            yield FetchedPage(
                source=f"timeline-{uid}",
                layout="weibo",
                url=f"http://127.0.0.1/api/container/getIndex?containerid=107603{uid}",
                fetched_at=NOW,
                body=json.dumps(answer).encode(),
            )
            if not (cursor := answer["data"]["cardlistInfo"]):
                break


@pytest.mark.long
def test_faults_change_no_result(corpus, undisturbed, tmp_path):
    disturbed = run_trial(tmp_path / "disturbed", corpus, PLAN)
    assert disturbed.against(undisturbed) == []
    assert len(disturbed.views["documents"]) == DOCUMENTS
    assert [view for view, rows in disturbed.views.items() if not rows] == []
    assert disturbed.bad_pages == 6


@pytest.mark.long
def test_acknowledging_before_the_write_is_caught(corpus, undisturbed, tmp_path):
    with staged(tmp_path / "sabotaged", corpus, "benchmarks.faults.sabotage") as stage:
        enrich = stage.generation.subscriptions(stage.pipeline.settings.kafka).enrich
        for name in NODES:  # a later poll would fetch a lost page again; nothing repeats a file
            stage.roles[name].stop()
        stage.catch_up()
        before = stage.pipeline.admin.committed(enrich)
        with stage.servers["clickhouse"].away():
            stage.release(1)
            until(lambda: stage.pipeline.admin.committed(enrich) != before, "the early commit")
            for name in WORKERS:
                stage.roles[name].kill()
        for name in (*NODES, WORKERS[0]):
            stage.roles[name].start()
        stage.finish()
        problems = outcome_of(stage, corpus, set()).against(undisturbed)
    kinds = {problem.partition(":")[0] for problem in problems}
    assert kinds >= {"lost", "documents", "series", "hot_words"}


def test_a_seed_gives_one_plan_that_holds_every_fault():
    plan = seeded_plan(7, DECK_SIZE)
    assert plan == seeded_plan(7, DECK_SIZE) != seeded_plan(8, DECK_SIZE)
    assert len({(fault.kind, fault.target) for fault in plan}) == DECK_SIZE

"""A short run of the fault harness. `python -m benchmarks.faults` is the long one."""

import os
import sys
from pathlib import Path

import pytest

from benchmarks.faults.corpus import deal, invented_posts, multiplied, read_posts
from benchmarks.faults.plan import DECK_SIZE, NODES, WORKERS, Fault, seeded_plan
from benchmarks.faults.processes import until
from benchmarks.faults.stage import staged
from benchmarks.faults.trial import outcome_of, run_trial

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
def undisturbed(corpus, tmp_path_factory):
    return run_trial(tmp_path_factory.mktemp("faults") / "undisturbed", corpus)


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

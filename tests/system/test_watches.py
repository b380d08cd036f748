"""Watches change in a running system, on real Kafka and ClickHouse."""

import pytest

from benchmarks.snapshot import mismatches
from streams.store.generations import Catalogue
from streams.watches.filling import NOT_BEGUN, unfilled
from tests.support.commands import eventually, write_rows
from tests.support.invented import story

MINE = '# Drinks\n[[watches]]\nname = "coffee"  # hot ones\nany = ["咖啡"]\n'
PHONE = '\n[[watches]]\nname = "phone"\nany = ["手机", "iPhone"]\n'


def states(cluster):
    return {row["name"]: (row["state"], row["documents"]) for row in cluster.rows("watch", "list")}


def test_a_command_and_an_edit_of_the_file_each_take_effect_with_no_replay(new_cluster, tmp_path):
    cluster, rows = new_cluster(MINE), story(a_day=40)
    coffees, phones = (sum(word in row["text"] for row in rows) for word in ("咖啡", "手机"))
    cluster.start("worker", "--quiet")
    cluster.inline("import", write_rows(tmp_path / "posts.jsonl", rows))

    added = cluster.inline("watch", "add", "phone", "--any", "手机", "iPhone")
    assert f"It holds {phones} documents." in added.stderr
    assert (cluster.folder / "moodtide.toml").read_text("utf-8") == MINE + PHONE
    assert cluster.rows("trend", "--watch", "phone") == cluster.rows("trend", "--match", "手机")

    misspelt = cluster.inline("watch", "edit", "phone", "--source", "post").stderr
    assert "There is no source 'post'. There are: 'posts'." in misspelt

    cluster.configure(PHONE.replace("手机", "咖啡"))
    eventually(lambda: states(cluster) == {"phone": ("ready", coffees)})
    eventually(lambda: {row[0] for row in cluster.snapshot()["series"]} == {"all", "phone"})
    assert Catalogue(cluster.clickhouse).pointer().switch == 1


@pytest.mark.long
def test_a_worker_that_is_killed_while_it_fills_in_changes_no_result(new_cluster, tmp_path):
    file = write_rows(tmp_path / "posts.jsonl", story(a_day=1500))
    early, late = new_cluster(MINE + PHONE), new_cluster(MINE)
    for cluster in early, late:
        cluster.inline("import", file, "--workers", 1)
    late.inline("watch", "add", "phone", "--any", "手机", "iPhone", "--no-wait")
    generation = Catalogue(late.clickhouse).live()

    stamped = "SELECT count() FROM documents WHERE has(watches, 'phone')"
    for has_got_far_enough in (
        lambda: generation.database.value(stamped),
        lambda: NOT_BEGUN not in unfilled(generation).values(),
    ):
        worker = late.start("worker", "--quiet")
        while not has_got_far_enough():
            assert worker.poll() is None
        worker.kill()
        assert unfilled(generation)
    late.start("worker", "--quiet")
    late.inline("watch", "apply")
    assert mismatches(early.snapshot(), late.snapshot()) == []

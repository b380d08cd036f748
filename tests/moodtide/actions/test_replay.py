"""`replay` and `erase`, on real Kafka with a worker running."""

import dataclasses
import re
import subprocess
from itertools import count
from threading import Event, Thread

import numpy as np
import pytest
from confluent_kafka.admin import AdminClient, ConfigResource, ResourceType
from msgspec.structs import replace

from benchmarks.snapshot import mismatches
from producers.kafka.admin import KafkaAdmin
from producers.kafka.clients import client_config
from schemas.messages.topics import Topics
from schemas.settings.vocabulary import WordSettings
from schemas.settings.watches import Watch
from streams.core.labels import EMOTIONS
from streams.emotion.scoring.loading import BUILTIN_MODEL
from streams.emotion.scoring.model import Model
from streams.store.generations import Catalogue
from tests.moodtide.actions.support import PHONE, expire_log, send
from tests.support.bench import NOW, Bench, article, imported
from tests.support.commands import eventually, write_rows
from tests.support.invented import DAY, START, post, story

WATCHES = (Watch(name="phone", any=("手机",)),)
ROWS = story(days=4, a_day=300)

pytestmark = pytest.mark.timeout(600)


def settle(moodtide, *options):
    """An import returns when the results reflect the whole log."""
    return moodtide.inline("import", write_rows(moodtide.folder / "file.jsonl", ROWS[:1]), *options)


def topic_names(moodtide):
    return AdminClient(client_config(moodtide.kafka)).list_topics(timeout=30).topics


@pytest.fixture
def live(new_cluster):
    moodtide = new_cluster()
    moodtide.inline("migrate")
    moodtide.start("worker", "--quiet")
    return moodtide


@pytest.mark.long
def test_replays_while_pages_keep_arriving(live, clickhouse):
    send(live, imported(ROWS))
    settle(live)
    arrived, seen, done = [], [], Event()
    stable = Catalogue(live.clickhouse).database

    def arrive_and_read():
        for tick in count():
            if done.wait(0.5):
                return
            # In bursts, since with no lull hot words would be refreshed only once a minute.
            if tick % 10 < 2:
                arrived.append(post(START + 4 * DAY + 60 * len(arrived), "新的手机真好"))
                send(live, imported(arrived[-1:]))
            seen.append(stable.value("SELECT sum(documents) FROM series WHERE grain = '1d' "
                                     "AND watch = 'all' AND kind = 'all'"))  # fmt: skip

    thread = Thread(target=arrive_and_read)
    thread.start()
    try:
        assert "No difference." in live("replay", "--dry-run").stdout
        assert stable.value("SELECT number FROM generation") == 1

        live.configure('[words]\nstop_words = ["手机"]')
        assert "the stop words have changed. Run `moodtide replay`" in live.inline("status").stdout
        with live.start("replay", stderr=subprocess.DEVNULL) as cut_off:
            eventually(lambda: 3 in Catalogue(live.clickhouse).kept())
            cut_off.kill()
        replayed = live("replay")
    finally:
        done.set()
        thread.join()

    assert "Resuming generation 3" in replayed.stderr
    assert "the stop words have changed" in replayed.stdout
    assert min(seen) >= len(ROWS)  # never a half-built state
    assert "moodtide replay" not in settle(live).stderr  # the worker has followed
    fresh = Bench(clickhouse, words=WordSettings(stop_words=("手机",))).feed(
        imported(ROWS + arrived)
    )
    assert mismatches(fresh.snapshot(), live.snapshot()) == []
    assert sorted(Catalogue(live.clickhouse).kept()) == [1, 3]
    assert not [name for name in topic_names(live) if name.startswith(f"{live.kafka.prefix}.g2")]

    assert "the stop words have changed" in live("replay", "--undo").stdout
    assert (
        mismatches(Bench(clickhouse).feed(imported(ROWS + arrived)).snapshot(), live.snapshot())
        == []
    )


@pytest.mark.long
def test_history_that_left_the_log_is_carried_and_erased_documents_stay_gone(live, clickhouse):
    cut = ROWS[5] | {"text": "截断", "whole": False, "fetched_at": NOW, "likes": 8}
    old = [imported(ROWS[:1000]), article("2025-03-04 08:00"), article("", source="other")]
    new = [imported([*ROWS[900:], cut]), article("2025-03-05 08:00")]
    send(live, *old)
    settle(live)
    expire_log(live)
    send(live, *new)
    settle(live)

    early = [row for row in ROWS if row["posted_at"] < "2025-03-02"]
    by_id, by_link = [row for row in ROWS[950:] if row not in early][:2]
    assert "Add --yes" in live.inline("erase", "--before", "2025-03-02", status=1).stderr
    assert "Nothing was erased" in live.inline("erase", by_id["id"], "12345", status=1).stderr
    link = f"https://weibo.com/123/{by_link['id']}"
    live("erase", by_id["id"], link, "--before", "2025-03-02", "--yes")

    gone = {row["id"] for row in (*early, by_id, by_link)}
    kept = imported([row for row in (*ROWS, cut) if row["id"] not in gone])
    pages = [kept, *old[1:], *new[1:]]
    assert mismatches(Bench(clickhouse).feed(*pages).snapshot(), live.snapshot()) == []
    on_disk = Catalogue(live.clickhouse).live().database.rows("SELECT id FROM copies")
    assert gone.isdisjoint(id_ for (id_,) in on_disk)

    live.configure(PHONE)
    replayed = live("replay")
    assert "came from stored text" in replayed.stderr
    expected = Bench(clickhouse, watches=WATCHES).feed(*pages).snapshot()
    assert mismatches(expected, live.snapshot()) == []

    # Neither the same pages again, nor the loss of the whole log, changes anything.
    send(live, *old)
    settle(live)
    live.close()
    admin, topic = KafkaAdmin(live.kafka), Topics(live.kafka).pages
    admin.delete([topic], ["none"])
    eventually(lambda: topic.name not in topic_names(live))
    path = live.folder / "file.jsonl"
    assert "`moodtide replay` carries them over" in live.inline("import", path, status=1).stderr
    assert "No difference." in live("replay").stdout
    assert mismatches(expected, live.snapshot()) == []


@pytest.mark.long
def test_a_mended_rule_is_applied_to_the_past_and_dead_letters_are_tried_again(new_cluster):
    def settings(body):
        return (
            '[[sources]]\ntype = "site"\nname = "site"\nstart_urls = ["http://127.0.0.1:1/"]\n'
            f'[sources.rule]\ntitle = "h1"\ndate = "time"\nbody = "{body}"\n'
            "[kafka]\nretention_days = 30\n"
        )

    moodtide = new_cluster(settings(".nothing"))
    assert "no previous generation" in moodtide("replay", "--undo", status=1).stderr
    page = article("2025-03-04 08:00")
    send(moodtide, replace(page, rule=replace(page.rule, body=".nothing")))
    settle(moodtide, "--workers", 1)
    assert [dead["source"] for dead in moodtide.rows("status")[0]["dead_letters"]] == ["site"]

    moodtide.configure(settings("p"))
    assert re.search(r"gained +1\n", moodtide("replay").stdout)
    (status,) = moodtide.rows("status")
    assert (status["dead_letters"], status["documents"]) == ([], {"all": 2})
    admin = AdminClient(client_config(moodtide.kafka))
    resource = ConfigResource(ResourceType.TOPIC, Topics(moodtide.kafka).pages.name)
    config = admin.describe_configs([resource])[resource].result()
    assert config["retention.ms"].value == str(30 * DAY * 1000)
    assert config["message.timestamp.type"].value == "LogAppendTime"


@pytest.mark.long
def test_a_generation_keeps_its_model_and_erasure_outlasts_a_change_of_zone(new_cluster):
    moodtide = new_cluster('[emotion]\nscorer = "my.model"\n')
    model = Model.from_bytes(BUILTIN_MODEL.read_bytes())
    (moodtide.folder / "my.model").write_bytes(model.to_bytes())
    moodtide.inline("migrate")
    fearful = dataclasses.replace(model, bias=model.bias + 10**5 * np.equal(EMOTIONS, "fear"))
    (moodtide.folder / "my.model").write_bytes(fearful.to_bytes())
    rows = [
        {"posted_at": "2025-03-01 20:00", "text": "前一天晚上"},
        {"posted_at": "2025-03-02 10:00", "text": "张三丰得了糖尿病"},
        {"posted_at": "2025-03-02 11:00", "text": "太开心了", "quoted": "张三丰得了糖尿病"},
    ]
    send(moodtide, imported(rows))
    moodtide.start("worker", "--quiet")
    assert "the emotion model was my.model" in settle(moodtide).stderr
    repost, private = moodtide.rows("posts")[:2]
    assert (repost["model"], repost["emotion"]) == (model.name, "joy")

    moodtide.configure('timezone = "UTC"\n[emotion]\nscorer = "my.model"\n')
    assert moodtide.inline("erase", "--before", "2025-03-02", "--yes").stdout == ""
    assert re.search(r"gained +0\nlost +0\n", moodtide("replay").stdout.replace("\n ", "\n"))
    assert moodtide.inline("erase", private["id"]).stdout == ""
    assert [(row["id"], row["emotion"]) for row in moodtide.rows("posts")] == [
        (repost["id"], "fear")
    ]
    for generation in Catalogue(moodtide.clickhouse).kept().values():
        words = generation.database.rows("SELECT DISTINCT word FROM hot_words")
        assert {word for (word,) in words} <= {"开心", "太开心"}
    assert "all before 2025-03-01 16:00" in moodtide.inline("status").stdout

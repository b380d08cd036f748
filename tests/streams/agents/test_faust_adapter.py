"""What the adapter relies on inside Faust, mode and aiokafka. An upgrade must keep all of it."""

import asyncio
import inspect
import threading
import time
from types import SimpleNamespace

import pytest
from aiokafka import errors
from faust.tables import TableManager
from faust.transport import consumer as faust_consumer
from faust.transport.drivers import aiokafka as driver
from mode.threads import MethodQueue, ServiceThread, WorkerThread

from producers.kafka.admin import KafkaAdmin
from schemas.errors import ServiceError
from schemas.messages.notices import Notice, decode_notice
from schemas.messages.topics import Subscription, Topics
from streams.agents.faust_adapter import App, catch_thread_errors, check_not_refused


async def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        await asyncio.sleep(0.05)


def test_only_our_commit_counts_and_a_rebalance_delivers_the_rest_again(
    kafka, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("streams.agents.faust_adapter._IDLE_SECONDS", 600)  # the rebalance ends it
    admin, topic = KafkaAdmin(kafka), Topics(kafka).dead_letters
    admin.create_missing([topic])
    subscription, records = Subscription(group=f"{kafka.prefix}.group", topic=topic), []

    async def keep(batch):
        records.extend(batch)

    def member():
        limits = {"batch_size": 2, "batch_seconds": 0.05, "longest_batch_seconds": 60}
        return App(kafka, subscription, keep, **limits)

    async def scenario():
        first, second = member(), member()
        try:
            assert first.partitions is None
            await first.start()
            notices = [Notice(watch=name, buckets=[]) for name in "abc"]
            await first.deliver([(topic, 0, notice) for notice in notices])
            assert admin.ends(topic) == {0: 3}
            await until(lambda: len(records) == 3 and first.partitions is not None)
            assert [decode_notice(record.message.value) for record in records] == notices
            assert abs(records[0].message.timestamp - time.time()) < 600  # in seconds
            assert first.partitions == {0}
            assert all(map(first.owns, records))
            await first.commit_past(records[:1])
            assert admin.committed(subscription) == {0: 1}

            await second.start()
            await until(lambda: len(records) == 5 and first.owns(records[-1]))
            assert [record.message.offset for record in records] == [0, 1, 2, 1, 2]
            assert list(map(first.owns, records)) == [False] * 3 + [True] * 2
            await first.commit_past(records[:3])
            assert (first.crash_reason, second.crash_reason) == (None, None)
            assert sum(isinstance(one, WorkerThread) for one in threading.enumerate()) >= 2
        finally:
            await asyncio.gather(first.stop(), second.stop())

    asyncio.run(scenario())
    assert admin.committed(subscription) == {0: 1}
    assert not admin.has_members(subscription)
    assert list(tmp_path.iterdir()) == []


def test_a_fetch_that_outlives_a_rebalance_is_made_again_before_any_commit(kafka, monkeypatch):
    """Faust throws such a fetch away, and aiokafka rewinds only to a commit above 0."""
    monkeypatch.setattr("streams.agents.faust_adapter._IDLE_SECONDS", 0.2)
    admin, topic = KafkaAdmin(kafka), Topics(kafka).dead_letters
    admin.create_missing([topic])
    subscription, offsets = Subscription(group=f"{kafka.prefix}.group", topic=topic), []

    async def keep(batch):
        offsets.extend(record.message.offset for record in batch)

    async def scenario():
        limits = {"batch_size": 8, "batch_seconds": 0.05, "longest_batch_seconds": 60}
        app, fetches, thrown_away = App(kafka, subscription, keep, **limits), [], []
        notice = (topic, 0, Notice(watch="a", buckets=[]))
        try:
            await app.start()
            await until(lambda: app.partitions)
            consumer = app.consumer
            fetch, seek = consumer._getmany, consumer.perform_seek

            async def fetch_into_a_rebalance(**options):
                fetches.append(options)
                if (records := await fetch(**options)) and not thrown_away:
                    consumer.stop_flow()  # the first thing that a rebalance does
                return records

            async def seek_and_resume():
                await seek()
                thrown_away.append(True)
                consumer.resume_flow()

            consumer._getmany, consumer.perform_seek = fetch_into_a_rebalance, seek_and_resume
            await until(lambda: fetches)  # not the one that was waiting already
            await app.deliver([notice] * 2)
            await until(lambda: thrown_away)
            await app.deliver([notice])
            await until(lambda: 2 in offsets)
        finally:
            await app.stop()

    asyncio.run(scenario())
    assert offsets == [0, 1, 2]


def test_the_start_that_we_replace_does_no_more_than_ours_but_sleep():
    awaited = [line.strip() for line in inspect.getsourcelines(TableManager.on_start)[0][2:]]
    assert awaited == [
        "await self.sleep(1.0)",
        "if not self.should_stop:",
        "await self._update_channels()",
        "await self.recovery.start()",
    ]


def test_calls_into_the_consumers_thread_wake_it_by_themselves():
    """Or the wake-ups that we leave out would be needed."""
    assert "call_soon_threadsafe" in inspect.getsource(MethodQueue.call)
    assert "cast_thread" not in inspect.getsource(driver) + inspect.getsource(faust_consumer)
    assert {"_thread_keepalive", "_keepalive2"} <= vars(ServiceThread).keys()


def test_an_error_in_a_thread_of_fausts_is_reported_and_any_other_is_left_alone(monkeypatch):
    reported, left = [], []
    monkeypatch.setattr(threading, "excepthook", lambda caught: left.append(caught.exc_type))
    catch_thread_errors(reported.append)
    service = SimpleNamespace(_start_thread=lambda: 1 / 0)
    for thread in WorkerThread(service), threading.Thread(target=lambda: [][0]):
        thread.start()
        thread.join()
    assert "ZeroDivisionError" in str(*reported)
    assert left == [IndexError]


@pytest.mark.parametrize("code", [29, 30, 31])  # the protocol's: for a topic, a group, the cluster
def test_a_denial_is_told_from_an_outage(code):
    check_not_refused(errors.KafkaConnectionError())
    with pytest.raises(ServiceError, match="Kafka refuses us"):
        check_not_refused(errors.for_code(code)())

"""A worker that waits holds a bounded number of bytes, however large the pages are."""

import asyncio
import time

from producers.kafka.admin import KafkaAdmin
from producers.kafka.publisher import publish
from schemas.messages.pages import FetchedPage
from schemas.messages.topics import Subscription, Topics
from streams.agents import faust_adapter

PAGE_BYTES, PAGES = 100_000, 40


async def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        await asyncio.sleep(0.05)


def test_the_fetcher_stays_a_few_large_pages_ahead_and_loses_none(kafka, monkeypatch):
    monkeypatch.setattr(faust_adapter, "BUFFER_BYTES", 5 * PAGE_BYTES)
    monkeypatch.setattr(faust_adapter, "FETCH_BYTES", 2 * PAGE_BYTES)
    topic = Topics(kafka).dead_letters
    KafkaAdmin(kafka).create_missing([topic])
    page = FetchedPage(source="s", layout="weibo", url="", fetched_at=0, body=bytes(PAGE_BYTES))
    publish(kafka, [(topic, 0, page)] * PAGES)  # packed, they all fit one fetch
    fetched, handled, ahead = [], [], []

    async def handle(batch):
        await asyncio.sleep(0.1)
        ahead.append(len(fetched) - len(handled))
        handled.extend(record.message.offset for record in batch)

    async def scenario():
        limits = {"batch_size": 32, "batch_seconds": 0.05, "longest_batch_seconds": 60}
        app = faust_adapter.App(kafka, Subscription(topic, f"{kafka.prefix}.g"), handle, **limits)
        fetch = app.consumer._getmany

        async def counting(**options):
            records = await fetch(**options)
            fetched.extend(record for some in records.values() for record in some)
            return records

        app.consumer._getmany = counting
        # As if a rebalance had thrown away a full buffer.
        app.buffer._size = faust_adapter.BUFFER_BYTES
        try:
            await app.start()
            await until(lambda: len(handled) == PAGES)
        finally:
            await app.stop()

    asyncio.run(scenario())
    assert handled == list(range(PAGES))
    assert max(ahead) <= 5 + 2

"""A node's batches, beside a Kafka that takes a message only when the test says so."""

import asyncio
from concurrent.futures import Future
from contextlib import asynccontextmanager

import pytest

from producers.crawler.dispatch import BATCH_BYTES, Dispatch
from schemas.messages.crawl import Finding, Outcome, Report
from schemas.messages.pages import FetchedPage
from schemas.messages.topics import Topics
from schemas.settings.project import KafkaSettings
from tests.producers.scheduler.rig import BASE, FINE, task_for


class Rig:
    def __init__(self):
        self.pages, self.reports, self.forgotten = [], [], []
        self.dispatch = Dispatch(self, Topics(KafkaSettings()), self.forgotten.append)

    def send(self, _topic, message, _partition=0):
        delivery = Future()
        if isinstance(message, Report):
            self.reports.append(message.lease)
        else:
            self.pages.append(delivery)
        return delivery

    async def add(self, lease, finding=FINE, size=1, **changes):
        page = FetchedPage(
            source="s", layout="site_article", url=BASE, fetched_at=0, body=bytes(size)
        )
        report = Report(node="a", lease=lease, finding=finding)
        await self.dispatch.add(task_for(BASE, **changes), report, page)
        await settle()


async def settle():
    for _ in range(20):
        await asyncio.sleep(0)


@asynccontextmanager
async def running():
    rig = Rig()
    job = asyncio.create_task(rig.dispatch.run())
    yield rig
    job.cancel()


@pytest.fixture(autouse=True)
def endless_gathering(monkeypatch):
    monkeypatch.setattr("producers.crawler.dispatch.GATHER_SECONDS", 3600)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_nothing_is_reported_before_kafka_has_every_page(order):
    async def scenario():
        async with running() as rig:
            await rig.add(1)
            await rig.add(2)
            assert rig.pages == []
            rig.dispatch.hurry()
            await settle()
            for index in order:
                assert rig.reports == rig.forgotten == []
                rig.pages[index].set_result(None)
                await settle()
            assert rig.reports == rig.forgotten == [1, 2]

    asyncio.run(scenario())


@pytest.mark.parametrize(
    "urgent", [{"paced": True}, {"finding": Finding(Outcome.UNRECOGNISED)}, {"size": BATCH_BYTES}]
)
def test_a_paced_task_a_failure_or_a_full_batch_goes_at_once(urgent):
    async def scenario():
        async with running() as rig:
            await rig.add(1)
            await rig.add(2, **urgent)
            assert len(rig.pages) == 2

    asyncio.run(scenario())


def test_a_batch_goes_when_its_time_is_up(monkeypatch):
    monkeypatch.setattr("producers.crawler.dispatch.GATHER_SECONDS", 0)

    async def scenario():
        async with running() as rig:
            await rig.add(1)
            assert len(rig.pages) == 1

    asyncio.run(scenario())


def test_pages_do_not_pile_up_while_kafka_is_away():
    async def scenario():
        async with running() as rig:
            await rig.add(1, size=BATCH_BYTES)
            adding = asyncio.create_task(rig.add(2, size=BATCH_BYTES))
            await settle()
            await settle()
            assert not adding.done()
            rig.pages[0].set_result(None)
            await adding
            assert (len(rig.pages), rig.reports) == (2, [1])

    asyncio.run(scenario())

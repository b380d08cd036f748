"""`python -m benchmarks.crawl.weights`: weighted scheduling beside equal shares, on real Kafka."""

import asyncio
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from unittest.mock import patch

from aiohttp import web
from aiohttp.test_utils import RawTestServer
from msgspec.structs import replace

from moodtide.project import ProjectFolder, keep_to_local_services
from moodtide.runtime.local.services import connected
from producers.crawler.node import run_node
from producers.kafka.admin import KafkaAdmin
from producers.scheduler.frontier_file import open_frontier
from producers.scheduler.loop import run_scheduler
from producers.scheduler.roster import Node, Roster
from producers.scheduler.weights import threshold
from schemas.messages.topics import Topics
from schemas.settings.project import Settings
from schemas.settings.sources.sites import Site, SiteRule

ARTICLES = 900
REPLY_SECONDS = 0.2
# Each node's requests in flight, and so its speed.
ONE_SLOW, DOUBLING = (5, 5, 1), (1, 2, 4)
JOINING_SECONDS = 3
RULE = SiteRule(article_pattern="/article/", title="h1", date="time", author="b", body="p")


class EqualShares(Roster):
    """The nodes take turns, whatever their speeds."""

    _dealt = 0

    def choose(self, now: float, paced: bool) -> Node | None:
        if not self.nodes:
            return None
        node = list(self.nodes.values())[self._dealt % len(self.nodes)]
        if node.meter.pending >= threshold(node.meter.weight(now), node.heartbeat.concurrency):
            return None
        self._dealt += 1
        return node


async def measure(settings: Settings, folder: Path, concurrencies: Sequence[int]) -> float:
    """Seconds from the first article's request to the last one's answer."""
    asked_at: list[float] = []

    async def answer(request: web.BaseRequest) -> web.Response:
        if request.path.startswith("/article/"):
            asked_at.append(time.monotonic())
            await asyncio.sleep(REPLY_SECONDS)
            html = "<h1>新馆</h1><time>2025-03-01 08:00</time><b>日报</b><p>今天开放了。</p>"
        else:
            await asyncio.sleep(JOINING_SECONDS)
            html = "".join(f'<a href="/article/{number}">新闻</a>' for number in range(ARTICLES))
        return web.Response(text=html, content_type="text/html")

    async with RawTestServer(answer) as server:
        start = str(server.make_url("/"))
        site = Site(name="site", start_urls=(start,), rule=RULE, pause_seconds=0)
        kafka = replace(settings.kafka, prefix=folder.name)
        settings = replace(settings, sources=(site,), kafka=kafka)
        tasks = await asyncio.to_thread(_crawl, settings, folder, concurrencies)
    fills = KafkaAdmin(kafka).ends(Topics(kafka).pages).values()
    seconds = asked_at[-1] - asked_at[0] + REPLY_SECONDS
    print(
        f"{folder.name}: {len(asked_at)} articles in {seconds:.1f} s; tasks by node {tasks}; "
        f"fullest partition over the emptiest {max(fills) / min(fills):.2f}"
    )
    return seconds


def _crawl(settings: Settings, folder: Path, concurrencies: Sequence[int]) -> list[int]:
    stop = Event()
    with ThreadPoolExecutor() as threads, open_frontier(folder / "frontier") as database:
        for number, concurrency in enumerate(concurrencies):
            threads.submit(run_node, settings, folder, str(number), concurrency, stop)
        try:
            health = run_scheduler(settings, database, stop, until_idle=True)
        finally:
            stop.set()
    return [node.completed for node in health.nodes]


def main() -> None:
    keep_to_local_services()
    with (
        TemporaryDirectory(prefix="moodtide-benchmark-") as name,
        connected(ProjectFolder.open(Path(name)), kafka=True) as settings,
    ):
        asyncio.run(measure(settings, Path(name, "doubling"), DOUBLING))
        weighted = asyncio.run(measure(settings, Path(name, "weighted"), ONE_SLOW))
        with patch("producers.scheduler.crawl.Roster", EqualShares):
            equal = asyncio.run(measure(settings, Path(name, "equal"), ONE_SLOW))
    print(f"weighted scheduling finishes {equal / weighted:.1f} times sooner")


if __name__ == "__main__":
    main()

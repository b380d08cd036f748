"""One site, crawled by Moodtide and by two Scrapy spiders. This process only serves it."""

import subprocess
import sys
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from threading import Event

import psutil

from benchmarks.posts import moodtide
from benchmarks.speed.crawling.newspaper import is_article, newspaper
from benchmarks.speed.crawling.serving import serving
from moodtide.project import ProjectFolder
from moodtide.runtime.local.services import connected, service_pid
from producers.kafka.admin import KafkaAdmin
from schemas.messages.topics import Topics
from schemas.retry import retry_until_available
from schemas.settings.project import CrawlSettings, KafkaSettings

PAGES = 1200
CONCURRENCY = CrawlSettings().concurrency

_SPIDERS = {
    "pages": "taking links from every page",
    "lists": "told which pages are articles, and storing those unread",
}
_SETTINGS = """\
[[sources]]
type = "site"
name = "newspaper"
start_urls = ["{url}"]
pause_seconds = 0
max_depth = 1000
"""


def measure_crawl(scratch: Path, pages: int = PAGES) -> None:
    """Moodtide crawls before and after Scrapy, on one broker, in case the machine's speed drifts.

    It has no rule for the site, and so reads every page to tell what it is.
    """
    site, folder = newspaper(pages), scratch / "crawl"
    folder.mkdir(parents=True)
    with connected(ProjectFolder.open(folder), kafka=True) as settings:
        before = crawl_with_moodtide(site, folder, settings.kafka)
        theirs = {
            kind: crawl_with_scrapy(site, scratch / f"scrapy-{kind}", kind) for kind in _SPIDERS
        }
        after = crawl_with_moodtide(site, folder, settings.kafka)
    ours = (sum(before.values()) + sum(after.values())) / 2
    print(f"crawl of {len(site):,} pages, Kafka included: {len(site) / ours:,.0f} a CPU-second")
    for when, used in (("first", before), ("second", after)):
        split = ", ".join(f"{name} {1000 * used[name] / len(site):.2f}" for name in used)
        print(f"  ms of CPU a page, {when} crawl: {split}")
    for kind, seconds in theirs.items():
        print(
            f"Scrapy {version('scrapy')}, {_SPIDERS[kind]}: "
            f"{len(site) / seconds:,.0f} a CPU-second; ratio: {seconds / ours:.2f}"
        )


def crawl_with_moodtide(
    site: Mapping[str, bytes], folder: Path, kafka: KafkaSettings
) -> dict[str, float]:
    """Seconds of CPU, by process. The folder's broker is up."""
    project, earlier = ProjectFolder.open(folder), _pages_in(kafka)
    (project.state_folder / "frontier.sqlite").unlink(missing_ok=True)
    with serving(site) as visit:
        (folder / "moodtide.toml").write_text(_SETTINGS.format(url=visit.url))
        with psutil.Popen(moodtide(folder, "crawler", "--quiet")) as node:
            try:
                scheduler = psutil.Popen(moodtide(folder, "scheduler", "--quiet", "--until-idle"))
                broker = psutil.Process(service_pid(project, "kafka"))
                visit.processes = {"node": node, "scheduler": scheduler, "Kafka": broker}
                scheduler.wait()
            finally:
                node.terminate()
    if (stored := _pages_in(kafka) - earlier) != (articles := sum(map(is_article, site))):
        raise SystemExit(f"Kafka has {stored:,} of {articles:,} articles.")
    return visit.cpu_seconds


def crawl_with_scrapy(site: Mapping[str, bytes], folder: Path, links_of: str) -> float:
    folder.mkdir(parents=True)
    with serving(site) as visit:
        script = str(Path(__file__).with_name("spider.py"))
        command = [sys.executable, script, visit.url, str(folder), str(CONCURRENCY), links_of]
        with subprocess.Popen(command) as spider:
            visit.processes = {"Scrapy": psutil.Process(spider.pid)}
    if (stored := len(list(folder.iterdir()))) != len(site):
        raise SystemExit(f"Scrapy stored {stored:,} of {len(site):,} pages.")
    return visit.cpu_seconds["Scrapy"]


def _pages_in(kafka: KafkaSettings) -> int:
    admin, topics = KafkaAdmin(kafka), Topics(kafka)
    admin.create_missing(topics)
    return sum(retry_until_available(lambda: admin.ends(topics.pages), Event()).values())

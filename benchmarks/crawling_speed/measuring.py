"""One site, crawled by Moodtide and by two Scrapy spiders. This process only serves it."""

import subprocess
import sys
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks.crawling_speed.newspaper import is_article, newspaper
from benchmarks.crawling_speed.serving import serving
from benchmarks.posts import moodtide
from moodtide.local.services import connected, service_pid
from moodtide.project import Project
from producers.kafka_admin import KafkaAdmin
from schemas.settings import CrawlSettings
from schemas.topics import Topics

PAGES = 1500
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
    """Moodtide has no rule for the site, and so reads every page to tell what it is."""
    site = newspaper(pages)
    ours = crawl_with_moodtide(site, scratch / "crawl")
    rate = len(site) / sum(ours.values())
    split = ", ".join(f"{name} {1000 * seconds / len(site):.2f}" for name, seconds in ours.items())
    print(f"crawl of {len(site):,} pages: {rate:,.0f} a CPU-second (ms a page: {split})")
    for links_of, description in _SPIDERS.items():
        theirs = len(site) / crawl_with_scrapy(site, scratch / f"scrapy-{links_of}", links_of)
        print(
            f"Scrapy {version('scrapy')}, {description}: {theirs:,.0f} a CPU-second; "
            f"ratio: {rate / theirs:.2f}"
        )


def crawl_with_moodtide(site: Mapping[str, bytes], folder: Path) -> dict[str, float]:
    """Seconds of CPU, by process."""
    folder.mkdir(parents=True)
    with serving(site) as visit:
        (folder / "moodtide.toml").write_text(_SETTINGS.format(url=visit.url))
        project = Project.open(folder)
        with (
            connected(project, kafka=True) as settings,
            psutil.Popen(moodtide(folder, "crawler", "--quiet")) as node,
        ):
            try:
                scheduler = psutil.Popen(moodtide(folder, "scheduler", "--quiet", "--until-idle"))
                broker = psutil.Process(service_pid(project, "kafka"))
                visit.processes = {"node": node, "scheduler": scheduler, "Kafka": broker}
                scheduler.wait()
            finally:
                node.terminate()
            stored = sum(KafkaAdmin(settings.kafka).ends(Topics(settings.kafka).pages).values())
    if stored != (articles := sum(map(is_article, site))):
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

"""Crawls one newspaper in several ways, through the whole system, and scores each."""

import json
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from benchmarks.crawl.paper import WORDS, Article
from benchmarks.crawl.site import Site, serving
from benchmarks.posts import moodtide
from moodtide.project import ProjectFolder
from moodtide.runtime.pipeline import Pipeline

_WATCH = f'[[watches]]\nname = "film"\nany = {json.dumps(WORDS, ensure_ascii=False)}\n'
# The rule says where an article's parts are. Which links to follow is left to the crawler.
_SOURCE = """
[[sources]]
type = "site"
name = "{name}"
start_urls = ["{url}/"]
pause_seconds = 0
max_depth = 1000
order = "{order}"
rule = {{ title = "h1", date = "time", author = ".by", body = ".story" }}
"""


@dataclass(frozen=True)
class Way:
    name: str
    order: str = "breadth"
    has_budget: bool = True
    has_headlines: bool = True


@dataclass(frozen=True)
class Score:
    pages: int  # of the site
    fetched: int
    fetched_twice: int
    relevant: int  # on the site
    stored: int  # under the watch
    right: int

    @property
    def precision(self) -> float:
        return self.right / max(self.stored, 1)

    @property
    def recall(self) -> float:
        return self.right / self.relevant


WHOLE = Way("whole", has_budget=False)
BREADTH = Way("breadth")
FOCUSED = Way("focused", "focused")
BLIND = Way("blind", "focused", has_headlines=False)  # every link says "read on"


def run_trial(folder: Path, articles: Sequence[Article]) -> dict[Way, Score]:
    """One poll. Each way has a server of its own, and so addresses of its own."""
    sites = {way: Site(articles, way.has_headlines) for way in (WHOLE, BREADTH, FOCUSED, BLIND)}
    with ExitStack() as stack:
        urls = {way: stack.enter_context(serving(site)) for way, site in sites.items()}
        settings = _WATCH
        for way, site in sites.items():
            settings += _SOURCE.format(name=way.name, url=urls[way], order=way.order)
            settings += f"budget = {len(site.pages) // 4}\n" * way.has_budget
        command = moodtide(folder, "run", "--until-idle")
        (folder / "moodtide.toml").write_text(settings, encoding="utf-8")
        database = stack.enter_context(Pipeline.open(ProjectFolder.open(folder))).catalogue.database
        subprocess.run(command, check=True)
        stored = database.rows("SELECT id, text FROM documents WHERE has(watches, 'film')")
    return {way: _score(site, urls[way], articles, stored) for way, site in sites.items()}


def _score(
    site: Site, url: str, articles: Sequence[Article], stored: Sequence[Sequence[str]]
) -> Score:
    """A document is right if it has a relevant article's own address, and its text."""
    truth = {(url + one.path, _bare(one.text)) for one in articles if one.is_relevant}
    found = [(id_, _bare(text)) for id_, text in stored if id_.startswith(f"{url}/")]
    return Score(
        pages=len(site.pages),
        fetched=len(site.served),
        fetched_twice=site.served.total() - len(site.served),
        relevant=len(truth),
        stored=len(found),
        right=len(truth.intersection(found)),
    )


def _bare(text: str) -> str:
    return "".join(text.split())

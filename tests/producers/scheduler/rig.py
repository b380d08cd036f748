"""The scheduler's decisions under a clock that the test turns. Nothing here reaches a network."""

from producers.scheduler.crawl import Crawl
from schemas.messages.crawl import Finding, Heartbeat, Outcome, Report, Request, Sighting, Task
from schemas.settings.sources.sites import Site
from schemas.settings.sources.weibo import WeiboSearch

BASE = "http://127.0.0.1:1"
START = 1_800_000_000.0
FINE = Finding(Outcome.FETCHED)
# An empty search could be throttling, and would be checked with further requests.
ONE_OLD_POST = Finding(Outcome.FETCHED, sightings=(Sighting("1", int(START) - 86_400),))


def site(**changes):
    return Site(**{"name": "news", "start_urls": (f"{BASE}/list/1",), "pause_seconds": 0} | changes)


def search(**changes):
    usual = {"name": "tea", "query": "茶", "base_url": BASE, "permitted": True, "pause_seconds": 0}
    return WeiboSearch(**usual | changes)


def listing(articles=(), lists=()):
    return Finding(
        Outcome.FETCHED,
        links=(
            *(Request(f"{BASE}/article/{number}", "site_article") for number in articles),
            *(Request(f"{BASE}/list/{number}", "site_list") for number in lists),
        ),
    )


def task_for(url, layout="site_article", **changes):
    usual = {"lease": 1, "node": "a", "start_by": 0, "paced": False, "source": "s"}
    return Task(url=url, layout=layout, **usual | changes)


def path(task):
    return task.url.removeprefix(BASE)


class Rig:
    def __init__(self, database, *sources, nodes=("a",), now=START, once=False, watches=()):
        self.now = now
        self.crawl = Crawl(database, sources, 6, now, once, watches)
        self.nodes = list(nodes)
        self.holding = {}
        self.renewals = {}
        self.asked = []  # (seconds since the start, path)

    def step(self, seconds=0.0):
        """Every node in `nodes` is heard. Returns the new tasks."""
        self.now += seconds
        for node in self.nodes:
            held = frozenset(task.lease for task in self.holding.values() if task.node == node)
            beat = Heartbeat(
                node=node,
                name=node,
                concurrency=4,
                partition=0,
                clock=self.now - 77,
                holding=held,
                renewals=dict(self.renewals),
            )
            self.crawl.hear(beat, self.now)
        tasks = [task for _, task in self.crawl.step(self.now)]
        self.holding |= {task.lease: task for task in tasks}
        self.asked += [(self.now - START, path(task)) for task in tasks]
        return tasks

    def report(self, task, finding=FINE):
        self.holding.pop(task.lease, None)
        if finding is FINE and "getIndex" in task.url:
            finding = ONE_OLD_POST
        self.crawl.hear(Report(node=task.node, lease=task.lease, finding=finding), self.now)

    def run(self, answers, seconds=20):
        """Answers each task at once, from a dict by path or a function. Returns the paths."""
        answer = answers if callable(answers) else lambda found: answers.get(found, FINE)
        before = len(self.asked)
        for _ in range(int(2 * seconds)):
            for task in self.step(0.5):
                self.report(task, answer(path(task)))
        return [found for _, found in self.asked[before:]]

    @property
    def source(self):
        return self.crawl.health(self.now).sources[0]

    @property
    def gaps(self):
        return self.crawl.health(self.now).gaps

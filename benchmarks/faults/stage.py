"""One project with its services, its roles and the site that it crawls."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from multiprocessing.pool import AsyncResult, ThreadPool
from pathlib import Path

from benchmarks.faults.corpus import Corpus
from benchmarks.faults.plan import EXTRA_WORKER, NODES, SERVERS, WORKERS
from benchmarks.faults.processes import Role, Server, until
from benchmarks.faults.site import Site, serving
from moodtide.project import ProjectFolder
from moodtide.runtime.pipeline import Pipeline
from producers.importing.files import ImportFile
from producers.importing.publishing import import_file
from schemas.messages.topics import Subscription
from schemas.settings.loading import load_settings

CATCH_UP_SECONDS = 900

WATCHES = """
[[watches]]
name = "treats"
any = ["咖啡", "七夕", "电影"]

[[watches]]
name = "second"
sources = ["timeline-2"]
none = ["地铁", "中国"]
"""
_SOURCE = """
[[sources]]
type = "weibo_timeline"
name = "timeline-{uid}"
uid = {uid}
base_url = "{url}"
permitted = true
long_texts = false
pause_seconds = 0
poll_seconds = 3
max_pages = 100000
"""


@dataclass(frozen=True)
class Venue:
    """Where a run takes place."""

    address: str  # the site's
    settings: str  # those that name servers
    launcher: Callable[[str], Sequence[str]]  # from a role's name, what goes before its command


LOOPBACK = Venue("127.0.0.1", "", lambda _: ())


class Stage:
    def __init__(
        self, pipeline: Pipeline, corpus: Corpus, site: Site, worker_module: str, venue: Venue
    ) -> None:
        def role(name: str, arguments: Sequence[str], module: str) -> Role:
            return Role(pipeline.project.folder, name, arguments, module, venue.launcher(name))

        self.pipeline = pipeline
        self.generation = pipeline.retry(pipeline.prepare_for_pages)
        self.servers = {name: Server(pipeline.project, name) for name in SERVERS}
        roles = [
            *(role(name, ["worker"], worker_module) for name in (*WORKERS, EXTRA_WORKER)),
            *(role(name, ["crawler", "--name", name], "moodtide") for name in NODES),
            role("scheduler", ["scheduler"], "moodtide"),
        ]
        self.roles = {role.name: role for role in roles}
        self.corpus = corpus
        self._site = site
        self._importer = ThreadPool(1)  # of daemons: an import would wait for Kafka for ever
        self._imports: list[AsyncResult[None]] = []

    def release(self, share: float) -> None:
        """Posts and imports the corpus up to this share of it, without waiting."""
        self._site.shown = share
        for number in range(len(self._imports), round(share * len(self.corpus.files))):
            self._imports.append(self._importer.apply_async(self._import, [number]))

    def keep_up(self, slack: int) -> None:
        """Waits until all but `slack` of the documents released so far are stored."""
        wanted = self._site.shown * len(self.corpus.ids) - slack
        count = partial(self.generation.database.value, "SELECT uniqExact(id) FROM copies")
        if wanted > 0:
            until(
                lambda: self.is_sound() and self.pipeline.retry(count) >= wanted,
                f"{wanted:,.0f} documents",
                CATCH_UP_SECONDS,
                pause=1,
            )

    def finish(self) -> None:
        """Releases the rest, and returns when the results are up to date."""
        self.release(1)
        for one in self._imports:
            one.get(CATCH_UP_SECONDS)
        scheduler = self.roles["scheduler"]
        scheduler.wait_until_up()
        scheduler.stop()
        scheduler.start("--until-idle")  # ends the poll under way, and makes one more
        until(
            lambda: self.is_sound() and scheduler.status == 0, "the crawl to end", CATCH_UP_SECONDS
        )
        scheduler.kill()
        self.catch_up()

    def catch_up(self) -> None:
        agents = self.generation.subscriptions(self.pipeline.settings.kafka)
        for agent in (agents.enrich, *agents.windows.values(), agents.health):
            until(partial(self._is_through, agent), f"{agent.group} to catch up", CATCH_UP_SECONDS)

    def lag(self, agent: Subscription) -> int:
        admin = self.pipeline.admin
        ends = self.pipeline.retry(partial(admin.ends, agent.topic))
        committed = self.pipeline.retry(partial(admin.committed, agent))
        return sum(max(0, end - committed[partition]) for partition, end in ends.items())

    def is_sound(self) -> bool:
        for role in self.roles.values():
            if status := role.status:
                raise ChildProcessError(f"{role.name} ended with {status}: {role.said[-3000:]}")
        return True

    def close(self) -> None:
        self._importer.terminate()
        for role in self.roles.values():
            role.kill()

    def _is_through(self, agent: Subscription) -> bool:
        return self.is_sound() and not self.lag(agent)

    def _import(self, number: int) -> None:
        rows = (post.row() for post in self.corpus.files[number])
        path = self.pipeline.project.folder / "rows.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        kafka = self.pipeline.settings.kafka
        import_file(kafka, kafka.partitions, ImportFile(path, "files"), on_page=lambda: None)


@contextmanager
def staged(
    folder: Path, corpus: Corpus, worker_module: str = "moodtide", venue: Venue = LOOPBACK
) -> Iterator[Stage]:
    """Two workers, two nodes and the scheduler, all up, in a project of their own."""
    folder.mkdir(parents=True)
    with ExitStack() as stack:
        site = stack.enter_context(serving(corpus.timelines, venue.address))
        sources = (_SOURCE.format(uid=n, url=site.url) for n, _ in enumerate(corpus.timelines, 1))
        settings = venue.settings + WATCHES + "".join(sources)
        (folder / "moodtide.toml").write_text(settings, encoding="utf-8")
        pipeline = stack.enter_context(
            Pipeline.open(ProjectFolder(folder, load_settings(folder, {})))
        )
        stage = Stage(pipeline, corpus, site, worker_module, venue)
        stack.callback(stage.close)
        cast = [role for role in stage.roles.values() if role.name != EXTRA_WORKER]
        for role in cast:
            role.start()
        for role in cast:
            role.wait_until_up()
        yield stage

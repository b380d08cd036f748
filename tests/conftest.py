import gc
import json
import os
import signal
from pathlib import Path

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from benchmarks.snapshot import snapshot
from moodtide.cli import main
from moodtide.project import ProjectFolder
from moodtide.runtime.local.home import locked
from moodtide.runtime.local.services import connected
from streams.emotion.scoring.loading import load_scorer
from streams.store.clickhouse import ClickHouse
from tests.support.bench import Stored
from tests.support.commands import Moodtide
from tests.support.names import OWN_PREFIX, unique_name
from tests.support.takeaway import store_project

KEPT_VARIABLES = ("MOODTIDE_TEST_DATA", "MOODTIDE_LOCAL_MAVEN_MIRROR")
# These tests start processes and wait for them. Run first, their waits overlap with the rest.
SLOWEST_FIRST = (
    "tests/system/test_faults.py",
    "tests/moodtide/actions/test_replay.py",
    "tests/system/",
    "tests/moodtide/actions/",
    "tests/moodtide/runtime/",
    "tests/moodtide/web/",
    "tests/deploy/",
    "tests/upgrade/",
    "tests/streams/",
)


def pytest_configure():
    """A developer's own settings must not steer tests to real servers."""
    for variable in list(os.environ):
        if variable.startswith("MOODTIDE_") and variable not in KEPT_VARIABLES:
            del os.environ[variable]
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the command line sets it
    gc.set_threshold(100_000)  # as a worker sets it
    # A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [not item.nodeid.startswith(path) for path in SLOWEST_FIRST])
    gc.freeze()  # or each full collection would go through every module and test again


@pytest.fixture(scope="session")
def data():
    """The folder of real posts, labels and recorded responses, which the repository lacks."""
    folder = os.environ.get("MOODTIDE_TEST_DATA")
    if not folder:
        pytest.skip("set MOODTIDE_TEST_DATA to the folder of real data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def services_project(tmp_path_factory, worker_id):
    """The project whose local services all test processes share, as a user's commands do.

    Each service starts when it is first asked for, and stops after its last user.
    """
    own = tmp_path_factory.getbasetemp()
    folder = (own if worker_id == "master" else own.parent) / "services"
    folder.mkdir(exist_ok=True)
    return ProjectFolder.open(folder)


@pytest.fixture(scope="session")
def shared_kafka(services_project):
    with connected(services_project, kafka=True) as settings:
        yield settings.kafka


@pytest.fixture(scope="session")
def running_clickhouse(services_project):
    with connected(services_project, clickhouse=True) as settings:
        yield settings.clickhouse


@pytest.fixture(scope="module")
def shared_clickhouse(running_clickhouse):
    """Drops a module's databases after it, since even an idle table costs the engine time."""
    yield running_clickhouse
    system = ClickHouse(running_clickhouse).database("system")
    for (name,) in system.rows(
        f"SELECT name FROM databases WHERE startsWith(name, '{OWN_PREFIX}')"
    ):
        system.run(f"DROP DATABASE {name} SYNC")


@pytest.fixture(scope="session")
def stored_project(services_project, running_clickhouse):
    """One project for all the tests that only read. The first process to ask stores it."""
    mark = services_project.folder / "stored_project"
    with mark.open("ab") as lock, locked(lock):
        clickhouse = replace(
            running_clickhouse, database=mark.read_text() or f"all_{unique_name()}"
        )
        if not mark.read_text():
            store_project(clickhouse)
            mark.write_text(clickhouse.database)
    return Stored(clickhouse)


@pytest.fixture
def kafka(shared_kafka):
    """A real broker, and a topic prefix that no other test uses."""
    return replace(shared_kafka, prefix=unique_name())


@pytest.fixture
def clickhouse(shared_clickhouse):
    """The real engine, and the name of a database that does not exist yet."""
    return replace(shared_clickhouse, database=unique_name())


@pytest.fixture
def cluster_env(kafka, clickhouse):
    """The variables that point a `moodtide` subprocess to this test's `kafka` and `clickhouse`."""
    return {
        "MOODTIDE_KAFKA_SERVERS": kafka.servers,
        "MOODTIDE_KAFKA_SECURITY_PROTOCOL": kafka.security_protocol,
        "MOODTIDE_KAFKA_USERNAME": kafka.username,
        "MOODTIDE_KAFKA_PASSWORD": kafka.password.reveal(),
        "MOODTIDE_KAFKA_PREFIX": kafka.prefix,
        "MOODTIDE_CLICKHOUSE_URL": clickhouse.url,
        "MOODTIDE_CLICKHOUSE_USERNAME": clickhouse.username,
        "MOODTIDE_CLICKHOUSE_PASSWORD": clickhouse.password.reveal(),
        "MOODTIDE_CLICKHOUSE_DATABASE": clickhouse.database,
    }


class Cluster(Moodtide):
    """A project of its own on the tests' Kafka and ClickHouse."""

    def __init__(self, folder, env, kafka, clickhouse):
        name = unique_name()
        names = {"MOODTIDE_KAFKA_PREFIX": name, "MOODTIDE_CLICKHOUSE_DATABASE": name}
        super().__init__(folder / name, env | names)
        self.folder.mkdir()
        self.kafka = replace(kafka, prefix=name)
        self.clickhouse = replace(clickhouse, database=name)
        self.processes = []

    def start(self, *args, **options):
        self.processes.append(super().start(*args, **options))
        return self.processes[-1]

    def snapshot(self):
        return snapshot(self.clickhouse)

    def close(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            process.wait()


@pytest.fixture
def new_cluster(tmp_path, cluster_env, kafka, clickhouse, monkeypatch):
    # On a busy machine a worker is slow to start, and a command run inline must not give it up.
    monkeypatch.setattr("moodtide.runtime.waiting.NO_WORKER_SECONDS", 120)
    made = []

    def make(settings=""):
        made.append(Cluster(tmp_path, cluster_env, kafka, clickhouse))
        made[-1].configure(settings)
        return made[-1]

    yield make
    for cluster in made:
        cluster.close()


@pytest.fixture(scope="session")
def builtin():
    return load_scorer("builtin", Path())


@pytest.fixture
def moodtide(tmp_path, monkeypatch):
    """Runs a command in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(main, [*map(str, words)], catch_exceptions=False)


@pytest.fixture
def labelled(tmp_path):
    """Writes (text, label) pairs as JSON Lines."""

    def write(name, rows):
        lines = (json.dumps({"text": text, "label": label}) + "\n" for text, label in rows)
        (tmp_path / name).write_text("".join(lines))
        return tmp_path / name

    return write


@pytest.fixture
def save(tmp_path):
    def write(content, name="舆情 posts.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def scorer(builtin):
    return builtin

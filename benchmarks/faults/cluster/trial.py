"""A whole run on the cluster. The harness's own host has ClickHouse, the site and the imports."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.faults.cluster.brokers import PORT, Broker
from benchmarks.faults.cluster.leaders import unsafe_topics
from benchmarks.faults.cluster.network import HUB, Network
from benchmarks.faults.cluster.relay import relayed
from benchmarks.faults.cluster.striking import Striker
from benchmarks.faults.corpus import Corpus
from benchmarks.faults.plan import BROKERS, NODES, WORKERS, Fault
from benchmarks.faults.stage import Venue, staged
from benchmarks.faults.striking import carry_out
from benchmarks.faults.trial import Outcome, outcome_of
from moodtide.project import ProjectFolder
from moodtide.runtime.local.home import write_private
from moodtide.runtime.local.services import connected
from schemas.settings.project import Settings

_SETTINGS = """
[kafka]
servers = "{servers}"

[clickhouse]
url = "http://{address}:{port}"
username = "{username}"
password_file = "../servers/password"
"""


def run_cluster_trial(folder: Path, corpus: Corpus, plan: Sequence[Fault]) -> tuple[Outcome, int]:
    """Also returns how many faults made another broker take over."""
    network = Network([*BROKERS, *WORKERS, *NODES, "scheduler"])
    brokers = [Broker(folder / "servers" / name, name, network) for name in BROKERS]
    with (
        _serving(folder / "servers", network, brokers) as venue,
        staged(folder / "disturbed", corpus, venue=venue) as stage,
    ):
        unsafe = unsafe_topics(brokers[0], stage.pipeline.settings.kafka.prefix)
        striker = Striker(stage, network, brokers)
        carry_out(stage, plan, striker.strike)
        stage.finish()
        outcome = outcome_of(stage, corpus, set())
    return replace(outcome, problems=unsafe + outcome.problems), striker.handovers


@contextmanager
def _serving(folder: Path, network: Network, brokers: Sequence[Broker]) -> Iterator[Venue]:
    address = network.addresses[HUB]
    with ExitStack() as stack:
        for broker in brokers:
            stack.callback(broker.kill)
            broker.start()
        local = connected(ProjectFolder(folder, Settings()), clickhouse=True)
        clickhouse = stack.enter_context(local).clickhouse
        port = urlsplit(clickhouse.url).port
        assert port
        stack.enter_context(relayed(address, port))
        write_private(folder / "password", clickhouse.password.reveal())
        for broker in brokers:
            broker.wait_until_up()
        settings = _SETTINGS.format(
            servers=",".join(f"{broker.address}:{PORT}" for broker in brokers),
            address=address,
            port=port,
            username=clickhouse.username,
        )
        yield Venue(address, settings, network.launcher)

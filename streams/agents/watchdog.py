"""Notices an agent that Faust has stopped feeding, whatever the cause."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import cycle
from threading import Event

from schemas.retry import retry_until_available
from streams.agents.base import Agent, Lagging

LOOK_SECONDS = 6
# Counted in looks, so that an outage or a freeze is one. They outlast the slowest rebalance.
LOOKS_TO_STALL = 10


class StalledError(Exception):
    pass


def watch_for_stalls(agents: Sequence[Agent], lagging: Lagging, stop: Event) -> None:
    """Blocks until `stop` is set. It is also how an idle worker comes to say that Kafka is away.

    A question to Kafka takes three requests, so agents under no suspicion take turns.
    """
    pulses = {agent: agent.pulse for agent in agents}
    looks = Counter[Agent]()
    turns = cycle(agents)
    while not stop.wait(LOOK_SECONDS):
        in_turn = next(turns)
        for agent in agents:
            pulse, pulses[agent] = pulses[agent], agent.pulse
            if agent.computing or agent.pulse != pulse:
                looks[agent] = 0
                continue
            if not looks[agent] and agent is not in_turn:
                continue
            behind = retry_until_available(partial(lagging, agent.subscription), stop).partitions
            own = agent.app.partitions
            looks[agent] = looks[agent] + 1 if own is None or own & behind else 0
            if looks[agent] >= LOOKS_TO_STALL:
                raise StalledError(f"{agent.subscription.group} gets nowhere, though Kafka answers")

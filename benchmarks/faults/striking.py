"""Carries out a plan. Faults overlap, except those in one lane."""

import logging
import signal
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from random import Random

from benchmarks.faults.bad_pages import Letter, inject
from benchmarks.faults.plan import EXTRA_WORKER, Fault
from benchmarks.faults.processes import Role, Server, frozen
from benchmarks.faults.stage import Stage

# Or a slow machine would take most documents in after the last fault.
ROUND, SLACK_DOCUMENTS, SLACK_FAULTS = 5, 5000, 15
QUOTA_BYTES = 1000  # small files still fit, so a write fails part of the way through

log = logging.getLogger(__name__)


def strike_all(stage: Stage, plan: Sequence[Fault]) -> set[Letter]:
    """Returns the dead letters that must follow."""
    letters: set[Letter] = set()

    def strike(fault: Fault, random: Random) -> None:
        if fault.kind == "inject":
            letters.update(inject(stage.pipeline, fault.target, random))
        elif fault.target in stage.servers:
            _strike_server(stage.servers[fault.target], fault)
        else:
            _strike_role(stage.roles[fault.target], fault)

    carry_out(stage, plan, strike)
    return letters


def carry_out(stage: Stage, plan: Sequence[Fault], strike: Callable[[Fault, Random], None]) -> None:
    """New data comes before each fault."""
    lasting: dict[str, Future[None]] = {}
    with ThreadPoolExecutor(16) as pool:
        for number, fault in enumerate(plan, 1):
            if earlier := lasting.get(fault.lane):
                earlier.result()
            if number % ROUND == 0:
                stage.keep_up(
                    min(SLACK_DOCUMENTS, len(stage.corpus.ids) * SLACK_FAULTS // len(plan))
                )
            stage.release(number / (len(plan) + 1))
            time.sleep(fault.lead)
            stage.is_sound()
            for over in filter(Future.done, lasting.values()):
                over.result()
            log.info("%d: %s %s, %s s", number, fault.kind, fault.target, fault.seconds)
            lasting[fault.lane] = pool.submit(strike, fault, Random(f"{number} {fault}"))
        for last in lasting.values():
            last.result()


def _strike_role(role: Role, fault: Fault) -> None:
    if role.name == EXTRA_WORKER:
        role.start()
        role.wait_until_up()
        time.sleep(fault.seconds)
        role.stop()
    elif "freeze" in fault.kind:
        with frozen(role.pid):
            time.sleep(fault.seconds)
    else:
        (role.kill if fault.kind == "kill" else role.stop)()
        time.sleep(fault.seconds)
        role.start()
        role.wait_until_up()


def _strike_server(server: Server, fault: Fault) -> None:
    if fault.kind == "fill":
        server.fill(fault.seconds, QUOTA_BYTES)
    elif "freeze" in fault.kind:
        with frozen(server.pid):
            time.sleep(fault.seconds)
    else:
        with server.away(signal.SIGKILL if fault.kind == "kill" else signal.SIGTERM):
            time.sleep(fault.seconds)

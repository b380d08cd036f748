"""How a try in the sandbox failed."""

import re
import signal
import traceback
from dataclasses import dataclass

from producers.sources.sandbox.deadline import HANG_SIGNALS

FAULTS = CRASH, HANG = "crash", "hang"
# An operator sends these too, and a long freeze ends in the last.
_DOUBTFUL_SIGNALS = (signal.SIGKILL, signal.SIGHUP, signal.SIGALRM)
_QUOTATION = re.compile(r"""(['"]).*\1""")
_LONGEST_SUMMARY = 200
_MOST_FRAMES = 30


@dataclass(frozen=True)
class Fault:
    reason: str  # CRASH or HANG
    summary: str  # one line
    traceback: str
    doubtful: bool = False  # whether it may have come from outside
    fatal: bool = False  # whether it ended the process

    @property
    def detail(self) -> str:
        return f"{self.summary}\n{self.traceback}".strip()


def raised(error: BaseException) -> Fault:
    """Leaves out what the message quotes, which may be a post that is later to be erased."""
    message = _QUOTATION.sub("…", " ".join(str(error).split())).encode(errors="replace").decode()
    summary = f"{type(error).__name__}: {message}".removesuffix(": ")[:_LONGEST_SUMMARY]
    frames = "".join(traceback.format_tb(error.__traceback__, -_MOST_FRAMES))
    return Fault(CRASH, summary, f"Traceback (most recent call last):\n{frames}{summary}")


def died(status: int, dump: str) -> Fault:
    """`dump` is what `faulthandler` wrote, which has the main thread last."""
    last_thread = dump.rpartition("(most recent call first):\n")[2].partition("\n\n")[0]
    lines = last_thread.splitlines()[:_MOST_FRAMES]
    frames = "\n".join(["Traceback (most recent call last):", *reversed(lines)]) if lines else ""
    doubtful = -status in _DOUBTFUL_SIGNALS
    if -status in HANG_SIGNALS:
        return Fault(HANG, "reading it did not end in the time allowed", frames, doubtful, True)
    ending = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
    return Fault(CRASH, f"the process that read it {ending}", frames, doubtful, True)

"""What the sandbox's tests run in it. It imports little, since every try starts a process."""

import os
import sys
from pathlib import Path

MODULES = {name: __import__(name) for name in ("ctypes", "re", "subprocess", "time")}


def make():
    return evaluate


def evaluate(code, allow):
    return eval(code, MODULES | {"os": os, "sys": sys, "allow": allow, "signal_self": signal_self})


def signal_self(folder, number, times):
    """Does so in its first tries only, which it counts in `folder`."""
    if (tries := len(list(Path(folder).iterdir()))) < times:
        Path(folder, str(tries)).touch()
        os.kill(os.getpid(), number)
    return tries

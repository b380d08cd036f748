"""The sandbox's process. It answers one call at a time, until its parent hangs up."""

import gc
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

from producers.sources.sandbox.deadline import Deadline
from producers.sources.sandbox.faults import raised


def serve(calls: int, dumps: int) -> None:
    """Takes two file descriptors."""
    for number in signal.SIGINT, signal.SIGTERM:  # the parent chooses when it stops
        signal.signal(number, signal.SIG_IGN)
    deadline = Deadline(dumps)
    with Connection(calls) as parent, suppress(EOFError, ConnectionError):
        function = parent.recv()()
        gc.freeze()  # or each full collection would go through every module again
        parent.send(None)
        while True:
            argument = parent.recv()
            try:
                with deadline.watching() as allow:
                    answer = function(argument, allow)
            except BaseException as error:  # a panic in Rust is no `Exception`
                answer = raised(error)
            parent.send(answer)


if __name__ == "__main__":
    serve(*map(int, sys.argv[1:]))

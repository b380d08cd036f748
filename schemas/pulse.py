"""The sign of life that every role gives, and that /healthz reports."""

import time
from dataclasses import dataclass


@dataclass
class Pulse:
    """A role's main loop beats it at every turn, with work or without."""

    beaten_at: float | None = None  # on the monotonic clock; None until the loop starts

    def beat(self) -> None:
        self.beaten_at = time.monotonic()


PULSE = Pulse()

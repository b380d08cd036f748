"""Runs blocking queries off the event loop: a few at a time, and a bounded number waiting."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from schemas.errors import ServiceError

T = TypeVar("T")

CONCURRENT_QUERIES = 4
MOST_IN_HAND = 64
PATIENCE_SECONDS = 120


class Lane:
    def __init__(self, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, "query")
        self.in_hand = 0  # running or waiting

    async def run(self, work: Callable[[], T]) -> T:
        """Work that has not begun is dropped if its request is."""
        if self.in_hand >= MOST_IN_HAND:
            raise ServiceError(f"{MOST_IN_HAND} requests are waiting already. Ask again soon.")
        self.in_hand += 1
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                return await asyncio.wrap_future(self._pool.submit(work))
        except TimeoutError:
            raise ServiceError(
                f"No answer came in {PATIENCE_SECONDS} s. Narrow the range, or ask again later."
            ) from None
        finally:
            self.in_hand -= 1

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

"""Makes glibc hold on to less of the memory that a worker has freed."""

import ctypes
import platform
import time
from threading import Thread

TRIM_SECONDS = 5
_M_ARENA_MAX = -8  # from glibc's malloc.h


def keep_heap_small() -> None:
    """It would give each thread a heap, and keep each as large as the most that it ever held."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_ARENA_MAX, 1)
        Thread(target=_keep_trimming, args=(libc,), daemon=True).start()


def _keep_trimming(libc: ctypes.CDLL) -> None:
    while True:
        time.sleep(TRIM_SECONDS)
        libc.malloc_trim(0)

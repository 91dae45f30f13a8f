"""Settings of the allocator and the collector, for work that makes and drops large arrays."""

import atexit
import ctypes
import gc
import platform
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_MMAP_MAX = -1, -3, -4


def keep_freed_memory(huge_blocks: bool = False) -> None:
    """Stop glibc from returning freed blocks, whose pages would be faulted in again on reuse.

    Blocks over 32 MB are kept only with `huge_blocks`, since that raises the peak memory.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)
        if huge_blocks:
            libc.mallopt(_M_MMAP_MAX, 0)


def collect_seldom() -> None:
    """Importing torch makes a million lasting objects, which the collector need not keep visiting.

    It is for a process of earmark's own, and never for a caller of the API.
    """
    gc.set_threshold(200_000)
    atexit.register(_skip_last_collection)


def _skip_last_collection() -> None:
    if "triton" not in sys.modules:  # It would report each of its objects as a leak.
        gc.freeze()


def return_freed_memory() -> None:
    """Have glibc give back the holes that large arrays leave between lasting objects."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)

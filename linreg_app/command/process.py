"""Tuning for a process that fits one file and exits."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_M_TOP_PAD, _M_MMAP_THRESHOLD = -2, -3  # from glibc's malloc.h


@contextmanager
def importing() -> Iterator[None]:
    """What is imported stays to the end, so no collection need walk it, the one at exit too."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def reuse_freed_memory() -> None:
    """Otherwise the parser's buffers go back to the system after each piece of the file."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_TOP_PAD, 64 * 2**20)
        mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)

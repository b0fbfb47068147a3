"""Makes a process cheaper to fork."""

import ctypes
from contextlib import suppress
from pathlib import Path

# From linux/mman.h. Before Linux 6.1 it is refused, which costs only time.
_MADV_COLLAPSE = 25


def use_huge_pages() -> None:
    """A fork and its exit then handle one entry for each 2 MB of the heap, in place of 512."""
    advise = ctypes.CDLL(None).madvise
    with suppress(OSError):
        for line in Path("/proc/self/maps").read_text().splitlines():
            span, rights, _offset, _device, inode, *_name = line.split()
            if (rights, inode) == ("rw-p", "0"):
                start, end = (int(address, 16) for address in span.split("-"))
                advise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), _MADV_COLLAPSE)

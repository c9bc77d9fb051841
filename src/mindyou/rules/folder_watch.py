"""Knowing that no file in a large folder has changed, without looking at each.

Linux queues its notice as the write happens, so an edit still shows at the very next event. The watching libraries
deliver notices through a thread, some time later, which would not.
"""

import ctypes
import os
import sys
import threading
from collections.abc import Callable
from typing import NamedTuple

# IN_MODIFY, IN_ATTRIB, IN_CLOSE_WRITE, both halves of a move, IN_CREATE, IN_DELETE, IN_DELETE_SELF and IN_MOVE_SELF.
_CHANGES = 0xFCE
# Elsewhere, another machine may write unnoticed.
_LOCAL = ("ext4", "xfs", "f2fs", "zfs", "tmpfs", "overlay")


class _Known(NamedTuple):
    key: object
    notices: int | None
    value: int


_known: dict[str, _Known] = {}
_lock = threading.Lock()


def while_unchanged(path: str, listing: object, look: Callable[[], int]) -> int:
    """What `look` gave before if nothing can have changed since, or else what it gives now."""
    # A forked process must leave the notices to its parent.
    key = (os.getpid(), listing)
    with _lock:
        known = _known.pop(path, None)
        if known and known.key == key and known.notices is None:
            known = known._replace(value=look())
        elif not (known and known.key == key and _is_quiet(known.notices)):
            if known and known.notices is not None:
                os.close(known.notices)
            known = _looked_at(path, key, look)
        _known[path] = known
        return known.value


def _looked_at(path: str, key: object, look: Callable[[], int]) -> _Known:
    notices = _watch(path)
    try:
        if notices is not None and not _tells_of_every_change(path):
            os.close(notices)
            notices = None
        return _Known(key, notices, look())
    except BaseException:
        if notices is not None:
            os.close(notices)
        raise


def _watch(path: str) -> int | None:
    if sys.platform != "linux":
        return None
    libc = ctypes.CDLL(None)
    notices: int = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
    if notices >= 0 and libc.inotify_add_watch(notices, os.fsencode(path), _CHANGES) < 0:
        os.close(notices)
        return None
    return notices if notices >= 0 else None


def _tells_of_every_change(path: str) -> bool:
    """A file that has another name, by either kind of link, can be edited under that one."""
    try:
        device = os.stat(path).st_dev
        with open("/proc/self/mountinfo", errors="replace") as mounts:
            ours = [line for line in mounts if line.split()[2] == f"{os.major(device)}:{os.minor(device)}"]
        with os.scandir(path) as entries:
            linked = any(each.is_symlink() or (each.is_file() and each.stat().st_nlink > 1) for each in entries)
    except OSError:
        return False
    return not linked and any(line.partition(" - ")[2].split()[0] in _LOCAL for line in ours)


def _is_quiet(notices: int | None) -> bool:
    try:
        return notices is not None and not os.read(notices, 4096)
    except BlockingIOError:
        return True

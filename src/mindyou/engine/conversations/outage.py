"""What hooks do when the store fails: they give up on it quickly, and then skip it for a while."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from mindyou.engine.runtime import Runtime
from mindyou.model.errors import StoreMissingError, StoreUnavailableError
from mindyou.store.database import time_limit

_WAIT_SECONDS = 2
_SKIP_SECONDS = 30
_PRIME = 2**32 - 5


@contextmanager
def deadline(runtime: Runtime) -> Iterator[None]:
    """Give up on the store after two seconds of waiting in this block. If it fails, hooks skip it for a while."""
    try:
        with time_limit(_WAIT_SECONDS):
            yield
    except StoreUnavailableError:
        _mark_failure(runtime)
        raise


def has_just_failed(runtime: Runtime) -> bool:
    """Whether the store failed within the last half minute, so that a hook should not try it."""
    try:
        return abs(time.time() - os.stat(_failure_mark(runtime)).st_mtime) < _SKIP_SECONDS
    except OSError:
        return False


def note_failure(runtime: Runtime, error: Exception) -> None:
    """Log a failure that is not going to be raised. If it is the store's, hooks skip the store for a while."""
    from mindyou.engine import faults

    faults.record(runtime.home, "capture", error)
    if isinstance(error, StoreUnavailableError) and not isinstance(error, StoreMissingError):
        _mark_failure(runtime)


def kept_folder(runtime: Runtime) -> str:
    return os.path.join(runtime.home, "kept")


def has_kept_requests(runtime: Runtime) -> bool:
    """Whether any request may be waiting in a file. This is one system call."""
    try:
        return bool(os.listdir(kept_folder(runtime)))
    except OSError:
        return False


def store_name(runtime: Runtime) -> str:
    """Tell this store from others that share the home folder. A new password does not change the name."""
    address = os.fsencode((runtime.database_url or "").rpartition("@")[2])
    return f"{int.from_bytes(address) % _PRIME:08x}"


def _failure_mark(runtime: Runtime) -> str:
    return os.path.join(runtime.home, f"store-{store_name(runtime)}.failed")


def _mark_failure(runtime: Runtime) -> None:
    """The mark is an empty file, so that it can be made on a full disk."""
    with suppress(OSError):
        os.makedirs(runtime.home, mode=0o700, exist_ok=True)
        os.close(os.open(_failure_mark(runtime), os.O_WRONLY | os.O_CREAT, 0o600))
        os.utime(_failure_mark(runtime))

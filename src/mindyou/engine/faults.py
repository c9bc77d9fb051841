"""Faults that could not be shown to anyone when they happened. They go to a file, since the store may be the cause."""

import contextlib
import json
import logging
import os
import time
from datetime import UTC, datetime
from typing import NamedTuple

from mindyou.language.secrets import mask
from mindyou.model.errors import MindyouError, StoreMissingError
from mindyou.model.text import clean, shorten

_LARGEST_BYTES = 256 * 1024

_QUIET_SECONDS = 60.0

log = logging.getLogger("mindyou")


class Fault(NamedTuple):
    at: datetime
    during: str
    cause: str


def log_path(home: str) -> str:
    return os.path.join(home, "faults.log")


def record(home: str, during: str, error: BaseException) -> None:
    """Append the error to `faults.log`, with secrets masked. A failure to write is ignored."""
    line = json.dumps({"at": datetime.now(UTC).isoformat(), "during": during, "cause": cause_of(error)})
    with contextlib.suppress(OSError):
        if not isinstance(error, StoreMissingError):
            os.makedirs(home, mode=0o700, exist_ok=True)
        path = log_path(home)
        if os.path.exists(path) and os.path.getsize(path) > _LARGEST_BYTES:
            os.replace(path, f"{path}.old")
        with open(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "w", encoding="ascii") as file:
            file.write(line + "\n")


def cause_of(error: BaseException) -> str:
    """One masked, shortened description of the error. For a bug, it names the type and the line that raised it."""
    cause = str(error)
    if not isinstance(error, MindyouError):
        import traceback  # A hook that fires something loads this module, and seldom needs that one.

        frames = traceback.extract_tb(error.__traceback__)[-1:]
        place = "".join(f" ({os.path.basename(frame.filename)}:{frame.lineno})" for frame in frames)
        cause = f"{type(error).__name__}: {cause}{place}"
    return shorten(mask(clean(cause)), 500)


def since(home: str, start: datetime) -> list[Fault]:
    """The faults logged at or after `start`, oldest first."""
    faults = []
    with contextlib.suppress(OSError), open(log_path(home), encoding="ascii", errors="replace") as file:
        for line in file:
            with contextlib.suppress(ValueError, KeyError, TypeError):
                entry = json.loads(line)
                faults.append(Fault(datetime.fromisoformat(entry["at"]), entry["during"], entry["cause"]))
    return [fault for fault in faults if fault.at >= start]


class FaultLog:
    """Records a long-running process's faults, each kind at most once a minute."""

    def __init__(self, home: str) -> None:
        self._home = home
        self._quiet_until: dict[tuple[str, str], float] = {}

    def record(self, during: str, error: Exception) -> None:
        # Only the kind is logged: an error's own words could quote a reminder.
        kind = error.code if isinstance(error, MindyouError) else type(error).__name__
        if time.monotonic() < self._quiet_until.get((during, kind), 0.0):
            return
        self._quiet_until[during, kind] = time.monotonic() + _QUIET_SECONDS
        record(self._home, during, error)
        log.error("%s: %s (see %s)", during, kind, log_path(self._home), extra={"during": during, "fault": kind})

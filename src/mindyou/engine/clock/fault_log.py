"""Recording the faults of a process that goes on, without repeating a lasting one every second."""

import logging
import time

from mindyou.engine import faults
from mindyou.model.errors import MindyouError

_QUIET_SECONDS = 60.0

log = logging.getLogger("mindyou")


class FaultLog:
    def __init__(self, home: str) -> None:
        self._home = home
        self._quiet_until: dict[tuple[str, str], float] = {}

    def record(self, during: str, error: Exception) -> None:
        # Only the kind is logged: an error's own words could quote a reminder.
        kind = error.code if isinstance(error, MindyouError) else type(error).__name__
        if time.monotonic() < self._quiet_until.get((during, kind), 0.0):
            return
        self._quiet_until[during, kind] = time.monotonic() + _QUIET_SECONDS
        faults.record(self._home, during, error)
        log.error("%s: %s (see %s)", during, kind, faults.log_path(self._home), extra={"during": during, "fault": kind})

"""Calling the system's service manager."""

import shlex
import subprocess

from mindyou.model.errors import MindyouError
from mindyou.model.text import one_line, shorten

_TIMEOUT_SECONDS = 60


def run(*command: str) -> None:
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=_TIMEOUT_SECONDS
        )
        cause = done.returncode and (shorten(one_line(done.stderr), 300) or f"exit {done.returncode}")
    except (OSError, subprocess.TimeoutExpired) as error:
        cause = str(error)
    if cause:
        raise MindyouError("not_allowed", "service.refused", command=shlex.join(command), cause=cause)

"""A launchd agent."""

import contextlib
import os
import plistlib
import time
from collections.abc import Mapping, Sequence

from mindyou import files
from mindyou.engine.service.programs import run
from mindyou.model.errors import MindyouError

PROGRAM = "launchctl"
_LABEL = "mindyou.worker"
_UNLOADING_SECONDS = 25


def path() -> str:
    return os.path.expanduser(f"~/Library/LaunchAgents/{_LABEL}.plist")


def install(command: Sequence[str], environment: Mapping[str, str]) -> None:
    agent = {
        "Label": _LABEL,
        "ProgramArguments": list(command),
        "EnvironmentVariables": dict(environment),
        "RunAtLoad": True,
        "KeepAlive": True,
    }
    files.write_text(path(), plistlib.dumps(agent).decode())
    stop()
    run(PROGRAM, "enable", _target())
    run(PROGRAM, "bootstrap", _domain(), path())


def stop() -> None:
    if not _is_loaded():
        return
    # It may report an error, or return, while the worker is still ending; what counts is that the agent goes.
    with contextlib.suppress(MindyouError):
        run(PROGRAM, "bootout", _target())
    deadline = time.monotonic() + _UNLOADING_SECONDS
    while _is_loaded():
        if time.monotonic() > deadline:
            run(PROGRAM, "bootout", _target())
            return
        time.sleep(0.2)


def _is_loaded() -> bool:
    try:
        run(PROGRAM, "print", _target())
    except MindyouError:
        return False
    return True


def _domain() -> str:
    return f"gui/{os.getuid()}"


def _target() -> str:
    return f"{_domain()}/{_LABEL}"

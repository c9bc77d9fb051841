"""A systemd user unit."""

import os
from collections.abc import Mapping, Sequence

from mindyou import files
from mindyou.engine.service.programs import run

PROGRAM = "systemctl"
_UNIT = "mindyou.service"


def path() -> str:
    folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return os.path.join(folder, "systemd", "user", _UNIT)


def install(command: Sequence[str], environment: Mapping[str, str]) -> None:
    files.write_text(path(), _unit(command, environment))
    run(PROGRAM, "--user", "daemon-reload")
    run(PROGRAM, "--user", "enable", _UNIT)
    # Not `start`, which would leave a running worker with its old settings.
    run(PROGRAM, "--user", "restart", _UNIT)


def stop() -> None:
    run(PROGRAM, "--user", "disable", "--now", _UNIT)


def _unit(command: Sequence[str], environment: Mapping[str, str]) -> str:
    lines = [
        "[Unit]",
        "Description=mindyou worker",
        "StartLimitIntervalSec=0",
        "",
        "[Service]",
        f"ExecStart={' '.join(map(_quoted, command))}",
        *(f"Environment={_quoted(f'{name}={value}')}" for name, value in environment.items()),
        "Restart=always",
        "RestartSec=5",
        # What it prints is the reminders' text, which does not belong in the journal. Faults go to stderr.
        "StandardOutput=null",
        "StandardError=journal",
        "",
        "[Install]",
        "WantedBy=default.target",
    ]
    return "\n".join(lines) + "\n"


def _quoted(word: str) -> str:
    escapes = {"\\": "\\\\", '"': '\\"', "%": "%%", "\n": "\\n", "\r": "\\r"}
    return '"' + word.translate(str.maketrans(escapes)) + '"'

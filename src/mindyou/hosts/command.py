"""How a host starts mindyou. Paths are absolute, because a host's PATH is seldom the user's."""

import re
import shlex
import sys
from pathlib import Path


def program() -> list[str]:
    python = Path(sys.executable)
    script = python.with_name("mindyou.exe" if sys.platform == "win32" else "mindyou")
    # Without -P, a module in the user's project could stand in for one of ours.
    return [script.as_posix()] if script.is_file() else [python.as_posix(), "-P", "-m", "mindyou"]


def line(*arguments: str) -> str:
    """For a POSIX shell."""
    return shlex.join([*program(), *arguments])


def server_entry(host_name: str) -> dict[str, object]:
    command, *arguments = program()
    return {"command": command, "args": [*arguments, "mcp", "--host", host_name]}


def is_hook(command: object, host_name: str) -> bool:
    """Wherever mindyou was when it wrote the command."""
    pattern = rf"""\bmindyou(\.exe)?['"]? hook {re.escape(host_name)}( --wait)?$"""
    return isinstance(command, str) and re.search(pattern, command) is not None

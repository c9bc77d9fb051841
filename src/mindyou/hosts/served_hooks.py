"""Hooks that the MCP server answers, in place of a command: their entries, and whether a host is new enough for them.

A host's version is read from its files, or is what it last told the server. Its program is never run to ask.
"""

import contextlib
import json
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from mindyou import files
from mindyou.catalogue import phrase
from mindyou.engine.runtime import home_folder
from mindyou.model.errors import MindyouError
from mindyou.model.finding import Finding

TOOL = "hook_event"
EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure")

_FIELDS = ("hook_event_name", "session_id", "cwd", "tool_name", "tool_input")
_TIMEOUT_SECONDS = 10
_VERSION = re.compile(r"(\d{1,9})\.(\d{1,9})\.(\d{1,9})")


class Requirement(NamedTuple):
    """How to find a host's version, and the first version that was seen to run these hooks."""

    host: str
    program: str
    npm_package: str
    version: str


def handler(more_fields: Iterable[str]) -> dict[str, object]:
    """Return a hook that sends the server the usual fields of a tool event's payload, and these."""
    fields = {name: f"${{{name}}}" for name in (*_FIELDS, *more_fields)}
    return {"type": "mcp_tool", "server": "mindyou", "tool": TOOL, "input": fields, "timeout": _TIMEOUT_SECONDS}


def is_ours(entry: dict[str, object]) -> bool:
    return (entry.get("type"), entry.get("server"), entry.get("tool")) == ("mcp_tool", "mindyou", TOOL)


def is_met(requirement: Requirement) -> bool:
    """Whether the host is known to be new enough."""
    return _numbers(_version(requirement)) >= _numbers(requirement.version)


def route_finding(requirement: Requirement, is_served: bool) -> Finding:
    """Say how tool events reach mindyou, and whether installing again would change that."""
    values = {"host": requirement.host, "version": requirement.version}
    if is_served and _version(requirement) and not is_met(requirement):
        return Finding(requirement.host, "problem", phrase("hosts.route_too_new", **values))
    key = (
        "hosts.route_server"
        if is_served
        else "hosts.route_could_serve"
        if is_met(requirement)
        else "hosts.route_command"
    )
    return Finding(requirement.host, "ok", phrase(key, **values))


def note_version(host_name: str, version: str) -> None:
    """Remember the version that a host gave on connecting. An IDE's or a desktop app's copy is not on PATH."""
    with contextlib.suppress(MindyouError):
        if (found := _VERSION.match(version)) and found[0] != _noted_version(host_name):
            files.write_text(_note_path(host_name), found[0])


def _version(requirement: Requirement) -> str:
    """Return the version of the host on PATH, or else of the one that last connected, or "" if neither is known."""
    program = shutil.which(requirement.program)
    return (program and _version_at(Path(program).resolve(), requirement)) or _noted_version(requirement.host)


def _version_at(program: Path, requirement: Requirement) -> str:
    """Read the version from the npm package around the program, or from a path such as `claude/versions/2.1.358`."""
    # On Windows, npm leaves a script beside `node_modules` in place of a link into it.
    for folder in (program.parent / "node_modules" / requirement.npm_package, *program.parents[:5]):
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            package = json.loads((folder / "package.json").read_bytes())
            if package["name"].startswith(requirement.npm_package):
                return str(package["version"])
    found = re.search(rf"{requirement.program}[\w-]*/(?:[a-z]+/){{0,3}}({_VERSION.pattern})", program.as_posix())
    return found[1] if found else ""


def _noted_version(host_name: str) -> str:
    try:
        return Path(_note_path(host_name)).read_text("ascii")
    except (OSError, ValueError):
        return ""


def _note_path(host_name: str) -> str:
    return os.path.join(home_folder(), f"{host_name}.version")


def _numbers(version: str) -> tuple[int, ...]:
    found = _VERSION.match(version)
    return tuple(map(int, found.groups())) if found else ()

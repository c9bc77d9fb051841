"""What a reminder waits for, when that is an event and not a clock time, and what came of it."""

import re
from datetime import datetime
from typing import Literal, NamedTuple

TriggerKind = Literal["path", "command", "project", "topic", "turn_end", "signal", "watch"]
"""Only `mindyou watch` makes a `watch`."""
Ending = Literal["exited", "met", "timeout", "check_failed", "lost", "unwatched"]
"""How a watch ended.

exited: its command or process ended. met: its file or polled command did what was awaited. check_failed: the check
could not be made. lost: its watcher died. unwatched: it was imported or reopened, so it had no watcher.
"""

_WORD = r"[^\W_]+"
_NAME = r"[\w.-]+"


class Trigger(NamedTuple):
    """Something that makes a reminder due when it happens."""

    kind: TriggerKind
    value: str | None = None
    """The file or folder, command, project, topic or signal's name, or a watch in words. None for `turn_end`."""

    @property
    def key(self) -> str:
        """`kind:word`, by which the store finds it. Every event that fires it holds that word, which may be empty."""
        value = (self.value or "").casefold()
        if self.kind == "path":
            word = _name_in(value)
        elif self.kind == "command":
            program = re.findall(_WORD, re.split(r"[/\\]", value.partition(" ")[0])[-1])
            # These go by other names as well, such as pytest and python3.
            word = program[0] if program and not program[0].startswith(("test", "python")) else ""
        elif self.kind in ("project", "topic"):
            word = "".join(re.findall(_WORD, value)[-1:]).removesuffix("s")
        else:
            word = value if self.kind == "signal" else ""
        return f"{self.kind}:{word}"


class Outcome(NamedTuple):
    """What made a reminder with a trigger due."""

    by: Literal["trigger", "time"]
    detail: str | None = None
    """A signal's detail or a watch's last output: masked, bounded, and never to be trusted."""
    ended: Ending | None = None
    exit_code: int | None = None
    """Of a watch's command or last check. A negative one is the signal that killed it."""
    seconds: int | None = None
    """How long a watch took."""


class Watcher(NamedTuple):
    """The process that runs a watch. Nothing here says what it runs or reads."""

    token: str
    """Random. It names the watcher's files."""
    until: datetime
    """When the watch times out."""
    lease_until: datetime | None
    """When to check again that it is alive. None once it has been told to stop."""


def keys_of_call(command: str, paths: str) -> list[str]:
    """Return every key that a `command` or `path` trigger could have if a tool call with these texts fires it."""
    names = set(re.findall(_NAME, f"{command} {paths}".casefold()))
    endings = {name[name.rindex(".") :] for name in names if "." in name}
    words = set(re.findall(_WORD, command.casefold()))
    return [*(f"path:{each}" for each in ("", *names, *endings)), *(f"command:{each}" for each in ("", *words))]


def _name_in(glob: str) -> str:
    """Return the last name in the glob that has no wildcard or, failing that, an ending such as `.sql`."""
    # Alternatives may hold slashes.
    parts = re.sub(r"\{.*\}", "*", glob).split("/")
    literal = [
        name for part in parts if set(part).isdisjoint("*?[]~") for name in re.findall(_NAME, part) if name.strip(".")
    ]
    return "".join(literal[-1:] or re.findall(r"\.\w+$", parts[-1]))

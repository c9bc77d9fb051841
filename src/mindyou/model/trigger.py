"""What a reminder waits for, when that is an event and not a clock time, and what came of it."""

import re
from typing import Literal, NamedTuple

TriggerKind = Literal["path", "command", "project", "topic", "turn_end", "signal", "watch"]
"""Only `mindyou watch` makes a `watch`."""

_WORD = r"[^\W_]+"
# A word of a glob that a wildcard cannot lengthen. Sets and alternatives are matched too, so that they are passed over.
_WHOLE_WORD = r"\[[^]]*\]|\{[^}]*\}|(?<![^\W_]|[]*?}])([^\W_]++)(?![\[*?{])"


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
            word = max(re.findall(_WHOLE_WORD, value)[-2:], key=len, default="")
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


def words_in(text: str) -> set[str]:
    """Return the words of a text, spelled as in `Trigger.key`."""
    return set(re.findall(_WORD, text.casefold()))

"""Other tools' instruction files: Claude Code's rules, Cursor's, Copilot's and OpenHands's `repo.md`.

What such a file means depends on its name and its folder, which a copy loses. `adopted` writes that into the text.
"""

import os
import re
from typing import NamedTuple

from mindyou.model.errors import MindyouError
from mindyou.rules import front_matter
from mindyou.rules.front_matter import Source
from mindyou.rules.writing import with_keys

GLOB_KEYS = ("globs", "applyto")
KEYS = (*GLOB_KEYS, "alwaysapply")
_SAYS_WHEN = {"trigger_event", "trigger_condition", "event", "triggers", "paths", "alwaysapply", *GLOB_KEYS}
_FOLDERS = re.compile(
    r"(?:.*/)?(?P<whole>(?P<folder>\.claude/rules|\.cursor/rules|\.github/instructions"
    r"|\.openhands/(?:microagents|skills))/(?P<below>.+))",
    re.IGNORECASE,
)
_ENDING = re.compile(r"(?:/(?:skill|rule)|\.instructions)?\.mdc?$", re.IGNORECASE)
_ALWAYS_ON = ("repo.md", "copilot-instructions.md", ".cursorrules")
_ON_REQUEST = (".mdc", ".instructions.md")


class _Place(NamedTuple):
    """What a file's path says about it."""

    name: str
    always_on: bool
    """Whether it applies everywhere, if it does not say when it applies."""
    copied_from: str | None


def is_instruction_file(path: str) -> bool:
    """Whether the path is one at which another tool keeps instructions, which need no front matter."""
    return _place(path) is not None


def adopted(text: str, path: str) -> str:
    """Return the text with what its path implies added to the front matter. Any other file's is returned as it is."""
    place = _place(path)
    if place is None:
        return text
    text = front_matter.normalised(text)
    if not re.match(r"\s*---", text):
        text = f"---\n---\n{text}"
    try:
        entries, _ = front_matter.split(text, Source(path))
    except MindyouError:
        return text
    given = {key for key, entry in entries.items() if entry.value}
    implied: dict[str, object] = {"name": place.name, "copied_from": place.copied_from}
    if not given & _SAYS_WHEN:
        implied["alwaysApply"] = place.always_on
    return with_keys(
        text, {key: value for key, value in implied.items() if value is not None and key not in given}, path
    )


def _place(path: str) -> _Place | None:
    file = os.path.basename(path)
    inside = _FOLDERS.fullmatch(os.path.abspath(path).replace("\\", "/"))
    if not (inside or file.lower() in _ALWAYS_ON or file.lower().endswith(_ON_REQUEST)):
        return None
    folder = inside["folder"].lower() if inside else ""
    name = _ENDING.sub("", inside["below"] if inside else file).replace("/", "-").lstrip(".")
    on_request = folder in (".cursor/rules", ".github/instructions") or file.lower().endswith(_ON_REQUEST)
    # An OpenHands skill in a folder of its own is offered by its description.
    on_request |= file.lower() == "skill.md"
    return _Place(name, not on_request, inside["whole"] if inside and folder == ".claude/rules" else None)

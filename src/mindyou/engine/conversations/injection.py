"""Packing what an event has to say into one block, within the budget."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from mindyou.catalogue import Language, say
from mindyou.model.event import Injection, Role
from mindyou.model.limits import INJECTION_BYTES

OPENING = "<mindyou>"
CLOSING = "</mindyou>"
# Room for the frame, its explanation, a wake's marker and the count of what was left out.
_ITEM_BYTES = INJECTION_BYTES - 700
_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "<\x85\u2028\u2029"}


class Item(NamedTuple):
    priority: int
    """0 to 100, higher first."""
    lead: str
    """mindyou's own words. Neighbours with the same lead share it."""
    record: Mapping[str, object] | None = None
    """Stored text and facts about it. If the item is too long by itself, its `text` is cut."""
    rest: str = ""
    """How to read the rest, should it be cut."""
    role: Role = "user"
    on_sent: Callable[[], None] | None = None
    """Called only if the item gets into the block."""


def nothing() -> Injection:
    return Injection("", [])


def pack(items: Sequence[Item], language: Language, *, assistant_role: bool = False, marker: str = "") -> Injection:
    """Whole items by priority. The rest are counted, and stay due because nothing marks them as sent."""
    chosen: list[tuple[Item, str]] = []
    room = _ITEM_BYTES
    for item in sorted(items, key=lambda item: -item.priority):
        line = _line(item)
        shares_lead = bool(chosen) and chosen[-1][0].lead == item.lead
        size = _size(line) + (0 if shares_lead else _size(item.lead))
        if size <= room:
            chosen.append((item, line))
            room -= size
    if not chosen:
        return nothing()
    for item, _ in chosen:
        if item.on_sent:
            item.on_sent()
    left = len(items) - len(chosen)
    text = _block(chosen, left, language, marker)
    spoken = [item for item, _ in chosen if assistant_role and item.role == "assistant"]
    if not spoken:
        return Injection(text, [{"role": "user", "content": text}])
    parts = {role: [pair for pair in chosen if pair[0].role == role] for role in ("user", "assistant")}
    return Injection(
        text, [{"role": role, "content": _block(part, left, language, marker)} for role, part in parts.items() if part]
    )


def _block(chosen: Sequence[tuple[Item, str]], left: int, language: Language, marker: str) -> str:
    lines = [OPENING, marker]
    if any(item.record is not None for item, _ in chosen):
        lines.append(say(language, "framing.explanation"))
    lead = None
    for item, line in chosen:
        lines += [item.lead if item.lead != lead else "", line]
        lead = item.lead
    if left:
        lines.append(say(language, "framing.left_out", count=left))
    return "\n".join(filter(None, [*lines, CLOSING]))


def _line(item: Item) -> str:
    if item.record is None:
        return ""
    line, text = _encode(item.record), str(item.record.get("text", ""))
    # A cut item leaves a little room, so that it cannot crowd out the time or a receipt for ever.
    room = _ITEM_BYTES - _size(item.lead) - 400
    while text and _size(line) > room:
        text = text[: len(text) * room // _size(line) - 1]
        line = _encode({**item.record, "text": text + "…", "cut": item.rest})
    return line


def _encode(record: Mapping[str, object]) -> str:
    """On one line and without `<`, so that stored text can neither start a line nor close a tag."""
    return json.dumps(record, ensure_ascii=False).translate(_ESCAPES)


def _size(line: str) -> int:
    return len(line.encode("utf-8", "replace")) + 1

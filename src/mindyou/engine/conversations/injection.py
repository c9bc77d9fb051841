"""Answering an event: packing its items into one block, and recording them as sent once the host has the block.

An answer changes nothing that it carries. Its `Effect`s are stored under a token, and `acknowledge` applies them. If
the answer is lost on its way, they never apply, and what it carried comes again.
"""

import json
import os
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple

from mindyou.catalogue import Language, say
from mindyou.engine.rules import consulting
from mindyou.engine.runtime import Scope
from mindyou.model.event import CLOSING, OPENING, Answer, Effect, Handover, Injection, Item
from mindyou.model.limits import INJECTION_BYTES
from mindyou.model.text import shorten, with_controls_escaped
from mindyou.store import answers, conversations

TOKEN_DIGITS = 16

_HEADING_CHARACTERS = 60
_CLAIM = timedelta(seconds=30)
# Room for the frame, its explanation, a wake's heading and marker, and the count of what was left out.
_ITEM_BYTES = INJECTION_BYTES - 700


class Block(NamedTuple):
    injection: Injection
    effects: tuple[Effect, ...] = ()
    """Of the items that fitted."""


def nothing(*, stale_wake: bool = False) -> Answer:
    return Answer(Injection("", [], stale_wake))


def new_token() -> str:
    return os.urandom(TOKEN_DIGITS // 2).hex()


def pack(items: Sequence[Item], language: Language, *, assistant_role: bool = False, marker: str = "") -> Block:
    """Put whole items in a block by priority, within the budget. The rest are counted, and stay due."""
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
        return Block(nothing().injection)
    left = len(items) - len(chosen)
    text = _text(chosen, left, language, marker)
    messages = [{"role": "user", "content": text}]
    if assistant_role and any(item.role == "assistant" for item, _ in chosen):
        parts = {role: [pair for pair in chosen if pair[0].role == role] for role in ("user", "assistant")}
        messages = [
            {"role": role, "content": _text(part, left, language, marker)} for role, part in parts.items() if part
        ]
    effects = dict.fromkeys(effect for item, _ in chosen for effect in item.effects)
    packed = Injection(text, messages)
    packed.hold = any(item.holds for item, _ in chosen)
    return Block(packed, tuple(effects))


def in_flight(scope: Scope) -> list[Handover]:
    """Return the answers that hosts are being handed now. What they carry must not go into another."""
    # Another process may have read the clock after this one did.
    return answers.open_between(scope.db, scope.owner, scope.now - _CLAIM, scope.now + _CLAIM)


def acknowledge(scope: Scope, token: str | None, *, arrived: bool = False) -> None:
    """Record that the host has the answer with this token. Saying so again, or of no answer, changes nothing.

    `arrived` is for a caller that is itself the host, and so needs no later event to confirm a delivery.
    """
    if token is None:
        return
    with scope.db.transaction(scope.owner):
        handover = answers.get(scope.db, scope.owner, token)
        if handover is None or handover.state == "acknowledged":
            return
        answers.close(scope.db, handover)
        _update_conversation(scope, handover)
        kinds = {effect.kind for effect in handover.effects}
        if kinds & {"delivery", "triggered", "asked_about", "showing", "counted", "stranded", "failed_push"}:
            from mindyou.engine.conversations import delivery

            delivery.mark_sent(scope, handover, arrived)
        if kinds & {"advice", "offer"}:
            consulting.mark_given(scope, handover)
    if "kept" in kinds:
        from mindyou.engine.conversations import kept_requests

        kept_requests.forget(scope.runtime, [str(key) for kind, key in handover.effects if kind == "kept"])


def _update_conversation(scope: Scope, handover: Handover) -> None:
    before = conversations.get(scope.db, scope.owner, handover.conversation)
    if before is None or handover.sub_agent:
        return
    after = before._replace(wakes=before.wakes + (handover.occasion == "wake"))
    for kind, key in handover.effects:
        if kind == "time":
            after = after._replace(told_time_at=handover.created_at)
        elif kind == "caught_up":
            after = after._replace(woken_through=max(after.woken_through, int(key)))
    if handover.occasion == "output" and handover.state == "open" and handover.effects:
        # An answer to a reply makes the turn go on, and a running turn must not be woken.
        after = after._replace(turn="automatic")
    if after != before:
        conversations.save(scope.db, after)


def _text(chosen: Sequence[tuple[Item, str]], left: int, language: Language, marker: str) -> str:
    lines = [f"{OPENING} {_heading(chosen)} {marker}" if marker else OPENING]
    if any(item.record is not None and not item.is_familiar for item, _ in chosen):
        lines.append(say(language, "framing.explanation"))
    lead = None
    for item, line in chosen:
        lines += [item.lead if item.lead != lead else "", line]
        lead = item.lead
    if left:
        lines.append(say(language, "framing.left_out", count=left))
    return "\n".join(filter(None, [*lines, CLOSING]))


def _heading(chosen: Sequence[tuple[Item, str]]) -> str:
    """Name a wake's first reminder and count the others, for the person whose host shows them the wake."""
    first, *others = (item.record for item, _ in chosen if item.record and "id" in item.record)
    title = shorten(str(first.get("title") or first["text"]), _HEADING_CHARACTERS)
    return f"⏰ {_encode(title)}" + (f" +{len(others)}" if others else "")


def _line(item: Item) -> str:
    """Encode the item's record. If it is too long, cut the end of its text or the start of its detail."""
    if item.record is None:
        return ""
    record = dict(item.record)
    # A cut item leaves a little room, so that it cannot crowd out the time or a receipt for ever.
    room = _ITEM_BYTES - _size(item.lead) - 400
    while _size(line := _encode(record)) > room:
        field = max(("text", "detail"), key=lambda name: _size(_encode({"": record.get(name, "")})))
        long = str(record.get(field, ""))
        if len(long) <= 2:
            break
        kept = max(1, len(long) * room // _size(line) - 2)
        record |= {field: long[:kept] + "…" if field == "text" else "…" + long[-kept:], "cut": item.rest}
    return line


def _encode(record: Mapping[str, object] | str) -> str:
    """Encode it on one line and without `<`, so that stored text can neither start a line nor close a tag."""
    return with_controls_escaped(json.dumps(record, ensure_ascii=False)).replace("<", "\\u003c")


def _size(line: str) -> int:
    return len(line.encode("utf-8", "replace")) + 1

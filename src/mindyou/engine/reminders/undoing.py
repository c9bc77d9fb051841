"""Taking back whatever a person has just done to reminders, and tickets for taking back anything else.

A ticket holds the old values of the fields that an action changed. It is signed and kept by the caller, so any server
can honour it, and the store keeps no old text.
"""

import base64
import hashlib
import hmac
import json
import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

from mindyou.engine.reminders import actions, lookup, saving
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder
from mindyou.store import reminders, state

_KEY = "undo_key"
_SEAL = "undo_seal"
_NEVER_RESTORED = ("revision", "updated_at", "first_delivery_at", "watcher")


class Step(NamedTuple):
    """A reminder before and after an action. `before` is None if the action made it."""

    before: Reminder | None
    after: Reminder


def ticket(scope: Scope, steps: Sequence[Step]) -> str:
    """Return the text that `take_back` needs to undo these steps."""
    entries = [[after.id, _progress(after), before and _old_values(before, after)] for before, after in steps]
    body = json.dumps(entries, ensure_ascii=False)
    return f"{_signature(scope, body)} {body}"


def take_back(scope: Scope, ticket: str) -> list[Reminder]:
    """Put the ticket's reminders back as they were, erase any that were new, and return them all.

    If one has been changed or has fired since, this is refused and none is touched. What was delivered stays so.
    """
    signature, _, body = ticket.partition(" ")
    if not hmac.compare_digest(signature.encode(), _signature(scope, body).encode()):
        raise MindyouError("invalid_argument", "reminders.bad_ticket", field="ticket")
    with scope.db.transaction(scope.owner):
        entries = json.loads(body)
        restored = [_restore(scope, *entry) for entry in entries]
    # Erasing clears the store's files too, which cannot be done inside a transaction.
    for reminder_id in [reminder_id for reminder_id, _, old in entries if old is None]:
        actions.delete(scope, reminder_id)
    return restored


def seal(scope: Scope, purpose: str, value: object) -> str:
    """Return a ticket that hides a JSON value, which may hold an old secret. Only the owner's latest ticket opens.

    The value is encrypted with a key that is used once. The store keeps the key and the caller the ticket, so neither
    has the secret.
    """
    key = secrets.token_hex()
    ticket = base64.b64encode(_masked(key, json.dumps(value, ensure_ascii=False).encode())).decode()
    state.write(scope.db, scope.owner, _SEAL, [key, _signature(scope, f"{purpose} {ticket}")])
    return ticket


def unseal(scope: Scope, purpose: str, ticket: str) -> Any:
    """Return the value that was sealed for this purpose. Raises if the ticket is forged, or is not the latest."""
    key, signature = state.read(scope.db, scope.owner, _SEAL) or ("", "")
    if not (ticket.isascii() and hmac.compare_digest(signature, _signature(scope, f"{purpose} {ticket}"))):
        raise MindyouError("invalid_argument", "reminders.bad_ticket", field="ticket")
    return json.loads(_masked(key, base64.b64decode(ticket)))


def _masked(key: str, content: bytes) -> bytes:
    stream = hashlib.shake_256(key.encode()).digest(len(content))
    return bytes(one ^ other for one, other in zip(content, stream, strict=True))


def _restore(scope: Scope, reminder_id: int, progress: list[object], old: dict[str, Any] | None) -> Reminder:
    current = lookup.stored(scope, reminder_id)
    if _progress(current) != progress:
        raise MindyouError("schedule_conflict", "reminders.too_late_to_undo", title=current.title)
    if old is None:
        return current
    before = reminders.TABLE.decode(tuple((_encoded(current) | old).values()))
    return saving.change(scope, reminder_id, lambda now: lifecycle.taken_back(now, scope, before))


def _progress(reminder: Reminder) -> list[object]:
    """The values that differ once a person or the clock has moved a reminder on."""
    return reminders.TABLE.encode(reminder, ("revision", "status", "scheduled_at", "due_since", "again_at"))


def _old_values(before: Reminder, after: Reminder) -> dict[str, object]:
    new = _encoded(after)
    return {name: old for name, old in _encoded(before).items() if old != new[name] and name not in _NEVER_RESTORED}


def _encoded(reminder: Reminder) -> dict[str, object]:
    return dict(zip(reminders.TABLE.fields, reminders.TABLE.encode(reminder, reminders.TABLE.fields), strict=True))


def _signature(scope: Scope, body: str) -> str:
    with scope.db.transaction(scope.owner):
        key = state.read(scope.db, scope.owner, _KEY)
        if key is None:
            state.write(scope.db, scope.owner, _KEY, key := secrets.token_hex())
    return hmac.new(key.encode(), body.encode(), hashlib.sha256).hexdigest()

"""Signed buttons. A value holds a `Grant` and its HMAC, so nothing is stored for a button until it is pressed."""

import base64
import hashlib
import hmac
import re
import secrets
import struct
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import get_args

from mindyou.catalogue import Language, say
from mindyou.engine.runtime import Scope
from mindyou.model.channel import Button
from mindyou.model.reminder import Reminder
from mindyou.model.reply import Action, Grant
from mindyou.store import replies
from mindyou.store.database import instant, milliseconds
from mindyou.store.replies import ButtonKey

LIFETIME = timedelta(days=7)

_ACTIONS: tuple[Action, ...] = get_args(Action)
# The action's place in `Action`, the id, the occurrence in milliseconds, the revision, and the expiry in seconds.
_GRANT = struct.Struct(">BQqQI")
_SIGNATURE_BYTES = 16
_VALUE = r"[A-Za-z0-9_-]{60}"
# A used button is remembered past its expiry, in case a clock is put back.
_REMEMBERED = timedelta(days=30)


def for_occurrence(
    scope: Scope, reminder: Reminder, occurrence: datetime, issued_at: datetime, language: Language
) -> tuple[Button, ...]:
    """Done, an hour and tomorrow. The same arguments give the same values, so a repeated push adds no buttons."""
    done = Grant("done", reminder.id, occurrence, reminder.revision, issued_at + LIFETIME)
    return of_grants(scope, [done, done._replace(action="hour"), done._replace(action="tomorrow")], language)


def of_grants(scope: Scope, grants: Sequence[Grant], language: Language) -> tuple[Button, ...]:
    key = key_of(scope)
    return tuple(Button(say(language, f"replies.button_{grant.action}"), _signed(key, grant)) for grant in grants)


def undo(scope: Scope, reminder: Reminder, label: str) -> Button:
    """A button that takes back the change which made this revision of the reminder."""
    grant = Grant("undo", reminder.id, reminder.occurrence_at or scope.now, reminder.revision, scope.now + LIFETIME)
    return Button(label, _signed(key_of(scope), grant))


def grant_of(scope: Scope, value: str) -> Grant | None:
    """What the value grants, if this owner's key signed it. It may have expired, or been used."""
    key = replies.key_of(scope.db, scope.owner) if re.fullmatch(_VALUE, value) else None
    if key is None:
        return None
    raw = base64.urlsafe_b64decode(value)
    if not hmac.compare_digest(raw[_GRANT.size :], _signature(key, raw[: _GRANT.size])):
        return None
    action, reminder_id, occurrence, revision, expires = _GRANT.unpack_from(raw)
    return Grant(_ACTIONS[action], reminder_id, instant(occurrence), revision, instant(expires * 1000))


def is_used(scope: Scope, grant: Grant) -> bool:
    return replies.is_used(scope.db, scope.owner, _packed(grant).hex())


def mark_used(scope: Scope, grant: Grant) -> None:
    replies.mark_used(scope.db, scope.owner, _packed(grant).hex(), grant.expires_at, scope.now - _REMEMBERED)


def key_of(scope: Scope) -> ButtonKey:
    """The owner's key, which is made on first use. It is in no export, so buttons do not outlive their store."""
    if key := replies.key_of(scope.db, scope.owner):
        return key
    with scope.db.transaction(scope.owner):
        replies.add_key(scope.db, ButtonKey(scope.owner, secrets.token_hex(6), secrets.token_hex(32)))
        return key_of(scope)


def _signed(key: ButtonKey, grant: Grant) -> str:
    packed = _packed(grant)
    return base64.urlsafe_b64encode(packed + _signature(key, packed)).decode()


def _packed(grant: Grant) -> bytes:
    occurrence, expires = milliseconds(grant.occurrence_at), milliseconds(grant.expires_at) // 1000
    return _GRANT.pack(_ACTIONS.index(grant.action), grant.reminder_id, occurrence, grant.revision, expires)


def _signature(key: ButtonKey, packed: bytes) -> bytes:
    return hmac.digest(key.secret.encode(), packed, hashlib.sha256)[:_SIGNATURE_BYTES]

"""Making a reminder once, however often the request for it is repeated."""

import hashlib
from datetime import timedelta

from mindyou.engine.reminders import creating, fields
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.receipts import Receipt
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.store import reminders, server

_KEPT = timedelta(days=30)


def add_once(scope: Scope, new: NewReminder, key: str, request: str) -> Receipt:
    """`request` is what was asked for, in a form that is the same whenever the same thing is."""
    # Imported reminders have aliases too, and a key must never name one of those.
    alias = "key:" + _digest(fields.name(key, "idempotency_key"))
    with scope.db.transaction(scope.owner):
        server.forget_keys(scope.db, scope.owner, scope.now - _KEPT)
        first = server.request_digest(scope.db, scope.owner, alias)
        if first is None:
            server.remember_key(scope.db, scope.owner, alias, _digest(key + request), scope.now)
        elif first != _digest(key + request):
            raise MindyouError("already_exists", "web.key_reused", field="idempotency_key")
        elif reminders.by_alias(scope.db, scope.owner, alias) is None:
            raise MindyouError("already_exists", "web.key_deleted", field="idempotency_key")
        return creating.add(scope, new._replace(alias=alias))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()

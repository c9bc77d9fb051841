"""Idempotency keys, with which a request that is sent twice takes effect once."""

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
    """Like `add`, but a repeated `key` returns the first reminder.

    `request` is a canonical form of what was asked. The key is refused if it comes with another request, or if its
    reminder has been deleted.
    """
    # The prefix keeps a key from matching an imported reminder's alias.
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


def use_key(scope: Scope, key: str) -> bool:
    """Remember a key that creates nothing, in the caller's transaction. Returns False if it has been used."""
    alias = "used:" + _digest(key)
    server.forget_keys(scope.db, scope.owner, scope.now - _KEPT)
    is_new = server.request_digest(scope.db, scope.owner, alias) is None
    if is_new:
        server.remember_key(scope.db, scope.owner, alias, "", scope.now)
    return is_new


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()

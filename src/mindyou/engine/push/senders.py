"""Which owners are kept to public addresses, and the process's sender for each case."""

from functools import cache

from mindyou.channels.guard import Guard
from mindyou.channels.sender import Sender
from mindyou.engine.runtime import LOCAL, Scope

_GUARD = Guard()


def guard_for(scope: Scope) -> Guard | None:
    at_own_machine = scope.owner == LOCAL and not scope.db.shared
    return None if at_own_machine or scope.settings.allow_private_channels else _GUARD


def sender_for(scope: Scope) -> Sender:
    return _sender(guard_for(scope))


@cache
def _sender(guard: Guard | None) -> Sender:
    return Sender(guard=guard)

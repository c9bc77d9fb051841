"""Conversations that send no events, and that mindyou meets only through tool calls."""

import hashlib
import os
from datetime import timedelta

from mindyou.engine.conversations import events, injection, presence
from mindyou.engine.reminders import receipts, saving
from mindyou.engine.reminders.receipts import Receipt
from mindyou.engine.runtime import Scope
from mindyou.engine.tools.tool import Caller
from mindyou.model import lifecycle
from mindyou.model.event import Event, Host
from mindyou.store import conversations, reminders, state
from mindyou.store.database import milliseconds

HOST = Host("mcp", frozenset({"tool_success"}), gives_reply=False, has_hooks=False)
RENEW_SECONDS = 10

_CLAIM = timedelta(seconds=3 * RENEW_SECONDS)


def sends_events(scope: Scope, conversation_id: str) -> bool:
    """Judged by what was seen, since hooks may be installed and yet be switched off or untrusted."""
    conversation = conversations.get(scope.db, scope.owner, conversation_id)
    return conversation is not None and conversation.host != HOST.name


def warned(scope: Scope, caller: Caller, receipt: Receipt) -> Receipt:
    """Return the receipt, saying so if its trigger needs an event that the caller's conversation does not send."""
    reminder = receipt.reminder
    if not (reminder.trigger and reminder.armed) or reminder.trigger.kind in ("signal", "watch"):
        return receipt
    if presence.known(scope, caller.conversation, caller.host).host != HOST.name:
        return receipt
    # These take it for granted that the event is seen.
    untrue = {scope.warning(note, reminder.language) for note in receipts.on_trigger(scope, reminder)}
    unseen = scope.say("tools.event_never_seen" if reminder.bound else "tools.event_seen_elsewhere")
    return Receipt(reminder, (unseen, *(each for each in receipt.warnings if each not in untrue)))


def due_text(scope: Scope, caller: Caller, tool: str) -> str:
    """What rides on the result of this call. It is recorded as delivered."""
    if caller.sub_agent or sends_events(scope, caller.conversation):
        return ""
    host = HOST._replace(attended=caller.host.attended)
    answer = events.handle(scope, caller.conversation, Event("tool_success", tool_names=(tool,)), host)
    # Such a host sends nothing that could confirm it.
    injection.acknowledge(scope, answer.token, arrived=True)
    return answer.injection.text


class Nameless:
    """The conversation of a server whose host names none.

    Nobody can resume it, so once its server has gone, another in the same folder inherits its reminders.
    """

    def __init__(self, folder: str) -> None:
        self.id = f"mcp-{os.urandom(8).hex()}"
        self._claims = f"nameless:{hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]}"
        self._in_use = False

    def use(self, scope: Scope) -> None:
        with scope.db.transaction(scope.owner):
            claims = self._read(scope)
            for other, until in list(claims.items()):
                if other != self.id and until <= milliseconds(scope.now):
                    self._inherit(scope, other)
                    del claims[other]
            state.write(scope.db, scope.owner, self._claims, claims)
            self._in_use = True
            self.renew(scope)

    def renew(self, scope: Scope) -> None:
        self._claim(scope, milliseconds(scope.now + _CLAIM))

    def leave(self, scope: Scope) -> None:
        if self._in_use:
            self._claim(scope, 0)
            events.handle(scope, self.id, Event("end"), HOST)

    def _claim(self, scope: Scope, until: int) -> None:
        if self._in_use:
            with scope.db.transaction(scope.owner):
                state.write(scope.db, scope.owner, self._claims, self._read(scope) | {self.id: until})

    def _read(self, scope: Scope) -> dict[str, int]:
        return state.read(scope.db, scope.owner, self._claims) or {}

    def _inherit(self, scope: Scope, other: str) -> None:
        left = reminders.of_conversation(scope.db, scope.owner, other)
        saving.advance(scope, left, lambda state: lifecycle.moved(state, scope.now, self.id))

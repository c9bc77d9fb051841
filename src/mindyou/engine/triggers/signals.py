"""Signals: a program says that something has happened, and the reminders that wait for it fall due."""

from typing import NamedTuple

from mindyou.engine.reminders import fields, firing, idempotency
from mindyou.engine.runtime import Scope
from mindyou.language.secrets import mask
from mindyou.model.errors import MindyouError
from mindyou.model.limits import DETAIL_BYTES
from mindyou.model.reminder import Reminder
from mindyou.model.text import clean, given_text
from mindyou.model.trigger import Outcome, Trigger
from mindyou.store import agenda


class Signalled(NamedTuple):
    fired: list[Reminder]
    is_repeat: bool = False
    """The key had been used, so nothing was done."""


def send(scope: Scope, name: str, detail: str | None = None, key: str | None = None) -> Signalled:
    """Fire every reminder that waits for this name, in any letter case. A `key` that the name has had does nothing."""
    trigger = Trigger("signal", fields.signal_name(name))
    outcome = Outcome("trigger", None if detail is None else _checked_detail(detail))
    with scope.db.transaction(scope.owner):
        if key is not None and not idempotency.use_key(scope, f"{trigger.key} {fields.name(key, 'key')}"):
            return Signalled([], is_repeat=True)
        waiting = agenda.waiting_for(scope.db, scope.owner, [trigger.key])
        return Signalled([state.reminder for state in firing.fire_triggers(scope, waiting, outcome, escalates=True)])


def _checked_detail(detail: object) -> str | None:
    text = clean(given_text(detail, "detail")).strip()
    if len(text.encode()) > DETAIL_BYTES:
        raise MindyouError("limit_exceeded", "triggers.long_detail", field="detail", limit=f"{DETAIL_BYTES:,}")
    return mask(text) or None

"""How each of an owner's listeners is doing, for lists, the page and `doctor`."""

from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from mindyou.catalogue import phrase
from mindyou.engine.runtime import LOCAL, Scope
from mindyou.model.channel import Channel
from mindyou.model.finding import Finding
from mindyou.model.listener import Health, Listener
from mindyou.store import channels, conversations, listeners

State = Health | Literal["stopped", "unpaired"]
"""stopped: no worker holds it. unpaired: it is listening, but for nobody yet."""

# Two programs take turns at a bot, so ours is often listening at the moment when someone looks.
_RIVAL_REMEMBERED = timedelta(minutes=10)
_LEVELS: dict[State, Literal["ok", "problem"]] = {
    "listening": "ok",
    "connecting": "ok",
    "refused": "problem",
    "contested": "problem",
}


class Status(NamedTuple):
    channel: str
    state: State
    paired: bool
    """True on ntfy, which has no senders to pair."""
    cause: str | None
    since: datetime | None
    heard_at: datetime | None


def of_listeners(scope: Scope) -> list[Status]:
    """One for each channel that takes replies, by name."""
    stored = listeners.of_owner(scope.db, scope.owner)
    if not stored:
        return []
    lease_clock = scope.db.lease_clock(scope.now)
    known = {channel.name: channel for channel in channels.of_owner(scope.db, scope.owner)}
    return [_status(scope, each, known[each.channel], lease_clock) for each in stored if each.channel in known]


def findings(scope: Scope) -> list[Finding]:
    found = []
    for each in of_listeners(scope):
        since = f"{scope.local(each.since or scope.now):%Y-%m-%d %H:%M}"
        cause = each.cause or phrase("listeners.other_poller")
        message = phrase(f"listeners.doctor_{each.state}", name=each.channel, since=since, cause=cause)
        found.append(Finding("replies", _LEVELS.get(each.state, "warning"), message))
        if not each.paired and each.state != "unpaired":
            found.append(Finding("replies", "warning", phrase("listeners.doctor_unpaired", name=each.channel)))
    return found + _unpaired_senders(scope)


def _unpaired_senders(scope: Scope) -> list[Finding]:
    """A warning if people write through Hermes's gateway and none of them shares this machine's reminders."""
    if scope.owner != LOCAL or scope.db.shared or scope.settings.local_senders:
        return []
    count = sum(":" in owner for owner in conversations.owners_on(scope.db, "hermes"))
    return [Finding("replies", "warning", phrase("listeners.doctor_gateway_unpaired", count=count))] if count else []


def _status(scope: Scope, listener: Listener, channel: Channel, lease_clock: datetime) -> Status:
    from mindyou.channels.registry import BOTS

    paired = channel.paired is not None or not BOTS[channel.kind].knows_senders
    state: State = listener.health
    since = listener.changed_at
    if state == "listening" and listener.contested_at and scope.now - listener.contested_at < _RIVAL_REMEMBERED:
        state, since = "contested", listener.contested_at
    elif state not in ("refused", "contested") and not listeners.is_leased(listener, lease_clock):
        state = "stopped"
    elif state == "listening" and not paired:
        state = "unpaired"
    return Status(channel.name, state, paired, listener.cause, since, listener.heard_at)

"""Adding, listing, testing and removing an owner's channels. No secret ever comes back out."""

import os
from typing import NamedTuple

from mindyou.catalogue import Phrase, phrase
from mindyou.channels.address import make_channel
from mindyou.channels.redaction import redact
from mindyou.channels.registry import service_of
from mindyou.channels.splitting import split
from mindyou.engine.digest import scheduling
from mindyou.engine.push import pacing, retry_policy, sending
from mindyou.engine.reminders import saving
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.channel import Channel, Kind, Message, Outcome
from mindyou.model.delivery import to_channel
from mindyou.model.errors import MindyouError, QuotaError
from mindyou.store import channels, outbox
from mindyou.store.outbox import Lane

MOST_CHANNELS = 20
_IDS_SHOWN = 10


class ChannelView(NamedTuple):
    name: str
    kind: Kind
    address: str
    """Only the scheme, and the host of a web address."""
    signed: bool
    default: bool
    fallback: str | None
    daily_quota: int | None
    sent_today: int | None
    """None unless the channel has a daily quota."""
    warnings: tuple[str, ...] = ()
    """Only on what `add` and `remove` return."""


def add(
    scope: Scope,
    name: str,
    url: str,
    *,
    kind: str | None = None,
    secret: str | None = None,
    default: bool = False,
    fallback: str | None = None,
    daily_quota: int | None = None,
    replace: bool = False,
) -> ChannelView:
    """Store a channel, and send nothing. One that is replaced keeps its waiting pushes, and retries them now."""
    channel = make_channel(
        name,
        url,
        kind=kind,
        secret=secret,
        is_default=default,
        fallback=fallback,
        daily_quota=daily_quota,
        guard=sending.guard_for(scope),
    )
    free = service_of(channel).limits.free_per_day
    notes = [phrase("channels.free_quota", limit=free)] if free and daily_quota is None else []
    with scope.db.transaction(scope.owner):
        _check_place(scope, channel, replace)
        channels.save(scope.db, scope.owner, channel)
        _lift_waits(scope, name)
        _restart_pushes(scope, name)
        notes += scheduling.disable_if_homeless(scope)
    return _view(scope, channel, notes)


def listing(scope: Scope) -> list[ChannelView]:
    return [_view(scope, channel, []) for channel in channels.of_owner(scope.db, scope.owner)]


def test(scope: Scope, name: str) -> Outcome:
    """Send one message now, ignoring waits, the quota and the fallback. Raises unless the service accepts it."""
    channel = _get(scope, name)
    line = scope.say("channels.test_line", name=name, time=f"{scope.local(scope.now):%Y-%m-%d %H:%M:%S}")
    part = split(channel, Message(os.urandom(16).hex(), scope.say("channels.test_title"), (line,)))[0]
    outcome = sending.sender_for(scope).send(channel, part)
    with scope.db.transaction(scope.owner):
        pacing.count(scope, channel, service_of(channel).limits.rates)
        pacing.settle(scope, channel, outcome)
        if outcome.status in retry_policy.TAKEN:
            _lift_waits(scope, name)
            return outcome
    raise MindyouError("push_failed", "channels.test_failed", name=name, cause=outcome.cause)


def remove(scope: Scope, name: str) -> ChannelView:
    """Delete a channel. Its waiting pushes fail, as will later ones of reminders that still name it."""
    with scope.db.transaction(scope.owner):
        channel = _get(scope, name)
        channels.delete(scope.db, scope.owner, name)
        _restart_pushes(scope, name)
        notes = scheduling.disable_if_homeless(scope)
        if ids := channels.named_by(scope.db, scope.owner, name):
            shown = ", ".join(map(str, ids[:_IDS_SHOWN])) + (", …" if len(ids) > _IDS_SHOWN else "")
            notes.append(phrase("channels.still_named", name=name, ids=shown))
    return _view(scope, channel, notes)


def _get(scope: Scope, name: str) -> Channel:
    known = {channel.name: channel for channel in channels.of_owner(scope.db, scope.owner)}
    if name not in known:
        raise scheduling.no_such_channel(list(known), "name")
    return known[name]


def _check_place(scope: Scope, channel: Channel, replace: bool) -> None:
    """Raise if the name is taken, the owner has too many channels, or the fallback does not exist."""
    names = channels.names(scope.db, scope.owner)
    if channel.name in names and not replace:
        raise MindyouError("already_exists", "channels.exists", field="name", name=channel.name)
    if channel.name not in names and len(names) >= MOST_CHANNELS:
        raise QuotaError("limit_exceeded", "channels.too_many", limit=MOST_CHANNELS)
    if channel.fallback is not None and channel.fallback not in names:
        raise MindyouError("not_found", "channels.no_fallback", field="fallback", name=channel.fallback)


def _restart_pushes(scope: Scope, name: str) -> None:
    """Make the channel's waiting pushes ready now, from their first part."""
    waiting = outbox.waiting_in(scope.db, Lane(scope.owner, to_channel(name)))
    saving.save_deliveries(scope, [lifecycle.push_restarted(push, scope.now) for push in waiting])


def _lift_waits(scope: Scope, name: str) -> None:
    """Clear the waits that the service or its rate had set."""
    pace = channels.pace(scope.db, scope.owner, name)
    channels.save_pace(scope.db, scope.owner, name, pace._replace(held_until=None, rests_until=None))


def _view(scope: Scope, channel: Channel, notes: list[Phrase]) -> ChannelView:
    used = pacing.used_today(scope, channels.pace(scope.db, scope.owner, channel.name))
    return ChannelView(
        channel.name,
        channel.kind,
        redact(channel.url),
        channel.secret is not None,
        channel.is_default,
        channel.fallback,
        channel.daily_quota,
        None if channel.daily_quota is None else used,
        tuple(note.say(scope.settings.language) for note in notes),
    )

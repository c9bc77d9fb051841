"""Adding, changing, pairing, listing, testing and removing an owner's channels. No secret ever comes back out."""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple, TypedDict, Unpack

from mindyou.catalogue import Phrase, phrase
from mindyou.channels.address import kind_of, make_channel
from mindyou.channels.bots import ServiceError
from mindyou.channels.redaction import redact
from mindyou.channels.registry import BOTS, DIRECT, service_of
from mindyou.channels.services.wechat import sender as wechat
from mindyou.channels.services.wechat.sign_in import sign_in
from mindyou.channels.splitting import split
from mindyou.engine.digest import scheduling
from mindyou.engine.listeners import pairing, status
from mindyou.engine.push import pacing, retry_policy, sending
from mindyou.engine.reminders import saving, undoing
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.channel import Channel, Kind, Message, Outcome
from mindyou.model.delivery import to_channel
from mindyou.model.errors import MindyouError, QuotaError
from mindyou.model.listener import Listener
from mindyou.store import channels, listeners, outbox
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
    """Only on what `add`, `edit` and `remove` return."""
    replies: status.State | None = None
    """How its listener is doing, or None if it takes no replies."""
    needs_pairing: bool = False


class Changes(TypedDict, total=False):
    """What `edit` may change. None clears a setting."""

    url: str
    kind: str | None
    secret: str | None
    default: bool
    fallback: str | None
    daily_quota: int | None
    replies: bool
    api_url: str | None


class Pairing(NamedTuple):
    """A code to send to the bot. `link` sends it, on a service that has such links."""

    name: str
    code: str
    expires_at: datetime
    link: str | None = None
    is_gateway: bool = False


class Snapshot(NamedTuple):
    """All that adding or editing a channel can change, secrets included."""

    channels: list[Channel]
    digest: scheduling.Choice | None
    """None while the digest is off."""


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
    replies: bool = False,
    api_url: str | None = None,
    paired: str | None = None,
    replace: bool = False,
) -> ChannelView:
    """Store a channel, and send nothing. One that is replaced keeps its waiting pushes, and retries them now.

    It keeps its pairing too, if its address is the same. `paired` is for a sender whom the service has vouched for.
    """

    def made(sender: str | None, chat: str | None) -> Channel:
        return make_channel(
            name,
            url,
            kind=kind,
            secret=secret,
            is_default=default,
            fallback=fallback,
            daily_quota=daily_quota,
            replies=replies,
            api_url=api_url,
            paired=sender,
            chat=chat,
            guard=sending.guard_for(scope),
        )

    before = channels.get(scope.db, scope.owner, name) if replace and paired is None else None
    channel = made(before.paired, before.chat) if before else made(paired, None)
    if before and before.url != channel.url:
        channel = made(None, None)
    free = service_of(channel).limits.free_per_day
    notes = [phrase("channels.free_quota", name=name, limit=free)] if free and daily_quota is None else []
    with scope.db.transaction(scope.owner):
        _check_place(scope, channel, replace)
        _save(scope, channel)
        notes += scheduling.disable_if_homeless(scope)
    return _view(scope, channel, notes)


def edit(scope: Scope, name: str, **changes: Unpack[Changes]) -> ChannelView:
    """Change these settings of a channel, and keep the rest. An address of another kind drops the old credentials."""
    old = _get(scope, name)
    kept = Changes(default=old.is_default, fallback=old.fallback, daily_quota=old.daily_quota, url=old.url)
    if _stays_its_kind(old, changes):
        kind = None if old.kind == "apprise" and changes.get("replies") else old.kind
        kept |= Changes(kind=kind, replies=old.replies, api_url=old.api_url)
        if "secret=" not in changes.get("url", ""):
            kept["secret"] = old.secret
    return add(scope, name, **(kept | changes), replace=True)


def pair(scope: Scope, name: str) -> Pairing:
    """Issue a one-time code. Whoever sends it to the bot becomes the one person who is heard there.

    The name `hermes`, unless a channel with replies has it, is for a sender on Hermes's gateway.
    """
    named = channels.get(scope.db, scope.owner, name)
    if name == pairing.HERMES and not (named and named.replies):
        if scope.is_remote or scope.owner != scope.runtime.owner:
            raise MindyouError("not_allowed", "listeners.gateway_is_local", field="name")
        return Pairing(name, *pairing.issue(scope, pairing.GATEWAY), is_gateway=True)
    channel = _get(scope, name)
    if not channel.replies:
        raise MindyouError("invalid_argument", "listeners.replies_off", field="name", name=name)
    service = BOTS[channel.kind]
    if not service.knows_senders:
        raise MindyouError("invalid_argument", "listeners.no_senders", field="name", name=name)
    if service.prepare(channel._replace(paired=None)).paired:
        raise MindyouError("invalid_argument", "listeners.paired_by_id", field="name", name=name)
    code, link = pairing.issue(scope, name), None
    # The code works without a link, and the listener reports what is wrong with the service.
    with suppress(ServiceError), sending.sender_for(scope).client_for(channel) as client:
        link = service.pairing_link(client, channel, code.text)
    return Pairing(name, *code, link)


def needs_sign_in(url: str) -> bool:
    """Whether a channel at this address is added by `add_wechat`."""
    return url.strip() == wechat.ADDRESS


def add_wechat(
    scope: Scope,
    name: str,
    show: Callable[[str], None],
    ask_digits: Callable[[], str],
    *,
    api_url: str | None = None,
    replace: bool = False,
) -> ChannelView:
    """Wait for the person to scan a QR code, and store the bot that this makes, paired with them.

    `show` is given the text to show as a QR code. `ask_digits` returns the number that WeChat shows, if it asks.
    """
    channel = make_channel(name, wechat.ADDRESS, secret="none yet", replies=True, api_url=api_url)._replace(secret=None)
    _check_place(scope, channel, replace)
    try:
        with sending.sender_for(scope).client_for(channel) as client:
            bot = sign_in(client, channel, show, ask_digits)
    except ServiceError as error:
        raise MindyouError("push_failed", "listeners.sign_in_failed", cause=error.outcome.cause) from None
    scope = scope.at(scope.runtime.now())
    return add(
        scope, name, bot.url, secret=bot.secret, replies=True, api_url=bot.api_url, paired=bot.paired, replace=replace
    )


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
            pacing.record_test(scope, name, None)
            _lift_waits(scope, name)
            return outcome
        pacing.record_test(scope, name, outcome.cause.say(scope.settings.language) if outcome.cause else outcome.status)
    raise MindyouError("push_failed", "channels.test_failed", name=name, cause=outcome.cause)


def remove(scope: Scope, name: str) -> ChannelView:
    """Delete a channel. Its waiting pushes fail, as will later ones of reminders that still name it."""
    with scope.db.transaction(scope.owner):
        channel = _get(scope, name)
        channels.delete(scope.db, scope.owner, name)
        listeners.drop_all_answers(scope.db, scope.owner, name)
        listeners.delete(scope.db, scope.owner, name)
        pairing.withdraw(scope, name)
        pacing.record_test(scope, name, None)
        _restart_pushes(scope, name)
        notes = scheduling.disable_if_homeless(scope)
        if ids := channels.named_by(scope.db, scope.owner, name):
            shown = ", ".join(map(str, ids[:_IDS_SHOWN])) + (", …" if len(ids) > _IDS_SHOWN else "")
            notes.append(phrase("channels.still_named", name=name, ids=shown))
    return _view(scope, channel, notes)


def snapshot(scope: Scope) -> Snapshot:
    digest = scheduling.choice(scope) if scheduling.current(scope) else None
    return Snapshot(channels.of_owner(scope.db, scope.owner), digest)


def undo_ticket(scope: Scope, name: str, before: Snapshot) -> str | None:
    """Return the text that `take_back` needs to undo what was just done to a channel. None if nothing changed."""
    after = snapshot(scope)
    return None if after == before else undoing.seal(scope, "channels", [name, before, _hash_of(after)])


def take_back(scope: Scope, ticket: str) -> list[str]:
    """Put the channels and the digest back as they were, and return any warnings. Refused if either has changed."""
    with scope.db.transaction(scope.owner):
        name, (rows, digest), expected = undoing.unseal(scope, "channels", ticket)
        now, before = snapshot(scope), [Channel(*row) for row in rows]
        if _hash_of(now) != expected:
            raise MindyouError("schedule_conflict", "reminders.too_late_to_undo", title=name)
        for channel in before:
            if channel not in now.channels:
                _save(scope, channel)
        warnings = () if name in {each.name for each in before} else remove(scope, name).warnings
        if digest and not scheduling.current(scope):
            scheduling.enable(scope, *digest)
    return list(warnings)


def _hash_of(state: Snapshot) -> str:
    return hashlib.sha256(json.dumps(state).encode()).hexdigest()


def _save(scope: Scope, channel: Channel) -> None:
    """Store the channel, and start its listener and its waiting pushes afresh."""
    earlier = channels.get(scope.db, scope.owner, channel.name)
    if earlier and (earlier.url, earlier.secret) != (channel.url, channel.secret):
        pacing.record_test(scope, channel.name, None)
    channels.save(scope.db, scope.owner, channel)
    _restart_listener(scope, channel)
    _lift_waits(scope, channel.name)
    _restart_pushes(scope, channel.name)


def _get(scope: Scope, name: str) -> Channel:
    known = {channel.name: channel for channel in channels.of_owner(scope.db, scope.owner)}
    if name not in known:
        raise scheduling.no_such_channel(list(known), "name")
    return known[name]


def _stays_its_kind(old: Channel, changes: Changes) -> bool:
    """Whether the edited channel is the same sort of thing. A relay's address does not show its kind, so it stays."""
    if "url" not in changes or changes.get("kind"):
        return (changes.get("kind") or old.kind) == old.kind
    if old.kind in BOTS:
        bot = BOTS[old.kind]
        return any(form and form.match(changes["url"].strip()) for form in (bot.address, bot.own_server))
    return old.kind in DIRECT and kind_of(changes["url"].strip()) in (old.kind, "webhook")


def _check_place(scope: Scope, channel: Channel, replace: bool) -> None:
    """Raise if the name is taken, the owner has too many channels, or the fallback does not exist."""
    names = channels.names(scope.db, scope.owner)
    if channel.name in names and not replace:
        raise MindyouError("already_exists", "channels.exists", field="name", name=channel.name)
    if channel.name not in names and len(names) >= MOST_CHANNELS:
        raise QuotaError("limit_exceeded", "channels.too_many", limit=MOST_CHANNELS)
    if channel.fallback is not None and channel.fallback not in names:
        raise MindyouError("not_found", "channels.no_fallback", field="fallback", name=channel.fallback)
    fallback = channels.get(scope.db, scope.owner, channel.fallback or "")
    if fallback and fallback.kind in BOTS and not BOTS[fallback.kind].takes_pushes:
        raise MindyouError("invalid_argument", "listeners.no_pushes", field="fallback", name=fallback.name)


def _restart_listener(scope: Scope, channel: Channel) -> None:
    """Replace the channel's listener, so that a worker starts it afresh. The same bot resumes from its cursor."""
    bot = hashlib.sha256(BOTS[channel.kind].identity(channel).encode()).hexdigest() if channel.replies else ""
    before = listeners.of_bot(scope.db, bot)
    if before and before.owner != scope.owner:
        raise MindyouError("already_exists", "listeners.bot_of_another", field="url")
    if before and before.channel != channel.name:
        raise MindyouError("already_exists", "listeners.bot_in_use", field="url", name=before.channel)
    if not before:
        listeners.drop_all_answers(scope.db, scope.owner, channel.name)
        pairing.withdraw(scope, channel.name)
    listeners.delete(scope.db, scope.owner, channel.name)
    if channel.replies:
        cursor, heard_at = (before.resume_from, before.heard_at) if before else (None, None)
        listeners.add(scope.db, Listener(scope.owner, channel.name, bot, cursor, heard_at=heard_at))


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
    listener = (
        next((each for each in status.of_listeners(scope) if each.channel == channel.name), None)
        if channel.replies
        else None
    )
    return ChannelView(
        channel.name,
        channel.kind,
        redact(channel.url),
        channel.secret is not None,
        channel.is_default,
        channel.fallback,
        channel.daily_quota,
        None if channel.daily_quota is None else used,
        tuple(map(scope.warning, notes)),
        listener.state if listener else None,
        listener is not None and not listener.paired,
    )

"""Putting digests in the outbox: on a schedule, or by hand."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from mindyou.catalogue import Phrase, phrase
from mindyou.engine import faults, heartbeat
from mindyou.engine.digest import composing
from mindyou.engine.reminders import saving
from mindyou.engine.runtime import Runtime, Scope
from mindyou.model import lifecycle
from mindyou.model.channel import Channel
from mindyou.model.delivery import DIGEST, Delivery, Reason
from mindyou.model.errors import MindyouError
from mindyou.model.limits import KEPT_FOR_REMINDERS
from mindyou.schedule import occurrences
from mindyou.schedule.describe import describe
from mindyou.store import channels, clock, deliveries, digests, state
from mindyou.store.digests import DigestPlan

_BATCH = 20
_LAST_CHOICE = "last_digest"
_FAULTY_REST = timedelta(hours=1)


class Choice(NamedTuple):
    """The arguments of `enable`."""

    cron: str
    channel: str | None
    """None follows the default channel."""


class DigestView(NamedTuple):
    cron: str
    schedule: str
    """In plain words."""
    channel: str | None
    next_at: datetime
    warnings: tuple[str, ...] = ()


def enable(scope: Scope, cron: str | None = None, channel: str | None = None) -> DigestView:
    """Turn the digest on, or change its schedule. With no channel named, it goes to the default or the only one."""
    scope.require_sound_config()
    cron = composing.DEFAULT_CRON if cron is None else cron
    try:
        next_at = occurrences.first(composing.schedule_of(scope, cron), scope.now)
    except MindyouError as error:
        error.field = "cron"
        raise
    with scope.db.transaction(scope.owner):
        chosen = _chosen(scope, channel)
        plan = DigestPlan(scope.owner, cron, None if channel is None and chosen.is_default else chosen.name, next_at)
        digests.save(scope.db, plan)
        clock.move_mark(scope.db, scope.now)
    return _view(scope, plan, _cautions(scope, plan, chosen))


def disable(scope: Scope) -> bool:
    """Turn the digest off, and withdraw any that is waiting. Returns whether it was on."""
    with scope.db.transaction(scope.owner):
        _withdraw(scope, "closed")
        if plan := digests.get(scope.db, scope.owner):
            state.write(scope.db, scope.owner, _LAST_CHOICE, [plan.cron, plan.channel])
        return digests.delete(scope.db, scope.owner)


def current(scope: Scope) -> DigestView | None:
    """The digest's schedule and next time, or None if it is off."""
    plan = digests.get(scope.db, scope.owner)
    return plan and _view(scope, _retimed(scope, plan), [])


def choice(scope: Scope) -> Choice:
    """What the digest is set to or, while it is off, was last set to. A channel that has gone is left out."""
    plan = digests.get(scope.db, scope.owner)
    last = state.read(scope.db, scope.owner, _LAST_CHOICE) or (composing.DEFAULT_CRON, None)
    cron, channel = (plan.cron, plan.channel) if plan else last
    return Choice(cron, channel if channel in channels.names(scope.db, scope.owner) else None)


def retime(scope: Scope) -> None:
    """Move the next digest to its time in the owner's present zone. The caller's transaction holds the owner."""
    plan = digests.get(scope.db, scope.owner)
    if plan and (moved := _retimed(scope, plan)) != plan:
        digests.save(scope.db, moved)


def disable_if_homeless(scope: Scope) -> list[Phrase]:
    """Turn the digest off if its channel is gone, and return a note that says so. Call it after changing channels."""
    plan = digests.get(scope.db, scope.owner)
    if plan is None or _destination(scope, plan) in channels.names(scope.db, scope.owner):
        return []
    disable(scope)
    return [phrase("digest.homeless")]


def require_sendable(scope: Scope, channel: str | None) -> str:
    """The name of the channel that a manual digest would go to. Raises if there is none, or mindyou is off."""
    if not scope.is_on:
        raise MindyouError("not_allowed", "reminders.switched_off")
    plan = digests.get(scope.db, scope.owner)
    return _chosen(scope, plan.channel if plan and channel is None else channel).name


def queue_now(scope: Scope, text: str, channel: str | None = None) -> Delivery:
    """Put a composed digest in the outbox, in place of any that waits there, and return its delivery."""
    with scope.db.transaction(scope.owner):
        return _post(scope, require_sendable(scope, channel), scope.now, "manual", text)


def fire_batch(runtime: Runtime, owner: str | None) -> int:
    """Queue a batch of the digests that are due, for one owner or for all. Returns how many.

    Each is queued without text, and composed when it is sent.
    """
    db, fired = runtime.db, 0
    for plan in digests.due(db, owner, runtime.now(), _BATCH):
        with db.transaction():
            if db.take_free([plan.owner]) and digests.get(db, plan.owner) == plan:
                _fire(runtime.scope(plan.owner), plan)
                fired += 1
    return fired


def no_such_channel(known: Sequence[str], field: str) -> MindyouError:
    """The error for an unknown channel. It omits the name, which may be a secret address given by mistake."""
    key = "channels.not_found" if known else "channels.none_yet"
    return MindyouError("not_found", key, field=field, names=", ".join(known))


def _retimed(scope: Scope, plan: DigestPlan) -> DigestPlan:
    """The plan with its next time in the present zone. One that is overdue stays so, and none goes out twice."""
    if plan.next_at <= scope.now or scope.settings.faults:
        return plan
    after = max(scope.now, digests.last_fired_for(scope.db, scope.owner) or scope.now)
    return plan._replace(next_at=occurrences.next_after(composing.schedule_of(scope, plan.cron), after) or plan.next_at)


def _fire(scope: Scope, plan: DigestPlan) -> None:
    """Queue the latest due digest and schedule the next. A faulty plan is logged and tried again in an hour."""
    try:
        occurrence, _, following = occurrences.catch_up(
            composing.schedule_of(scope, plan.cron), plan.next_at, scope.now
        )
        name = _destination(scope, plan) or _chosen(scope, None).name
    except Exception as error:
        faults.record(scope.runtime.home, "digest", error)
        digests.save(scope.db, plan._replace(next_at=scope.now + _FAULTY_REST))
        return
    _post(scope, name, occurrence, "due", "")
    if following:
        digests.save(scope.db, plan._replace(next_at=following))
    else:
        digests.delete(scope.db, scope.owner)


def _post(scope: Scope, channel: str, occurrence_at: datetime, reason: Reason, text: str) -> Delivery:
    """Queue a digest in place of any that is still waiting."""
    _withdraw(scope, "superseded")
    push = saving.numbered(scope, lifecycle.new_digest(scope.owner, channel, occurrence_at, reason, text, scope.now))
    saving.save_deliveries(scope, [push])
    saving.trim_history(scope, [(scope.owner, DIGEST)])
    return push


def _withdraw(scope: Scope, cause: str) -> None:
    waiting = deliveries.outstanding(scope.db, [(scope.owner, DIGEST)])
    saving.save_deliveries(scope, [lifecycle.withdrawn(push, cause, scope.now) for push in waiting])


def _destination(scope: Scope, plan: DigestPlan) -> str | None:
    return plan.channel or channels.defaults(scope.db, [scope.owner]).get(scope.owner)


def _chosen(scope: Scope, name: str | None) -> Channel:
    """The named channel or, with no name, the default or only one. Raises if there is none."""
    known = channels.of_owner(scope.db, scope.owner)
    for channel in known:
        if channel.name == name or (name is None and (channel.is_default or len(known) == 1)):
            return channel
    names = [channel.name for channel in known]
    if name is None and known:
        raise MindyouError("invalid_argument", "digest.which_channel", field="channel", names=", ".join(names))
    raise no_such_channel(names, "channel")


def _cautions(scope: Scope, plan: DigestPlan, channel: Channel) -> list[Phrase]:
    notes = [] if scope.is_on else [phrase("reminders.receipt_switched_off")]
    if not heartbeat.worker_is_running(scope):
        notes.append(phrase("digest.no_worker"))
    if channel.daily_quota is not None and channel.fallback is None:
        room = max(0, channel.daily_quota - KEPT_FOR_REMINDERS)
        schedule, start = composing.schedule_of(scope, plan.cron), occurrences.just_before(plan.next_at)
        first_ones = occurrences.upcoming(schedule, start, min(room, 24 * 60) + 1)
        if first_ones[-1] - plan.next_at < timedelta(days=1):
            notes.append(phrase("digest.over_quota", name=channel.name, count=room, kept=KEPT_FOR_REMINDERS))
    return notes


def _view(scope: Scope, plan: DigestPlan, notes: list[Phrase]) -> DigestView:
    language = scope.settings.language
    words = describe(composing.schedule_of(scope, plan.cron)._replace(on_gap="skip"), language)
    warnings = tuple(map(scope.warning, notes))
    return DigestView(plan.cron, words, _destination(scope, plan), plan.next_at, warnings)

"""Checking that reminders can be stored, fired and delivered."""

import os
from collections import Counter, defaultdict
from datetime import datetime, timedelta

from mindyou.catalogue import phrase
from mindyou.engine import clock_jumps, faults, heartbeat
from mindyou.engine.conversations import kept_requests, outage
from mindyou.engine.digest import scheduling
from mindyou.engine.listeners import status
from mindyou.engine.push import pacing
from mindyou.engine.rules import library
from mindyou.engine.runtime import LOCAL, Runtime, Scope
from mindyou.model.delivery import Delivery, to_channel
from mindyou.model.errors import StoreUnavailableError
from mindyou.model.finding import Finding
from mindyou.store import channels, outbox, reminders
from mindyou.store.database import time_limit
from mindyou.store.outbox import Lane

_RECENT = timedelta(days=3)
_MOST_FAULTS = 5
_WRITE_SECONDS = 5
_STUCK = timedelta(minutes=2)
_CONSIDERED = 1_000


def findings(scope: Scope) -> list[Finding]:
    """The result of every check. Those on the store, config, clock and fault log are for the owner `local` only."""
    installation = (
        [*_store(scope), *outage_findings(scope.runtime), *_config(scope), *_clock(scope), *_faults(scope)]
        if scope.owner == LOCAL
        else []
    )
    rules = library.findings(scope, os.getcwd() if scope.owner == scope.runtime.owner else None)
    return [*installation, *_reminders(scope), *_running(scope), *rules, *_pushes(scope), *_orphans(scope)]


def changing_findings(scope: Scope) -> list[Finding]:
    """The findings on the worker and on pushes. They are cheap to make, so a page can poll them."""
    return [*_running(scope), *_pushes(scope)]


def _store(scope: Scope) -> list[Finding]:
    path = scope.db.location
    if damage := scope.db.damage():
        return [Finding("store", "problem", phrase("store.damaged", path=path, cause="; ".join(damage)))]
    try:
        with time_limit(_WRITE_SECONDS):
            scope.db.check_writable()
    except StoreUnavailableError as error:
        return [Finding("store", "problem", error.phrase)]
    return [Finding("store", "ok", phrase("setup.doctor_store_sound", path=path))]


def outage_findings(runtime: Runtime) -> list[Finding]:
    """Say whether hooks are skipping the store, and whether requests wait in files. This needs no store."""
    found = [Finding("store", "warning", phrase("setup.doctor_skipping"))] if outage.has_just_failed(runtime) else []
    if count := kept_requests.count(runtime):
        found.append(
            Finding("store", "problem", phrase("setup.doctor_kept", count=count, path=outage.kept_folder(runtime)))
        )
    return found


def _config(scope: Scope) -> list[Finding]:
    settings = scope.settings
    return [
        *(Finding("config", "problem", phrase("setup.doctor_as_said", text=text)) for text in settings.faults),
        *(Finding("config", "warning", phrase("setup.doctor_as_said", text=text)) for text in settings.warnings),
    ]


def _clock(scope: Scope) -> list[Finding]:
    if false_time := clock_jumps.pending(scope):
        key = "setup.doctor_clock_behind"
    elif (last := clock_jumps.last_rewind(scope)) and scope.now - last.at < _RECENT:
        key, false_time = "setup.doctor_clock_rewound", last.false_time
    else:
        return []
    return [Finding("clock", "warning", phrase(key, at=f"{scope.local(false_time):%Y-%m-%d %H:%M}"))]


def _faults(scope: Scope) -> list[Finding]:
    recent = faults.since(scope.runtime.home, scope.now - _RECENT)
    counts = Counter((fault.during, fault.cause) for fault in recent)
    latest = {(fault.during, fault.cause): fault.at for fault in recent}
    return [
        Finding(
            "faults",
            "warning",
            phrase(
                "setup.doctor_fault",
                during=during,
                cause=cause,
                count=counts[during, cause],
                at=f"{scope.local(at):%Y-%m-%d %H:%M}",
            ),
        )
        for (during, cause), at in sorted(latest.items(), key=lambda entry: entry[1])[-_MOST_FAULTS:]
    ]


def _reminders(scope: Scope) -> list[Finding]:
    summary = phrase(
        "setup.doctor_reminders",
        count=reminders.count_open(scope.db, scope.owner),
        now=f"{scope.local(scope.now):%Y-%m-%d %H:%M}",
        zone=scope.settings.time_zone,
    )
    return [
        Finding("reminders", "ok", summary),
        *(
            Finding("reminders", "problem", phrase("store.unreadable_reminder", id=reminder_id))
            for reminder_id in reminders.unreadable_ids(scope.db, scope.owner)
        ),
    ]


def _running(scope: Scope) -> list[Finding]:
    if heartbeat.worker_is_running(scope):
        worker = Finding("worker", "ok", phrase("setup.doctor_worker_running"))
    elif channels.defaults(scope.db, [scope.owner]) and reminders.earliest_next_at(scope.db, scope.owner):
        worker = Finding("worker", "warning", phrase("setup.doctor_worker_needed"))
    else:
        worker = Finding("worker", "ok", phrase("setup.doctor_worker_stopped"))
    return [worker] if scope.is_on else [worker, Finding("switch", "warning", phrase("reminders.receipt_switched_off"))]


def _pushes(scope: Scope) -> list[Finding]:
    """The findings on channels, pushes, listeners and the digest."""
    names = channels.names(scope.db, scope.owner)
    summary = [Finding("channels", "ok", phrase("deliveries.channels", names=", ".join(names)))] if names else []
    return [
        *summary,
        *_unusable(scope, names),
        *_troubled(scope, names),
        *_stuck(scope, names),
        *status.findings(scope),
        *_digest(scope),
    ]


def _unusable(scope: Scope, names: list[str]) -> list[Finding]:
    """A problem for each channel that failed its test, and a warning if there are channels but no default."""
    found = [
        Finding("channels", "problem", phrase("deliveries.test_failed", name=name, at=_shown(scope, at), cause=cause))
        for name in names
        for at, cause in filter(None, [pacing.failed_test(scope, name)])
    ]
    if names and not channels.defaults(scope.db, [scope.owner]):
        found.append(Finding("channels", "warning", phrase("deliveries.no_default")))
    return found


def _orphans(scope: Scope) -> list[Finding]:
    """A problem for each deleted channel that open reminders still push to."""
    gone = channels.named_by_any(scope.db, scope.owner).difference(channels.names(scope.db, scope.owner))
    return [Finding("channels", "problem", phrase("deliveries.channel_gone", name=name)) for name in sorted(gone)]


def _troubled(scope: Scope, names: list[str]) -> list[Finding]:
    """One finding for each channel with recent failures: a problem, or a warning if it has worked since."""
    by_channel = defaultdict(list)
    for push in outbox.troubled(scope.db, scope.owner, scope.now - _RECENT, _CONSIDERED):
        by_channel[push.channel or ""].append(push)
    return [
        Finding(
            "pushes",
            "problem" if name in names and _still_fails(scope, name, latest) else "warning",
            phrase(
                "deliveries.troubled",
                name=name,
                count=1 + len(earlier),
                at=_shown(scope, latest.updated_at),
                cause=latest.cause,
            ),
        )
        for name, (latest, *earlier) in by_channel.items()
    ]


def _still_fails(scope: Scope, name: str, latest: Delivery) -> bool:
    sent_at = channels.pace(scope.db, scope.owner, name).last_sent_at
    return latest.state == "failed" and (sent_at is None or sent_at <= latest.updated_at)


def _stuck(scope: Scope, names: list[str]) -> list[Finding]:
    """One warning for each channel whose pushes have waited more than two minutes."""
    found = []
    for name in names:
        if waiting := outbox.stuck(scope.db, Lane(scope.owner, to_channel(name)), scope.now - _STUCK, _CONSIDERED):
            idle = "deliveries.in_line" if heartbeat.worker_is_running(scope) else "deliveries.no_worker"
            since = _shown(scope, min(push.created_at for push in waiting))
            cause = waiting[0].cause or phrase(idle)
            message = phrase("deliveries.stuck", name=name, count=len(waiting), at=since, cause=cause)
            found.append(Finding("pushes", "warning", message))
    return found


def _digest(scope: Scope) -> list[Finding]:
    plan = scheduling.current(scope)
    if plan is None:
        return []
    if not heartbeat.worker_is_running(scope):
        return [Finding("digest", "warning", phrase("digest.no_worker"))]
    return [Finding("digest", "ok", phrase("digest.next", when=_shown(scope, plan.next_at)))]


def _shown(scope: Scope, instant: datetime) -> str:
    return f"{scope.local(instant):%Y-%m-%d %H:%M}"

"""Checking that reminders can be stored, fired and delivered."""

import os
from collections import Counter
from datetime import timedelta

from mindyou.catalogue import phrase
from mindyou.engine import clock_jumps, faults, heartbeat
from mindyou.engine.push import checks
from mindyou.engine.rules import library
from mindyou.engine.runtime import LOCAL, Scope
from mindyou.model.finding import Finding
from mindyou.store import reminders

_RECENT = timedelta(days=3)
_MOST_FAULTS = 5


def findings(scope: Scope) -> list[Finding]:
    """What concerns the whole installation is shown only to its operator."""
    installation = [*_store(scope), *_config(scope), *_clock(scope), *_faults(scope)] if scope.owner == LOCAL else []
    rules = library.findings(scope, os.getcwd() if scope.owner == scope.runtime.owner else None)
    return [*installation, *_reminders(scope), *_running(scope), *rules, *checks.findings(scope)]


def _store(scope: Scope) -> list[Finding]:
    path = scope.db.location
    if damage := scope.db.damage():
        return [Finding("store", "problem", phrase("store.damaged", path=path, cause="; ".join(damage)))]
    return [Finding("store", "ok", phrase("setup.doctor_store_sound", path=path))]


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
    running = heartbeat.worker_is_running(scope)
    worker = Finding(
        "worker", "ok", phrase("setup.doctor_worker_running" if running else "setup.doctor_worker_stopped")
    )
    return [worker] if scope.is_on else [worker, Finding("switch", "warning", phrase("reminders.receipt_switched_off"))]

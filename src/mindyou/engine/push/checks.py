"""What `doctor` says about channels, pushes and the digest."""

from collections import defaultdict
from datetime import datetime, timedelta

from mindyou.catalogue import phrase
from mindyou.engine import heartbeat
from mindyou.engine.digest import scheduling
from mindyou.engine.runtime import Scope
from mindyou.model.delivery import Delivery, to_channel
from mindyou.model.finding import Finding
from mindyou.store import channels, outbox
from mindyou.store.outbox import Lane

_RECENT = timedelta(days=3)
_STUCK = timedelta(minutes=2)
_CONSIDERED = 1_000


def findings(scope: Scope) -> list[Finding]:
    names = channels.names(scope.db, scope.owner)
    summary = [Finding("channels", "ok", phrase("deliveries.channels", names=", ".join(names)))] if names else []
    return [*summary, *_troubled(scope, names), *_stuck(scope, names), *_digest(scope)]


def _troubled(scope: Scope, names: list[str]) -> list[Finding]:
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

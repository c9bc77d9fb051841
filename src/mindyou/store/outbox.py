"""The pushes that wait to be sent, and senders' leases on them."""

import os
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from mindyou.model import lifecycle
from mindyou.model.delivery import CHANNEL_PREFIX, Delivery
from mindyou.store.database import Database, instant
from mindyou.store.deliveries import TABLE
from mindyou.store.state import SWITCHED_ON

LEASE = timedelta(seconds=20)

_PAGE = 200
_RUNNING = (
    f"{SWITCHED_ON.format(table='deliveries')} AND NOT EXISTS (SELECT 1 FROM reminders"
    " WHERE reminders.owner = deliveries.owner AND reminders.id = reminder_id AND status = 'paused')"
)
# A lease that ends too far ahead was given before the clock was set back.
_SENDABLE = f"send_at <= ? AND (lease_until IS NULL OR lease_until <= ? OR lease_until > ?) AND {_RUNNING}"
_LEASED = "owner = ? AND id = ? AND lease_token = ?"


class Lane(NamedTuple):
    """One owner's pushes to one channel."""

    owner: str
    destination: str


class Backlog(NamedTuple):
    """A lane that has pushes to send, with a lower bound on their number."""

    lane: Lane
    at_least: int
    kind: str | None
    """None when the channel has been removed."""
    rests_until: datetime | None


class Lease(NamedTuple):
    """One sender's temporary right to send one push."""

    owner: str
    delivery_id: int
    token: str
    """New each time that the push is taken, so that a sender who has lost it can change nothing."""
    push_id: str


def backlogs(db: Database, owner: str | None, now: datetime) -> list[Backlog]:
    """Return every lane that has a push to take. Each page starts at a new lane, so a long one is not read through."""
    beyond = "(owner, destination) > (?, ?)" if owner is None else "owner = ? AND destination > ?"
    sql = f"""SELECT page.owner, destination, COUNT(*), kind, rests_until FROM (
            SELECT owner, destination FROM deliveries WHERE {beyond} AND {_SENDABLE}
            ORDER BY owner, destination LIMIT {_PAGE}
        ) AS page
        LEFT JOIN channels ON channels.owner = page.owner AND name = SUBSTR(destination, {len(CHANNEL_PREFIX) + 1})
        GROUP BY page.owner, destination, kind, rests_until ORDER BY page.owner, destination"""
    times, after = _times(db, now), Lane(owner or "", "")
    found: list[Backlog] = []
    while True:
        page = [
            Backlog(Lane(*lane), count, kind, None if rest is None else instant(rest))
            for *lane, count, kind, rest in db.rows(sql, (*after, *times))
        ]
        found += page
        if sum(backlog.at_least for backlog in page) < _PAGE:
            return found
        after = page[-1].lane


def take(db: Database, lane: Lane, now: datetime) -> Lease | None:
    """Lease the lane's oldest push that is due and that no sender holds. Return None if there is none."""
    token, times = os.urandom(8).hex(), _times(db, now)
    rows = db.rows(
        f"""UPDATE deliveries SET lease_token = ?, lease_until = ?, push_id = COALESCE(push_id, ?) WHERE id = (
            SELECT id FROM deliveries WHERE owner = ? AND destination = ? AND {_SENDABLE}
            ORDER BY send_at, id LIMIT 1 {db.skip_locked}
        ) RETURNING id, push_id""",
        (token, times[1] + LEASE, os.urandom(16).hex(), *lane, *times),
    )
    return Lease(lane.owner, rows[0][0], token, rows[0][1]) if rows else None


def renew(db: Database, leases: Sequence[Lease], now: datetime) -> None:
    """Extend those of the leases that are still held."""
    until = db.lease_clock(now) + LEASE
    # One statement each: a transaction over several owners' rows could deadlock with one of theirs.
    for lease in leases:
        db.run(f"UPDATE deliveries SET lease_until = ? WHERE {_LEASED}", (until, *lease[:3]))


def held(db: Database, lease: Lease) -> Delivery | None:
    """Return the leased push, or None if it is deleted, damaged or now another sender's."""
    return next(iter(TABLE.select(db, f"WHERE {_LEASED} {db.for_update}", lease[:3])), None)


def release(db: Database, lease: Lease) -> None:
    db.run(f"UPDATE deliveries SET lease_token = NULL, lease_until = NULL WHERE {_LEASED}", lease[:3])


def is_leased(db: Database, push: Delivery, now: datetime) -> bool:
    sql = "SELECT 1 FROM deliveries WHERE owner = ? AND id = ? AND lease_until > ?"
    return bool(db.rows(sql, (push.owner, push.id, db.lease_clock(now))))


def fail_unreadable(db: Database, lease: Lease, cause: str) -> None:
    """Fail the leased push, whose row cannot be read."""
    fields = lifecycle.unreadable_push(cause)
    db.run(f"UPDATE deliveries SET {_assigning(fields)} WHERE {_LEASED}", (*fields.values(), *lease[:3]))


def waiting_in(db: Database, lane: Lane) -> list[Delivery]:
    """Return the lane's waiting pushes, whether or not they are due."""
    return TABLE.select(db, f"WHERE owner = ? AND destination = ? AND send_at IS NOT NULL {db.for_update}", lane)


def same_round(db: Database, delivery: Delivery, destination: str) -> Delivery | None:
    """Return the delivery of the same occurrence and round to another destination, if there is one."""
    clauses = "WHERE owner = ? AND reminder_id = ? AND occurrence_at = ? AND destination = ? AND round = ?"
    key = (delivery.owner, delivery.reminder_id, delivery.occurrence_at, destination, delivery.round)
    return next(iter(TABLE.select(db, clauses, key)), None)


def last_pushed_occurrence(db: Database, owner: str, reminder_id: int) -> datetime | None:
    """Return the latest occurrence of which a service has taken at least one part."""
    sql = "SELECT MAX(occurrence_at) FROM deliveries WHERE owner = ? AND reminder_id = ? AND parts_sent > 0"
    ((latest,),) = db.rows(sql, (owner, reminder_id))
    return None if latest is None else instant(latest)


def to_escalate(db: Database, owner: str | None, now: datetime, limit: int) -> list[tuple[str, int, int]]:
    """The owner, reminder id and id of conversation deliveries that may need a push by now."""
    # `owner || ''` makes the planner use the index of `escalate_at`, instead of reading the owner's whole history.
    mine, parameters = ("", ()) if owner is None else ("AND owner || '' = ?", (owner,))
    return db.rows(
        f"SELECT owner, reminder_id, id FROM deliveries WHERE escalate_at <= ? AND {_RUNNING} {mine}"
        " ORDER BY escalate_at LIMIT ?",
        (now, *parameters, limit),
    )


def never_pushed_to(db: Database, lane: Lane) -> list[Delivery]:
    """Return the conversation deliveries that the lane has had no push for, important ones first.

    They are the latest round of each open occurrence.
    """
    same_occurrence = (
        "other.owner = deliveries.owner AND other.reminder_id = deliveries.reminder_id"
        " AND other.occurrence_at = deliveries.occurrence_at"
    )
    return TABLE.select(
        db,
        f"""JOIN reminders ON reminders.owner = deliveries.owner AND reminders.id = reminder_id
            AND due_since = deliveries.occurrence_at
        WHERE reminders.owner = ? AND status = 'active' AND destination NOT LIKE ? AND reason <> 'recall'
        AND state <> 'missed'
        AND NOT EXISTS (SELECT 1 FROM deliveries AS other WHERE {same_occurrence} AND (
            (other.round > deliveries.round AND other.reason <> 'recall')
            OR (other.round = deliveries.round AND other.destination = ?)))
        ORDER BY important DESC, deliveries.occurrence_at DESC, reminder_id""",
        (lane.owner, f"{CHANNEL_PREFIX}%", lane.destination),
    )


def forget_escalation(db: Database, owner: str, delivery_id: int) -> None:
    """Stop considering a delivery whose row cannot be read for the default channel."""
    fields = lifecycle.unreadable_escalation()
    sql = f"UPDATE deliveries SET {_assigning(fields)} WHERE owner = ? AND id = ?"
    db.run(sql, (*fields.values(), owner, delivery_id))


def causes_by_id(db: Database, owner: str) -> dict[int, str | None]:
    """Return the cause of each waiting push, by its id."""
    return dict(db.rows("SELECT id, cause FROM deliveries WHERE owner = ? AND send_at IS NOT NULL", (owner,)))


def stuck(db: Database, lane: Lane, before: datetime, limit: int) -> list[Delivery]:
    """Return the lane's pushes that were made before `before` and still wait, except dates that await their hour."""
    clauses = f"WHERE owner = ? AND destination = ? AND send_at IS NOT NULL AND created_at < ? AND {_RUNNING}"
    is_held_up = "(quiet = 0 OR cause IS NOT NULL OR send_at < ?)"
    return TABLE.select(db, f"{clauses} AND {is_held_up} ORDER BY send_at LIMIT ?", (*lane, before, before, limit))


def troubled(db: Database, owner: str, since: datetime, limit: int) -> list[Delivery]:
    """Pushes that failed or may have, latest first."""
    clauses = "WHERE owner = ? AND state IN ('failed', 'unknown') AND route IS NULL AND updated_at >= ?"
    return TABLE.select(db, f"{clauses} ORDER BY updated_at DESC, id DESC LIMIT ?", (owner, since, limit))


def _assigning(columns: Iterable[str]) -> str:
    return ", ".join(f"{column} = ?" for column in columns)


def _times(db: Database, now: datetime) -> tuple[datetime, datetime, datetime]:
    """The parameters of `_SENDABLE`."""
    lease_now = db.lease_clock(now)
    return now, lease_now, lease_now + 3 * LEASE

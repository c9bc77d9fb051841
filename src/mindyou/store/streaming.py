"""Queries for the stream of deliveries."""

from collections.abc import Sequence
from datetime import datetime

from mindyou.model.delivery import ANY_CONVERSATION, Delivery, to_conversation
from mindyou.store.database import Database, places
from mindyou.store.deliveries import TABLE


def waiting_ids(db: Database, owner: str, conversation: str | None, now: datetime) -> list[int]:
    """Of what waits for one conversation, or for any; oldest first."""
    destination = "destination LIKE ?" if conversation is None else "destination = ?"
    # The first condition on the state is the index's own, without which the planner would not use it.
    rows = db.rows(
        f"SELECT id FROM deliveries WHERE owner = ? AND {destination} AND state IN ('waiting', 'sent')"
        " AND state <> 'sent' AND (expires_at IS NULL OR expires_at >= ?)"
        " AND EXISTS (SELECT 1 FROM reminders WHERE reminders.owner = deliveries.owner"
        " AND reminders.id = reminder_id AND status = 'active') ORDER BY occurrence_at, id",
        (owner, f"{ANY_CONVERSATION}%" if conversation is None else to_conversation(conversation), now),
    )
    return [delivery_id for (delivery_id,) in rows]


def by_id(db: Database, owner: str, ids: Sequence[int]) -> list[Delivery]:
    found = TABLE.select(db, f"WHERE id IN ({places(ids)}) ORDER BY occurrence_at, id", ids) if ids else []
    # Naming the owner in the query would lead the planner through their whole history.
    return [delivery for delivery in found if delivery.owner == owner]

"""All that the idle hook reads about rules, apart from their other queries so that it loads none of them."""

from mindyou.store.database import Database

REVISION = "rules_revision"
"""In `state`: goes up with every change to an owner's `personal_rules`."""


def index(db: Database, owner: str, fingerprint: str, kind: str) -> str | None:
    """None if the set is not cached."""
    rows = db.rows(
        "SELECT body FROM rule_indexes WHERE owner = ? AND stamp = ? AND kind = ?", (owner, fingerprint, kind)
    )
    return rows[0][0] if rows else None


def has_held_advice(db: Database, owner: str, conversation_id: str, agent: str) -> bool:
    """Advice is held, or a rule has made the turn go on."""
    sql = (
        "SELECT 1 FROM rule_marks WHERE owner = ? AND conversation = ? AND agent = ?"
        " AND (held_for IS NOT NULL OR continued = 1) LIMIT 1"
    )
    return bool(db.rows(sql, (owner, conversation_id, agent)))


def has_failures(db: Database, owner: str, conversation_id: str) -> bool:
    sql = "SELECT 1 FROM tool_failures WHERE owner = ? AND conversation = ? LIMIT 1"
    return bool(db.rows(sql, (owner, conversation_id)))


def has_new_drafts(db: Database, owner: str, conversation_id: str) -> bool:
    sql = "SELECT 1 FROM rule_drafts WHERE owner = ? AND conversation = ? AND state = 'new' LIMIT 1"
    return bool(db.rows(sql, (owner, conversation_id)))

"""The queries about rules that the idle hook makes. They are apart from the rest so that it loads no rule model."""

from mindyou.store.database import Database

REVISION = "rules_revision"
"""The key in `state` of a number that goes up with every change to an owner's `personal_rules`."""


def index(db: Database, owner: str, fingerprint: str, kind: str) -> str | None:
    """Return the cached index for a kind of event, or None if this set of rules is not cached."""
    rows = db.rows(
        "SELECT body FROM rule_indexes WHERE owner = ? AND stamp = ? AND kind = ?", (owner, fingerprint, kind)
    )
    return rows[0][0] if rows else None


def has_held_advice(db: Database, owner: str, conversation_id: str, agent: str) -> bool:
    """Whether advice waits for a later event, or a rule has continued the turn and its mark must be reset."""
    sql = (
        "SELECT 1 FROM rule_marks WHERE owner = ? AND conversation = ? AND agent = ?"
        " AND (held_for IS NOT NULL OR continued = 1) LIMIT 1"
    )
    return bool(db.rows(sql, (owner, conversation_id, agent)))


def has_failures(db: Database, owner: str, conversation_id: str) -> bool:
    """Whether the conversation has failed tool calls whose fix has not been seen."""
    sql = "SELECT 1 FROM tool_failures WHERE owner = ? AND conversation = ? LIMIT 1"
    return bool(db.rows(sql, (owner, conversation_id)))


def has_new_drafts(db: Database, owner: str, conversation_id: str) -> bool:
    """Whether the conversation has drafts that have not been offered."""
    sql = "SELECT 1 FROM rule_drafts WHERE owner = ? AND conversation = ? AND state = 'new' LIMIT 1"
    return bool(db.rows(sql, (owner, conversation_id)))

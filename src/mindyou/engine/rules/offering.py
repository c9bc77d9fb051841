"""Offering to keep a lesson as a rule. It goes with a typed prompt: the task is over, and it costs no model call."""

from mindyou.engine.runtime import Scope
from mindyou.model.conversation import Conversation
from mindyou.model.event import Effect, Item
from mindyou.model.rule import Draft
from mindyou.rules import lessons
from mindyou.store import rules as stored_rules

_PRIORITY = 40
_MOST_AT_ONCE = 2


def items(scope: Scope, conversation: Conversation, wished: bool) -> list[Item]:
    """Offer the best of the conversation's new drafts. `wished` says that the user asks for something to be kept."""
    new = [
        draft
        for draft in stored_rules.drafts(scope.db, scope.owner)
        if draft.state == "new" and draft.conversation == conversation.id
    ]
    first_seen = stored_rules.first_sightings(scope.db, scope.owner)
    new.sort(key=lambda draft: _rank(draft, first_seen))
    # The rest would follow one by one. They can still be listed, and are offered if their error is solved again.
    for draft in new[_MOST_AT_ONCE:]:
        stored_rules.save_draft(scope.db, draft._replace(conversation=None))
    wish = [Item(_PRIORITY, scope.say("advice.wish"))] if wished else []
    lead = scope.say("advice.offer")
    return wish + [
        Item(_PRIORITY, lead, _record(draft), effects=(Effect("offer", draft.id),)) for draft in new[:_MOST_AT_ONCE]
    ]


def _rank(draft: Draft, first_seen: dict[str, str]) -> tuple[bool, bool, int]:
    """Lower is better: an error from an earlier conversation, then one of the setup, then the first to be solved."""
    is_new = first_seen.get(lessons.signature(draft.example), draft.conversation) == draft.conversation
    return is_new, lessons.kind_of(draft.example) != "setup", draft.id


def _record(draft: Draft) -> dict[str, object]:
    return {"draft": draft.id, "name": draft.rule.name, "pattern": draft.pattern, "failed": draft.example.arguments}

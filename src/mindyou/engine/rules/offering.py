"""Offering to keep a lesson as a rule. It goes with a typed prompt: the task is over, and it costs no model call."""

from mindyou.engine.runtime import Scope
from mindyou.model.conversation import Conversation
from mindyou.model.event import Effect, Item
from mindyou.model.rule import Draft
from mindyou.store import rules as stored_rules

_PRIORITY = 40
_MOST_AT_ONCE = 2


def items(scope: Scope, conversation: Conversation, wished: bool) -> list[Item]:
    """Offer the conversation's new drafts. `wished` says that the user has asked for something to be remembered."""
    new = [
        draft
        for draft in stored_rules.drafts(scope.db, scope.owner)
        if draft.state == "new" and draft.conversation == conversation.id
    ]
    wish = [Item(_PRIORITY, scope.say("advice.wish"))] if wished else []
    # The rest count as offered too, or they would follow one by one. They can still be listed.
    offered = tuple(Effect("offer", draft.id) for draft in new)
    lead = scope.say("advice.offer")
    return wish + [Item(_PRIORITY, lead, _record(draft), effects=offered) for draft in new[:_MOST_AT_ONCE]]


def _record(draft: Draft) -> dict[str, object]:
    return {"draft": draft.id, "name": draft.rule.name, "pattern": draft.pattern, "failed": draft.example.arguments}

"""Correcting a reply that promises a reminder in a turn that stored none."""

from mindyou.catalogue import say
from mindyou.engine.runtime import Scope
from mindyou.language.overlap import mentions
from mindyou.language.promises import promised
from mindyou.language.secrets import mask
from mindyou.model.conversation import Conversation
from mindyou.model.event import Effect, Item
from mindyou.model.text import language_of, shorten
from mindyou.store import reminders

_PRIORITY = 100
_COMPARED = 200
_QUOTED_CHARACTERS = 300


def corrections(scope: Scope, conversation: Conversation, reply: str) -> list[Item]:
    """The correction, if one is due. `conversation` is as it was before the reply.

    Only the reply to a typed prompt is corrected. The correction continues the turn as an automatic one, so there is
    never a second.
    """
    promise = promised(reply) if conversation.turn == "typed" else None
    if promise is None or conversation.typed_at is None:
        return []
    for reminder in reminders.newest_open(scope.db, scope.owner, _COMPARED):
        # One that was added through the shell belongs to no conversation, and the reply may speak of an older one.
        if reminder.updated_at >= conversation.typed_at or mentions(reply, reminder.text):
            return []
    record = {"text": shorten(mask(promise), _QUOTED_CHARACTERS), "written_by": "agent"}
    return [Item(_PRIORITY, say(language_of(promise), "framing.promised"), record, effects=(Effect("correction"),))]

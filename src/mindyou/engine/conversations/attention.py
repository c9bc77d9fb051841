"""Following an unbound reminder from being raised in a conversation until it settles."""

from mindyou.engine.reminders import saving
from mindyou.engine.runtime import Scope
from mindyou.language.deferring import says_not_yet
from mindyou.language.overlap import is_about, mentions
from mindyou.model import lifecycle
from mindyou.model.conversation import Conversation
from mindyou.model.lifecycle import ReminderState
from mindyou.store import reminders


def after_reply(scope: Scope, conversation: Conversation, reply: str | None) -> None:
    def transition(state: ReminderState) -> ReminderState:
        words = (state.reminder.text, state.reminder.title)
        mentioned = None if reply is None else any(mentions(reply, each) for each in words)
        return lifecycle.replied(state, scope.now, mentioned, conversation.turn == "typed")

    saving.advance(scope, reminders.raised_in(scope.db, scope.owner, conversation.id), transition)


def after_prompt(scope: Scope, conversation: Conversation, prompt: str, replied: bool) -> None:
    def transition(state: ReminderState) -> ReminderState:
        settling = scope.settings.settle == "on"
        if says_not_yet(prompt):
            return lifecycle.prompted(state, scope.now, "not_yet", settling)
        return lifecycle.prompted(
            state, scope.now, "it" if replied or is_about(prompt, state.reminder.text) else "other", settling
        )

    saving.advance(scope, reminders.raised_in(scope.db, scope.owner, conversation.id), transition)

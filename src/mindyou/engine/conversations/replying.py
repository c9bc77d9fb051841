"""Acting on "打完了" or "stop that". Only a plain "done" about one reminder changes anything without the model."""

from mindyou.catalogue import say
from mindyou.engine.conversations import records
from mindyou.engine.conversations.injection import Item
from mindyou.engine.runtime import Scope
from mindyou.language.overlap import is_about
from mindyou.language.replies import Reply
from mindyou.model.conversation import Conversation
from mindyou.model.reminder import Reminder, title_from
from mindyou.store import reminders

_PRIORITY = 95
_CONSIDERED = 200
_MOST_CANDIDATES = 5


def act(scope: Scope, conversation: Conversation, reply: Reply) -> list[Item]:
    raised = reminders.raised_in(scope.db, scope.owner, conversation.id)
    candidates = _candidates(scope, conversation, reply, raised)
    just_heard = [
        reminder
        for reminder in raised
        if reminder.just_raised and reminder.attention != "offered" and reminder in candidates
    ]
    if reply.kind == "done" and len(just_heard) == 1:
        from mindyou.engine.reminders import actions

        closed = actions.done(scope, just_heard[0].id)
        return [Item(_PRIORITY, say(closed.language, "framing.closed"), {"id": closed.id, "title": closed.title})]
    key = "framing.done_candidates" if reply.kind == "done" else "framing.change_candidates"
    return [
        Item(
            _PRIORITY, say(candidates[0].language, key), {**records.record(scope, each), "text": title_from(each.text)}
        )
        for each in candidates[:_MOST_CANDIDATES]
    ]


def _candidates(scope: Scope, conversation: Conversation, reply: Reply, raised: list[Reminder]) -> list[Reminder]:
    raised_ids = {reminder.id for reminder in raised}
    others = [
        reminder
        for reminder in reminders.newest_open(scope.db, scope.owner, _CONSIDERED)
        if reminder.id not in raised_ids and (not reminder.bound or reminder.conversation == conversation.id)
    ]
    if reply.subject:
        return [each for each in (*raised, *others) if is_about(reply.subject, f"{each.title} {each.text}")]
    made_here_counts = reply.kind != "done"
    return raised + [
        reminder
        for reminder in others
        if reminder.due_since or (made_here_counts and reminder.conversation == conversation.id)
    ]

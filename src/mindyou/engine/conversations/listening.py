"""What a typed prompt asks of mindyou: new reminders, to-do commands, and word of old ones."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from mindyou.engine.conversations.injection import Item
from mindyou.engine.runtime import Scope
from mindyou.language import cues
from mindyou.model.conversation import Conversation

if TYPE_CHECKING:
    from mindyou.engine.settings.almanac_cache import Almanac
    from mindyou.language.detect import Request
    from mindyou.language.replies import Reply
    from mindyou.language.todos import TodoCommand


class Heard(NamedTuple):
    commands: Sequence[TodoCommand] = ()
    requests: Sequence[Request] = ()
    reply: Reply | None = None
    almanac: Almanac | None = None


def hear(scope: Scope, prompt: str) -> Heard | None:
    """Reading can be slow, so it is done before the store is locked. Each reader loads only if its cue is there."""
    if cues.may_hold_todo(prompt):
        from mindyou.language.todos import read_todo_commands

        if commands := read_todo_commands(prompt):
            return Heard(commands)
    heard = Heard()
    if scope.settings.capture != "off" and cues.may_hold_request(prompt):
        from mindyou.engine.settings.almanac_cache import Almanac
        from mindyou.language.detect import detect

        almanac = Almanac(scope.db)
        requests = detect(prompt, now=scope.local(scope.now), day_starts=scope.day_starts)
        # A bare "set a reminder" leaves the model to ask what for.
        heard = Heard(requests=[request for request in requests if request.action or request.when], almanac=almanac)
    if cues.may_hold_reply(prompt):
        from mindyou.language.replies import read_reply

        heard = heard._replace(reply=read_reply(prompt))
    return heard if heard.requests or heard.reply else None


def act(scope: Scope, conversation: Conversation, heard: Heard) -> list[Item]:
    items = []
    if heard.reply:
        from mindyou.engine.conversations import replying

        items += replying.act(scope, conversation, heard.reply)
    if heard.commands or heard.requests:
        from mindyou.engine.conversations import capturing

        items += [capturing.obey(scope, conversation, command) for command in heard.commands]
        items += [capturing.capture(scope, conversation, request) for request in heard.requests]
    if heard.almanac:
        heard.almanac.keep()
    return items

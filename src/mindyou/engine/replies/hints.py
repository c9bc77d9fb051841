"""Telling a person how to answer a push, in a way that works from where it arrives.

`channel` is None for a relay, whose chat is an agent's.
"""

import re
from collections.abc import Sequence
from typing import get_args

from mindyou.catalogue import Language, say
from mindyou.engine import heartbeat
from mindyou.engine.replies import buttons, links
from mindyou.engine.runtime import Scope
from mindyou.model.channel import Button, Channel
from mindyou.model.delivery import Delivery
from mindyou.model.reminder import Reminder
from mindyou.store import channels


def for_push(
    scope: Scope, channel: Channel | None, reminder: Reminder, push: Delivery
) -> tuple[list[str], tuple[Button, ...]]:
    """The last lines of a reminder's push, and its buttons."""
    language, is_heard = reminder.language, channel is not None and _takes_taps(channel)
    address = None if is_heard else heartbeat.public_url(scope)
    offered: tuple[Button, ...] = ()
    if is_heard or address:
        offered = buttons.for_occurrence(scope, reminder, push.occurrence_at, push.created_at, language)
    if is_heard:
        is_typed = channel is not None and _takes_typing(channel)
        return [say(language, "replies.hint_reply" if is_typed else "replies.hint_tap", id=reminder.id)], offered
    # A webhook feeds a program, which has use for links but not for advice.
    lines, is_read = [], channel is None or channel.kind != "webhook"
    if is_read and (bot := _bot(scope, language)):
        lines.append(say(language, "replies.hint_bot", id=reminder.id, bot=bot))
    if address:
        done, snooze = (address + links.path_of(scope, button) for button in offered[:2])
        lines += [
            say(language, "replies.hint_done_link", url=done),
            say(language, "replies.hint_snooze_link", url=snooze),
        ]
    return lines if lines or not is_read else [say(language, "replies.hint_agent", id=reminder.id)], ()


def for_digest(scope: Scope, channel: Channel | None, lines: Sequence[str]) -> list[str]:
    """A digest's lines, with those that point to an agent pointing to the phone instead, if it can answer.

    This is done as it is sent, because the same text may be printed, or passed to a fallback channel.
    """
    return [_adapted(scope, channel, line) for line in lines] if channel else list(lines)


def _adapted(scope: Scope, channel: Channel, line: str) -> str:
    number = re.search(r"\d+", line)
    for language in get_args(Language) if number else ():
        for key in ("digest.how_to_close", "digest.how_to_reopen"):
            if number and line == say(language, key, id=number[0]):
                if _takes_typing(channel):
                    return say(language, f"{key}_here", id=number[0])
                if bot := _bot(scope, language):
                    return say(language, f"{key}_by_bot", id=number[0], bot=bot)
    return line


def _bot(scope: Scope, language: Language) -> str | None:
    """The name of a bot that the owner can type to. WeChat's comes first, since it has no pushes of its own."""
    kinds = {channel.kind for channel in channels.of_owner(scope.db, scope.owner) if _takes_typing(channel)}
    kind = "wechat" if "wechat" in kinds else min(kinds, default=None)
    return kind and say(language, f"replies.bot_{kind.replace('-', '_')}")


def _takes_typing(channel: Channel) -> bool:
    return channel.replies and channel.paired is not None


def _takes_taps(channel: Channel) -> bool:
    """ntfy knows no sender, so it needs no pairing, and takes only taps."""
    return _takes_typing(channel) or (channel.replies and channel.kind == "ntfy")

"""Long-polling a Telegram bot. Asking for the updates after an offset is what acknowledges those before it."""

import re
from contextlib import suppress

from mindyou.channels import bots
from mindyou.channels.bots import Inbox, Incoming, at, text_at
from mindyou.channels.services.telegram.sender import id_of, method
from mindyou.channels.web_client import WebClient
from mindyou.model.channel import Channel
from mindyou.model.text import shorten

_HOLD_SECONDS = 30
_GRACE_SECONDS = 10
_TOAST_CHARACTERS = 200
_TOAST_SECONDS = 2
# In a group a bot sees only "/done@its_bot 7", "@its_bot done 7", and answers to its own messages.
_ADDRESSING = re.compile(r"^(?:@\w+bot\s+)?(?:/(\w+)(?:@\w+)?)?", re.IGNORECASE)


def listen(client: WebClient, channel: Channel, inbox: Inbox) -> None:
    hold = 0
    for _ in bots.polls(inbox):
        fields: dict[str, object] = {"timeout": hold, "allowed_updates": ["message", "callback_query"]}
        if inbox.cursor:
            fields["offset"] = int(inbox.cursor)
        updates = bots.list_at(method(client, channel, "getUpdates", fields, hold + _GRACE_SECONDS))
        # With everything acknowledged the offset is dropped, because after a quiet week the ids restart at random.
        cursor = ""
        for update in updates:
            cursor = str((bots.number_at(update, "update_id") or 0) + 1)
            if message := at(update, "message"):
                inbox.take(_typed(message), cursor)
            elif query := at(update, "callback_query"):
                _take_tap(client, channel, inbox, query, cursor)
        inbox.caught_up(cursor)
        if not (updates or inbox.waits):
            return
        hold = _HOLD_SECONDS if inbox.waits else 0


def _typed(message: object) -> Incoming:
    quoted = at(message, "reply_to_message")
    # In a forum, a message that quotes nothing is given as a reply to the start of its topic.
    quoted = None if at(quoted, "forum_topic_created") else quoted
    return Incoming(
        id_of(message),
        text_at(message, "from", "id"),
        _ADDRESSING.sub(r"\1", text_at(message, "text") or text_at(message, "caption"), count=1),
        sent_at=bots.instant_at(message, "date"),
        quoted_id=id_of(quoted) if quoted else None,
        quoted_text=text_at(quoted, "text") if at(quoted, "from", "is_bot") else "",
        chat=text_at(message, "chat", "id") or None,
    )


def _take_tap(client: WebClient, channel: Channel, inbox: Inbox, query: object, cursor: str) -> None:
    query_id, chat = text_at(query, "id"), text_at(query, "message", "chat", "id") or None
    tap = Incoming(f"tap:{query_id}", text_at(query, "from", "id"), button=text_at(query, "data"), chat=chat)
    if (words := inbox.take(tap, cursor)) is not None:
        # This only stops the button's spinner. It fails for a tap that has waited, whose effect stands all the same.
        with suppress(bots.ServiceError):
            fields = {"callback_query_id": query_id, "text": shorten(words, _TOAST_CHARACTERS)}
            method(client, channel, "answerCallbackQuery", fields, _TOAST_SECONDS)

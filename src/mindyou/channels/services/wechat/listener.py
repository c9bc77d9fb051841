"""Long-polling an iLink bot. Each batch comes with one cursor, so that is committed with its last message."""

import time

from mindyou.channels import bots
from mindyou.channels.bots import Inbox, Incoming, at, list_at, text_at
from mindyou.channels.services.wechat.sender import method
from mindyou.channels.web_client import WebClient
from mindyou.model.channel import Channel

# The server holds a poll for about 35 seconds, and cannot be asked for less.
_POLL_SECONDS = 50
_GLANCE_SECONDS = 2
_FROM_PERSON = 1


def listen(client: WebClient, channel: Channel, inbox: Inbox) -> None:
    timeout = _GLANCE_SECONDS
    for _ in bots.polls(inbox):
        started = time.monotonic()
        try:
            batch = method(client, channel, "getupdates", {"get_updates_buf": inbox.cursor or ""}, timeout)
        except bots.SilenceError:
            # A poll that is held until we give up has nothing to say. Tencent's client takes it so too.
            if time.monotonic() - started < timeout:
                raise
            batch = {}
        cursor = text_at(batch, "get_updates_buf") or None
        messages = [each for each in list_at(batch, "msgs") if at(each, "message_type") in (_FROM_PERSON, None)]
        for message in messages:
            inbox.take(_typed(message), cursor if message is messages[-1] else None)
        inbox.caught_up(cursor)
        if not (messages or inbox.waits):
            return
        timeout = _POLL_SECONDS if inbox.waits else _GLANCE_SECONDS


def _typed(message: object) -> Incoming:
    items = list_at(message, "item_list")
    quoted = next(filter(None, (at(item, "ref_msg") for item in items)), None)
    return Incoming(
        text_at(message, "message_id") or text_at(message, "client_id") or text_at(message, "seq"),
        text_at(message, "from_user_id"),
        "\n".join(filter(None, map(_words, items))),
        sent_at=bots.instant_at(message, "create_time_ms", per_second=1000),
        quoted_id=text_at(quoted, "svr_id") or None,
        quoted_text=_words(at(quoted, "message_item")) or text_at(quoted, "title"),
        chat=text_at(message, "context_token") or None,
    )


def _words(item: object) -> str:
    """Return an item's text, or WeChat's transcript of its voice."""
    return text_at(item, "text_item", "text") or text_at(item, "voice_item", "text")

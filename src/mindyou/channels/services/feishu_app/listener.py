"""Feishu's long connection. There is no cursor: Feishu sends a message again until its frame is acknowledged."""

import base64
import logging
import re
import time
from typing import Any
from urllib.parse import urlsplit

from google.protobuf.message import DecodeError
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from mindyou.catalogue import phrase
from mindyou.channels import bots
from mindyou.channels.bots import Inbox, Incoming, at, list_at, number_at, text_at
from mindyou.channels.proxies import certificates, proxy_for
from mindyou.channels.service import parameter, to_json
from mindyou.channels.services.feishu_app import address, frames
from mindyou.channels.services.feishu_app.sender import accepted
from mindyou.channels.web_client import WebClient
from mindyou.model.channel import Channel, Outcome
from mindyou.model.text import shorten

_PING_SECONDS = 120
_GRACE_SECONDS = 10
_WAKE_SECONDS = 1.0
_MOST_PIECES = 64
_TOAST_CHARACTERS = 100
_MENTION = re.compile(r"@_user_\d+ ?")
# The library would log the address, which holds a ticket, and every frame.
_NO_LOG = logging.Logger("unused", logging.CRITICAL + 1)


def listen(client: WebClient, channel: Channel, inbox: Inbox) -> None:
    credentials = {"AppID": address.app_id(channel), "AppSecret": channel.secret}
    endpoint = accepted(
        channel, bots.call(client, channel, f"{address.server(channel)}/callback/ws/endpoint", credentials)
    )
    url = text_at(endpoint, "data", "URL")
    ping_seconds = number_at(endpoint, "data", "ClientConfig", "PingInterval") or _PING_SECONDS
    try:
        ping = frames.ping(number_at(parameter(urlsplit(url).query, "service_id")) or 0)
        proxy = proxy_for(url) if client.uses_proxies else None
        trusted = certificates() if url.startswith("wss:") else None
        with connect(url, ssl=trusted, proxy=proxy, ping_interval=None, close_timeout=1, logger=_NO_LOG) as connection:
            inbox.caught_up()
            _read(connection, inbox, ping, ping_seconds)
    except (OSError, WebSocketException, DecodeError) as error:
        raise bots.unreachable(channel, error) from None


def _read(connection: ClientConnection, inbox: Inbox, ping: bytes, ping_seconds: int) -> None:
    pieces: dict[tuple[str, int | None], bytes] = {}
    # By the wall clock, which runs on while a laptop sleeps, so that the dead connection is noticed on waking.
    heard_at, pinged_at = time.time(), 0.0
    while inbox.is_open():
        if time.time() - heard_at > 2 * ping_seconds + _GRACE_SECONDS:
            raise bots.ServiceError(Outcome("retry", phrase("listeners.hung_up")))
        if abs(time.time() - pinged_at) >= ping_seconds:
            connection.send(ping)
            pinged_at = time.time()
        try:
            frame = frames.Frame.FromString(connection.recv(_WAKE_SECONDS, decode=False))
        except TimeoutError:
            if inbox.waits:
                continue
            return
        heard_at = time.time()
        if frame.method == frames.CONTROL:
            ping_seconds = number_at(bots.parsed(frame.payload), "PingInterval") or ping_seconds
        elif (payload := _whole(frame, pieces)) is not None:
            frame.payload = to_json({"code": 200} | _take(inbox, bots.parsed(payload)))
            connection.send(frame.SerializeToString())


def _whole(frame: Any, pieces: dict[tuple[str, int | None], bytes]) -> bytes | None:
    """Keep the frame's piece of an event, and return the event once all its pieces have come."""
    headers = {header.key: header.value for header in frame.headers}
    event, total = text_at(headers, "message_id"), number_at(headers, "sum") or 1
    if total == 1:
        return bytes(frame.payload)
    if len(pieces) >= _MOST_PIECES:
        del pieces[next(iter(pieces))]
    pieces[event, number_at(headers, "seq")] = frame.payload
    if all((event, index) in pieces for index in range(total)):
        return b"".join(pieces.pop((event, index)) for index in range(total))
    return None


def _take(inbox: Inbox, envelope: object) -> dict[str, object]:
    """Take an event, and return what to add to its acknowledgement."""
    kind, event = text_at(envelope, "header", "event_type"), at(envelope, "event")
    if kind == "im.message.receive_v1":
        inbox.take(_typed(event))
    elif kind == "card.action.trigger":
        tap = Incoming(
            f"tap:{text_at(envelope, 'header', 'event_id')}",
            text_at(event, "operator", "open_id"),
            button=text_at(event, "action", "value", "v"),
            chat=text_at(event, "context", "open_chat_id") or None,
        )
        if words := inbox.take(tap):
            toast = {"toast": {"type": "info", "content": shorten(words, _TOAST_CHARACTERS)}}
            return {"data": base64.b64encode(to_json(toast)).decode()}
    return {}


def _typed(event: object) -> Incoming:
    message = at(event, "message")
    content = bots.parsed(text_at(message, "content"))
    # A message that was typed as a list, or with any formatting, comes as paragraphs of pieces.
    paragraphs = ("".join(text_at(piece, "text") for piece in list_at(each)) for each in list_at(content, "content"))
    return Incoming(
        text_at(message, "message_id"),
        text_at(event, "sender", "sender_id", "open_id"),
        _MENTION.sub("", text_at(content, "text") or "\n".join(paragraphs)),
        sent_at=bots.instant_at(message, "create_time", per_second=1000),
        quoted_id=text_at(message, "parent_id") or None,
        chat=text_at(message, "chat_id") or None,
    )

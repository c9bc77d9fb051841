"""Sending as a Feishu app: a card if there are buttons, and otherwise text."""

import time
import uuid
from typing import Any, NamedTuple

from mindyou.catalogue import phrase
from mindyou.channels import bots, outcomes
from mindyou.channels.service import Codes, Layout, to_json
from mindyou.channels.services.feishu_app import address
from mindyou.channels.web_client import WebClient
from mindyou.model.channel import Channel, Outcome, Part

_BUSY, _INTERNAL_ERROR, _APP_TOO_FAST, _CHAT_TOO_FAST = "1", "1000040343", "99991400", "230020"
_STALE_TOKEN = ("99991661", "99991663", "99991664", "99991668")
_CODES = Codes("0", dict.fromkeys((_BUSY, _INTERNAL_ERROR, _APP_TOO_FAST, _CHAT_TOO_FAST, *_STALE_TOKEN)))
_RENEW_EARLY_SECONDS = 300
_LAYOUT = Layout()


class _Token(NamedTuple):
    value: str
    good_until: float


_tokens: dict[tuple[str, str, str | None], _Token] = {}


def send(client: WebClient, channel: Channel, part: Part) -> str:
    if channel.chat is None:
        raise bots.ServiceError(Outcome("retry", phrase("listeners.not_paired", name=channel.name)))
    kind, content = ("interactive", _card(part)) if part.buttons else ("text", {"text": _LAYOUT.text(part)})
    # Feishu drops a second message with the same uuid within an hour.
    once = str(uuid.uuid5(uuid.NAMESPACE_OID, part.id))
    fields = {"receive_id": channel.chat, "msg_type": kind, "content": to_json(content).decode(), "uuid": once}
    url = f"{address.server(channel)}/open-apis/im/v1/messages?receive_id_type=chat_id"
    for renew in (False, True):
        headers = {"Authorization": f"Bearer {_tenant_token(client, channel, renew)}"}
        response = bots.call(client, channel, url, fields, headers, is_push=True)
        if bots.text_at(response.fields, "code") not in _STALE_TOKEN:
            break
    return bots.text_at(accepted(channel, response), "data", "message_id")


def accepted(channel: Channel, response: bots.Response) -> Any:
    """Return a response's JSON if its code means success, and otherwise raise ServiceError."""
    code, words = bots.text_at(response.fields, "code"), bots.text_at(response.fields, "msg")
    if code == _CODES.success:
        return response.fields
    if code in _CODES.retryable or (code.isdigit() and not outcomes.is_retryable(response.status)):
        wait = bots.number_at(response.headers.get("x-ogw-ratelimit-reset"))
        raise bots.ServiceError(outcomes.of_code(code, _CODES, bots.scrubbed(channel, words), wait))
    raise bots.failure(channel, response, words)


def _card(part: Part) -> dict[str, object]:
    buttons = [
        {
            "tag": "button",
            "text": _plain(button.label),
            "behaviors": [{"type": "callback", "value": {"v": button.value}}],
        }
        for button in part.buttons
    ]
    columns = [{"tag": "column", "width": "auto", "elements": [button]} for button in buttons]
    elements: list[object] = [{"tag": "div", "text": _plain(_LAYOUT.body(part))}] if any(part.items) else []
    elements.append({"tag": "column_set", "flex_mode": "flow", "columns": columns})
    header = {"header": {"title": _plain(_LAYOUT.escape(part.heading))}} if part.heading else {}
    return {"schema": "2.0", **header, "body": {"elements": elements}}


def _plain(text: str) -> dict[str, str]:
    return {"tag": "plain_text", "content": text}


def _tenant_token(client: WebClient, channel: Channel, renew: bool) -> str:
    server, app_id = address.server(channel), address.app_id(channel)
    token = _tokens.get((server, app_id, channel.secret))
    if renew or token is None or time.time() >= token.good_until:
        url = f"{server}/open-apis/auth/v3/tenant_access_token/internal"
        try:
            fields = accepted(
                channel, bots.call(client, channel, url, {"app_id": app_id, "app_secret": channel.secret})
            )
        except bots.ServiceError as error:
            # No message has left yet, so an unreadable answer leaves no doubt.
            if error.outcome.status == "unknown":
                raise bots.ServiceError(Outcome("retry", error.outcome.cause)) from None
            raise
        good_until = time.time() + (bots.number_at(fields, "expire") or 0) - _RENEW_EARLY_SECONDS
        token = _tokens[server, app_id, channel.secret] = _Token(
            bots.text_at(fields, "tenant_access_token"), good_until
        )
    return token.value

"""Any HTTP receiver. The headers and signature are those of Standard Webhooks."""

import base64
import hmac
from datetime import UTC
from urllib.parse import quote

from mindyou.channels.service import DirectService, Limits, Request, json_bytes, to_json
from mindyou.model.channel import Channel, Part

ENCODED_SECRET = "whsec_"


def signing_key(secret: str) -> bytes:
    """Return the HMAC key: base64-decoded for a `whsec_` secret, else UTF-8. Raises ValueError for bad base64."""
    if not secret.startswith(ENCODED_SECRET):
        return secret.encode()
    encoded = secret.removeprefix(ENCODED_SECRET).rstrip("=")
    return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)


def signature(secret: str, identifier: str, timestamp: str, body: bytes) -> str:
    """Return the value of the `webhook-signature` header."""
    digest = hmac.digest(signing_key(secret), f"{identifier}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{base64.b64encode(digest).decode()}"


def request(channel: Channel, part: Part, now: float) -> Request:
    identifier, timestamp = quote(part.id, safe=":+"), str(int(now))
    occurrence_at = part.message.occurrence_at
    body = to_json(
        {
            "id": identifier,
            "delivery_id": part.message.delivery_id,
            "part": part.number,
            "parts": part.total,
            "reminder_id": part.message.reminder_id,
            "occurrence_at": occurrence_at.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if occurrence_at else None,
            "title": part.title,
            "items": part.items,
            "text": SERVICE.layout.text(part),
        }
    )
    headers = {"webhook-id": identifier, "webhook-timestamp": timestamp}
    if channel.secret:
        headers["webhook-signature"] = signature(channel.secret, identifier, timestamp, body)
    return Request(channel.url, body, headers)


SERVICE: DirectService = DirectService(kind="webhook", limits=Limits(size=100_000, weigh=json_bytes), request=request)

"""Making an iLink bot, by having its person scan a QR code with WeChat."""

import time
from collections.abc import Callable
from urllib.parse import urlencode

from mindyou.channels.bots import ServiceError, text_at
from mindyou.channels.services.wechat.sender import method
from mindyou.channels.web_client import WebClient
from mindyou.model.channel import Channel
from mindyou.model.errors import MindyouError

_PATIENCE_SECONDS = 300
_POLL_SECONDS = 40
_REST_SECONDS = 0.2
_MOST_CODES = 3


def sign_in(client: WebClient, channel: Channel, show: Callable[[str], None], ask_digits: Callable[[], str]) -> Channel:
    """Return the channel with its bot's token and server, paired with whoever scanned.

    `show` is given the text to show as a QR code. `ask_digits` returns the number that WeChat shows, if it asks.
    """
    for _ in range(_MOST_CODES):
        issued = method(client, channel, "get_bot_qrcode?bot_type=3", {"local_token_list": []})
        show(text_at(issued, "qrcode_img_content"))
        if signed_in := _await_scan(client, channel, text_at(issued, "qrcode"), ask_digits):
            return signed_in
    raise MindyouError("not_allowed", "listeners.wechat_not_scanned")


def _await_scan(client: WebClient, channel: Channel, qrcode: str, ask_digits: Callable[[], str]) -> Channel | None:
    """Return the signed-in channel, or None once this QR code is spent."""
    query, deadline = {"qrcode": qrcode}, time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            answer = method(client, channel, f"get_qrcode_status?{urlencode(query)}", None, _POLL_SECONDS)
        except ServiceError as error:
            if error.outcome.status == "refused":
                raise
            time.sleep(1)
            continue
        match text_at(answer, "status"):
            case "confirmed":
                api_url, person = text_at(answer, "baseurl") or channel.api_url, text_at(answer, "ilink_user_id")
                return channel._replace(secret=text_at(answer, "bot_token"), api_url=api_url, paired=person or None)
            case "expired" | "verify_code_blocked" | "binded_redirect":
                return None
            case "need_verifycode":
                query["verify_code"] = ask_digits()
            case "scaned":
                query.pop("verify_code", None)
            case "scaned_but_redirect" if host := text_at(answer, "redirect_host"):
                channel = channel._replace(api_url=f"https://{host}")
        time.sleep(_REST_SECONDS)
    return None

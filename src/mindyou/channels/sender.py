"""Sending one part of a message to one channel, by a direct POST, as a bot, or through Apprise."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from mindyou.catalogue import phrase
from mindyou.channels import apprise_client, outcomes
from mindyou.channels.bots import BotService, ServiceError
from mindyou.channels.guard import Guard, public_only
from mindyou.channels.redaction import scrub
from mindyou.channels.registry import service_of
from mindyou.channels.service import Codes, DirectService
from mindyou.channels.web_client import Answer, NoAnswerError, WebClient
from mindyou.model.channel import Channel, Outcome, Part
from mindyou.model.errors import MindyouError

TIMEOUT_SECONDS = 10.0


class Sender:
    """Sends pushes. It is thread-safe, so share one in a process.

    `timeout` applies to each step apart: connecting, writing and each read. With a `guard`, only public addresses are
    reached.
    """

    def __init__(self, *, timeout: float = TIMEOUT_SECONDS, guard: Guard | None = None) -> None:
        self._timeout = timeout
        self._guard = guard
        # Behind a proxy, the guard would see only the proxy's address.
        self._client = WebClient(timeout, use_proxies=guard is None)

    def send(self, channel: Channel, part: Part) -> Outcome:
        """Make one blocking attempt and return its outcome. Never raises. Retries and limits are the caller's job."""
        try:
            return self._send_guarded(self._guard, channel, part) if self._guard else self._send(channel, part)
        except MindyouError as error:
            return Outcome("refused", error.phrase)
        except Exception as error:  # It must not stop other pushes, and its traceback could quote the address.
            detail = scrub(f"{type(error).__name__}: {error}", channel.url, channel.secret)
            return Outcome("unknown", phrase("channels.unexpected", detail=detail))

    @contextmanager
    def client_for(self, channel: Channel) -> Iterator[WebClient]:
        """Lend the HTTP client for this thread's other calls to a bot's service. The guard holds inside the block."""
        if self._guard is None:
            yield self._client
            return
        self._guard.check(channel)
        with public_only():
            yield self._client

    def warm_up(self) -> None:
        """Load the certificates now, so that the first push does not wait for them. Nothing is sent."""
        self._client.warm_up()

    def close(self) -> None:
        self._client.close()

    def _send_guarded(self, guard: Guard, channel: Channel, part: Part) -> Outcome:
        guard.check(channel)
        with public_only() as stopped:
            outcome = self._send(channel, part)
        if stopped and outcome.status == "retry":
            return Outcome("refused", phrase("channels.private_address"))
        return outcome

    def _send(self, channel: Channel, part: Part) -> Outcome:
        service = service_of(channel)
        if isinstance(service, BotService):
            return _send_as_bot(self._client, service, channel, part)
        if isinstance(service, DirectService):
            return _post(self._client, service, channel, part)
        return apprise_client.send(service, channel, part, self._timeout)


def _send_as_bot(client: WebClient, service: BotService, channel: Channel, part: Part) -> Outcome:
    """Send one part. Its buttons are left out if nobody would hear them."""
    if not channel.replies:
        part = part._replace(message=part.message._replace(buttons=()))
    try:
        return Outcome("accepted", message_id=service.send(client, channel, part) or None)
    except ServiceError as error:
        return error.outcome


def _post(client: WebClient, service: DirectService, channel: Channel, part: Part) -> Outcome:
    """POST one part to a service, and return the outcome."""
    # Sign with the real time, not the engine's clock: the receiver compares it with its own.
    request = service.request(channel, part, time.time())
    headers = {"Content-Type": "application/json; charset=utf-8", **request.headers}
    try:
        answer = client.exchange("POST", request.url, request.body, headers)
    except NoAnswerError as error:
        return outcomes.of_no_answer(scrub(str(error), channel.url, channel.secret), was_sent=error.was_sent)
    return _outcome_of(answer, service.codes, channel)


def _outcome_of(answer: Answer, codes: Codes | None, channel: Channel) -> Outcome:
    """Interpret a response. A service that has `codes` must also report success in the body: HTTP 200 is not enough."""
    is_ok = 200 <= answer.status < 300
    if codes is None:
        # A receiver's error page may hold anything, its own secrets included, so it is not kept.
        return (
            Outcome("accepted")
            if is_ok
            else outcomes.of_status(answer.status, "", outcomes.retry_after(answer.headers))
        )
    code, words = _read_code(answer.body, codes)
    if is_ok and code == codes.success:
        return Outcome("accepted")
    detail = scrub(words, channel.url, channel.secret)
    if code not in (None, codes.success) and (code in codes.retryable or not outcomes.is_retryable(answer.status)):
        return outcomes.of_code(code, codes, detail, outcomes.retry_after(answer.headers))
    if is_ok:
        return Outcome("unknown", phrase("channels.unreadable_answer", status=answer.status))
    return outcomes.of_status(answer.status, f"{code} {detail}" if code else "", outcomes.retry_after(answer.headers))


class _Reply(NamedTuple):
    code: str | None = None
    message: str = ""


def _read_code(body: bytes, codes: Codes) -> _Reply:
    """Return the service's code and message from a JSON body, or an empty reply if it has no code."""
    with suppress(ValueError, RecursionError):
        fields = json.loads(body)
        if isinstance(fields, dict):
            code = next((str(fields[name]) for name in codes.fields if name in fields), "")
            if re.fullmatch(r"-?\d{1,10}", code):
                return _Reply(code, str(fields.get("errmsg") or fields.get("msg") or "-"))
    return _Reply()

"""Sending through Apprise: finding the plugin for an address, sending a part, and working out why that failed.

Apprise is slow to import, so it is imported only when an address needs it.
"""

import logging
import re
import smtplib
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from mindyou.catalogue import phrase
from mindyou.channels import outcomes
from mindyou.channels.escape import plain
from mindyou.channels.redaction import CapturedRecord, captured_logs, redact, scrub
from mindyou.channels.service import AppriseService
from mindyou.model.channel import Channel, Outcome, Part
from mindyou.model.errors import MindyouError

if TYPE_CHECKING:
    from apprise import NotifyBase

# Apprise discovers its plugins on first use. Without this lock, a second thread could see only some of them.
_loading = threading.Lock()
# Only the first three digits are the HTTP status: ntfy appends two of its own.
_STATUS = re.compile(r"\berror=([1-5]\d\d)")
_CODE = re.compile(r"\bcode=(\w+)")
_WAIT = re.compile(r"retry[ _]after\W{1,3}(\d+(?:\.\d+)?)", re.IGNORECASE)
# The functions of http.client, requests and smtplib that run only once the message is on its way.
_AFTER_SENDING = {"getresponse", "generate", "data"}


class Target(NamedTuple):
    """What an Apprise URL would connect to. `is_remote` is true for mail and for plugins that use HTTP."""

    scheme: str
    hosts: tuple[str, ...]
    options: frozenset[str]
    is_remote: bool


def inspect(url: str) -> Target:
    """Parse an Apprise URL, or raise MindyouError. The plugin is not instantiated, because that may open files."""
    with _loading, captured_logs() as records:
        from apprise import plugins
        from apprise.manager_plugins import NotificationManager

        try:
            parsed = plugins.url_to_dict(url)  # type: ignore[no-untyped-call]
        except Exception as error:  # Each plugin parses for itself, and fails in its own way.
            raise _unusable(url, records, str(error)) from None
        if not parsed:
            raise _unusable(url, records)
        plugin = NotificationManager()[parsed["schema"]]  # type: ignore[no-untyped-call]
    options = parsed.get("qsd") or {}
    # Many plugins put a token in the URL's host position. That is no host, and must not be sent to DNS.
    hosts = (parsed.get("host") if "host" in plugin.template_tokens else None, options.get("smtp"))
    speaks_http = any(
        hasattr(sys.modules[ancestor.__module__], "requests")
        for ancestor in plugin.__mro__
        if ancestor.__module__.startswith("apprise.plugins.") and ancestor.__name__ != "NotifyBase"
    )
    is_remote = speaks_http or parsed["schema"] in ("mailto", "mailtos")
    return Target(parsed["schema"], tuple(filter(None, hosts)), frozenset(options), is_remote)


def load(url: str) -> "NotifyBase":
    """Return a new plugin for an Apprise URL, or raise MindyouError.

    Plugins are not cached, because they keep state between sends and are not thread-safe.
    """
    with _loading, captured_logs() as records:
        from apprise import Apprise, AppriseAsset

        # The empty image URLs keep Apprise's logo out of messages.
        asset = AppriseAsset(app_id="mindyou", app_desc="mindyou", app_url="", image_url_mask="", image_url_logo="")
        try:
            plugin = Apprise.instantiate(url, asset=asset, suppress_exceptions=False)
        except Exception as error:
            raise _unusable(url, records, str(error)) from None
    if plugin is None:
        raise _unusable(url, records)
    return plugin


def _unusable(url: str, records: list[CapturedRecord], detail: str = "") -> MindyouError:
    detail = detail or next((record.text for record in records if record.level >= logging.WARNING), "")
    return MindyouError(
        "invalid_argument", "channels.unusable_address", field="url", address=redact(url), detail=scrub(detail, url)
    )


def send(service: AppriseService, channel: Channel, part: Part, timeout: float) -> Outcome:
    """Send one part through Apprise, and return the outcome."""
    from apprise import NotifyFormat, OverflowMode

    plugin = load(channel.url)
    plugin.redirects = False
    plugin.socket_connect_timeout = plugin.socket_read_timeout = timeout
    # Desktop plugins would silently drop all but the first lines.
    plugin.body_max_line_count = 0
    title, body = plain(part.heading), service.layout.body(part)
    if not body.strip():
        title, body = title if plugin.title_maxlen > 0 else "", service.layout.escape(part.heading)
    with captured_logs() as records:
        # Call the plugin directly: Apprise.notify's threads, retries and `optional=yes` would hide what happened.
        if plugin.notify(body=body, title=title, body_format=NotifyFormat.TEXT, overflow=OverflowMode.SPLIT):
            return Outcome("queued", phrase("channels.only_queued")) if service.only_queues else Outcome("accepted")
    return _diagnose(records, service, lambda text: scrub(text, channel.url))


def _diagnose(records: list[CapturedRecord], service: AppriseService, scrubbed: Callable[[str], str]) -> Outcome:
    """Work out the outcome of a failed send from Apprise's log records, since it returns only False."""
    warnings = " ".join(record.text for record in records if record.level >= logging.WARNING)
    answer = " ".join(record.text for record in records if record.text.startswith("Response Details"))
    stated = _WAIT.search(f"{warnings} {answer}")
    wait = float(stated[1]) if stated else None
    if status := _STATUS.search(warnings):
        return outcomes.of_status(int(status[1]), scrubbed(_with_code(warnings, answer)), wait)
    if code := _CODE.search(warnings):
        if code[1] == "None":
            return Outcome("unknown", phrase("channels.unreadable_answer", status=200))
        return outcomes.of_code(code[1], service.codes, scrubbed(warnings), wait)
    # The exceptions of both requests and smtplib are OSErrors.
    error = next((record.error for record in records if isinstance(record.error, OSError)), None)
    if error is None:
        return Outcome("retry", phrase("channels.apprise_failed", detail=scrubbed(warnings)))
    if reply := _mail_reply(error):
        cause = phrase("channels.service_code", number=reply.code, detail=scrubbed(reply.message))
        return Outcome("refused" if reply.code >= 500 else "retry", cause, str(reply.code))
    was_sent = not _AFTER_SENDING.isdisjoint(_functions_running(error))
    return outcomes.of_no_answer(scrubbed(f"{type(error).__name__}: {error}"), was_sent=was_sent)


def _with_code(warnings: str, answer: str) -> str:
    """Return the warnings, with the service's error code from the response body appended if they lack it."""
    code = re.search(r'"code": ?(-?\d+)', answer)
    return f"{warnings} code={code[1]}" if code and code[1] not in warnings else warnings


class _MailReply(NamedTuple):
    code: int
    message: str


def _mail_reply(error: OSError) -> _MailReply | None:
    """Return the SMTP code and message in an error, or None if it is not a mail server's reply."""
    words: bytes | str
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, words = next(iter(error.recipients.values()))
    elif isinstance(error, smtplib.SMTPResponseException):
        code, words = error.smtp_code, error.smtp_error
    else:
        return None
    return _MailReply(code, words.decode(errors="replace") if isinstance(words, bytes) else words)


def _functions_running(error: BaseException | None) -> Iterator[str]:
    """Yield the name of every function in the tracebacks of an error and of the errors that led to it."""
    while error is not None:
        yield from (frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__))
        error = error.__context__

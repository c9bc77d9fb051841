"""Turning a service's error code, an HTTP status or a missing answer into an `Outcome`.

Outcomes are stored and shown, so callers must pass every `detail` through `redaction.scrub` first.
"""

import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from mindyou.catalogue import phrase
from mindyou.channels.service import Codes
from mindyou.model.channel import Outcome

LONGEST_WAIT_SECONDS = 24 * 3600
_RETRYABLE_STATUSES = (408, 425, 429)


def of_code(code: str, codes: Codes | None, detail: str, wait: float | None = None) -> Outcome:
    """Return the outcome for an error code in a response body: a retry if the service lists it so, else a refusal."""
    cause = phrase("channels.service_code", number=code, detail=detail)
    if codes and code in codes.retryable_if and codes.retryable_if[code] in detail.lower():
        return Outcome("retry", cause, code, _bounded(wait))
    if codes and code in codes.retryable:
        return Outcome("retry", cause, code, _bounded(wait or codes.retryable[code]))
    return Outcome("refused", cause, code)


def is_retryable(status: int) -> bool:
    return status in _RETRYABLE_STATUSES or status >= 500


def of_status(status: int, detail: str, wait: float | None = None) -> Outcome:
    """Return the outcome for an HTTP status other than 2xx. `wait` is the seconds that the service asked for."""
    if 300 <= status < 400:
        return Outcome("refused", phrase("channels.redirected", status=status), str(status))
    cause = phrase("channels.http_status_explained" if detail else "channels.http_status", status=status, detail=detail)
    if is_retryable(status):
        return Outcome("retry", cause, str(status), _bounded(wait))
    return Outcome("refused", cause, str(status))


def of_no_answer(detail: str, *, was_sent: bool) -> Outcome:
    """Return "unknown" if the request was sent, since it may have arrived, and "retry" if it was not."""
    if was_sent:
        return Outcome("unknown", phrase("channels.no_answer", detail=detail))
    return Outcome("retry", phrase("channels.unreachable", detail=detail))


def _bounded(wait: float | None) -> float | None:
    return min(wait, LONGEST_WAIT_SECONDS) if wait is not None and wait > 0 else None


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Return the Retry-After header as seconds from now, or None if it is missing or unreadable."""
    stated = headers.get("retry-after", "")
    with suppress(ValueError):
        return float(stated)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(stated).timestamp() - time.time()
    return None

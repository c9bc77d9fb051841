"""An HTTP client for untrusted servers: it limits time and response size, and has no redirects, cookies or logs."""

import threading
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import NamedTuple

import httpx

from mindyou.channels.proxies import ProxyingTransport
from mindyou.channels.redaction import captured_logs

ANSWER_BYTES = 64 * 1024
_HEADERS = {"User-Agent": "mindyou", "Accept-Encoding": "identity"}
# Drop idle connections before servers do. If one is closed just as we reuse it, we cannot tell whether the push
# arrived.
_POOL = httpx.Limits(max_connections=None, max_keepalive_connections=32, keepalive_expiry=2)


class Answer(NamedTuple):
    """An HTTP response. `body` is cut off at `ANSWER_BYTES` or at the timeout."""

    status: int
    headers: Mapping[str, str]
    body: bytes


class NoAnswerError(Exception):
    """No response came. `was_sent` says whether the request may have arrived. Scrub the text: it may quote the URL."""

    def __init__(self, error: Exception, *, was_sent: bool) -> None:
        super().__init__(f"{type(error).__name__}: {error}")
        self.was_sent = was_sent


class WebClient:
    """A thread-safe HTTP client. Reuse it, because loading the certificates takes longer than a request."""

    def __init__(self, timeout: float, *, use_proxies: bool = True) -> None:
        self._timeout = timeout
        self._use_proxies = use_proxies
        self._opening = threading.Lock()
        self._client: httpx.Client | None = None

    def exchange(self, method: str, url: str, body: bytes | None = None, headers: Mapping[str, str] = {}) -> Answer:
        """Make one request and return the response, whatever its status. Raises NoAnswerError if none comes."""
        deadline = time.monotonic() + self._timeout
        with captured_logs():
            try:
                client = self._open()
                request = client.build_request(method, url, content=body, headers=headers)
            except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:  # Such as a missing bundle.
                raise NoAnswerError(error, was_sent=False) from None
            try:
                response = client.send(request, stream=True)
            except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.LocalProtocolError) as error:
                raise NoAnswerError(error, was_sent=False) from None
            except httpx.HTTPError as error:
                raise NoAnswerError(error, was_sent=True) from None
            with closing(response):
                return Answer(response.status_code, response.headers, _read(response, deadline))

    def warm_up(self) -> None:
        """Load the certificates now. Errors are ignored, since the first request meets them again and reports them."""
        with suppress(ImportError, OSError, ValueError, httpx.InvalidURL):
            self._open()

    def close(self) -> None:
        with self._opening:
            if self._client:
                self._client.close()
            self._client = None

    def _open(self) -> httpx.Client:
        with self._opening:
            self._client = self._client or httpx.Client(
                headers=_HEADERS,
                cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
                timeout=self._timeout,
                limits=_POOL,
                follow_redirects=False,
                trust_env=False,
                transport=ProxyingTransport(_POOL) if self._use_proxies else None,
            )
            return self._client


def _read(response: httpx.Response, deadline: float) -> bytes:
    """Read as much of the body as arrives within the limits. The status is still valid if the body breaks off."""
    body = bytearray()
    # Do not decompress: a small compressed body could expand without limit.
    with suppress(httpx.HTTPError):
        for chunk in response.iter_raw():
            body += chunk
            if len(body) >= ANSWER_BYTES or time.monotonic() > deadline:
                break
    return bytes(body[:ANSWER_BYTES])

"""An HTTP client for untrusted servers: it limits time and response size, and has no redirects, cookies or logs."""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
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
    """An HTTP response. `body` is cut off at the limit or at the timeout."""

    status: int
    headers: Mapping[str, str]
    body: bytes


class Stream(NamedTuple):
    """An HTTP response that is still arriving. A line is cut off at `ANSWER_BYTES`."""

    status: int
    headers: Mapping[str, str]
    lines: Iterator[bytes]


class NoAnswerError(Exception):
    """No response came. `was_sent` says whether the request may have arrived. Scrub the text: it may quote the URL."""

    def __init__(self, error: Exception, *, was_sent: bool) -> None:
        super().__init__(f"{type(error).__name__}: {error}")
        self.was_sent = was_sent


class WebClient:
    """A thread-safe HTTP client. Reuse it, because loading the certificates takes longer than a request."""

    def __init__(self, timeout: float, *, use_proxies: bool = True) -> None:
        self._timeout = timeout
        self.uses_proxies = use_proxies
        self._opening = threading.Lock()
        self._client: httpx.Client | None = None

    def exchange(
        self,
        method: str,
        url: str,
        body: bytes | None = None,
        headers: Mapping[str, str] = {},
        *,
        timeout: float | None = None,
        limit: int = ANSWER_BYTES,
    ) -> Answer:
        """Make one request and return the response, whatever its status. Raises NoAnswerError if none comes."""
        deadline = time.monotonic() + (timeout or self._timeout)
        with captured_logs(), closing(self._send(method, url, body, headers, timeout)) as response:
            return Answer(response.status_code, response.headers, _read(response, deadline, limit))

    @contextmanager
    def stream(self, url: str, headers: Mapping[str, str], timeout: float | None = None) -> Iterator[Stream]:
        """GET a response that may never end. Raises NoAnswerError if it breaks off, or is silent for `timeout`."""
        with captured_logs(), closing(self._send("GET", url, None, headers, timeout)) as response:
            yield Stream(response.status_code, response.headers, _lines(response))

    def warm_up(self) -> None:
        """Load the certificates now. Errors are ignored, since the first request meets them again and reports them."""
        with suppress(ImportError, OSError, ValueError, httpx.InvalidURL):
            self._open()

    def close(self) -> None:
        with self._opening:
            if self._client:
                self._client.close()
            self._client = None

    def _send(
        self, method: str, url: str, body: bytes | None, headers: Mapping[str, str], timeout: float | None
    ) -> httpx.Response:
        """Send a request, and return its response with the body unread. `timeout` replaces that for each read."""
        try:
            client = self._open()
            timeouts = httpx.Timeout(self._timeout, read=timeout or self._timeout)
            request = client.build_request(method, url, content=body, headers=headers, timeout=timeouts)
        except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:  # Such as a missing bundle.
            raise NoAnswerError(error, was_sent=False) from None
        try:
            return client.send(request, stream=True)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.LocalProtocolError) as error:
            raise NoAnswerError(error, was_sent=False) from None
        except httpx.HTTPError as error:
            raise NoAnswerError(error, was_sent=True) from None

    def _open(self) -> httpx.Client:
        with self._opening:
            self._client = self._client or httpx.Client(
                headers=_HEADERS,
                cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
                timeout=self._timeout,
                limits=_POOL,
                follow_redirects=False,
                trust_env=False,
                transport=ProxyingTransport(_POOL) if self.uses_proxies else None,
            )
            return self._client


def _read(response: httpx.Response, deadline: float, limit: int) -> bytes:
    """Read as much of the body as arrives within the limits. The status is still valid if the body breaks off."""
    body = bytearray()
    # Do not decompress: a small compressed body could expand without limit.
    with suppress(httpx.HTTPError):
        for chunk in response.iter_raw():
            body += chunk
            if len(body) >= limit or time.monotonic() > deadline:
                break
    return bytes(body[:limit])


def _lines(response: httpx.Response) -> Iterator[bytes]:
    rest = b""
    try:
        for chunk in response.iter_raw():
            *lines, rest = (rest[:ANSWER_BYTES] + chunk).split(b"\n")
            yield from (line[:ANSWER_BYTES] for line in lines)
    except httpx.HTTPError as error:
        raise NoAnswerError(error, was_sent=True) from None
    if rest:
        yield rest[:ANSWER_BYTES]

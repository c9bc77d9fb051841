"""HTTP that waits only so long, reads only so much, follows no redirect, keeps no cookie and logs nothing."""

import threading
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import NamedTuple

import httpx

from mindyou.channels.redaction import captured_logs

ANSWER_BYTES = 64 * 1024
_HEADERS = {"User-Agent": "mindyou", "Accept-Encoding": "identity"}
# A server that closes an idle connection just as it is reused makes the outcome unknown, so ours expire first.
_POOL = httpx.Limits(max_connections=None, max_keepalive_connections=32, keepalive_expiry=2)


class Answer(NamedTuple):
    """`body` is as much as arrived within the limits."""

    status: int
    headers: Mapping[str, str]
    body: bytes


class NoAnswerError(Exception):
    """Its text may quote the address."""

    def __init__(self, error: Exception, *, was_sent: bool) -> None:
        super().__init__(f"{type(error).__name__}: {error}")
        self.was_sent = was_sent


class WebClient:
    """Safe to share between threads. Reuse it: loading the certificates takes longer than a request."""

    def __init__(self, timeout: float, *, use_proxies: bool = True) -> None:
        self._timeout = timeout
        self._use_proxies = use_proxies
        self._opening = threading.Lock()
        self._client: httpx.Client | None = None

    def exchange(self, method: str, url: str, body: bytes | None = None, headers: Mapping[str, str] = {}) -> Answer:
        deadline = time.monotonic() + self._timeout
        with captured_logs():
            try:
                client = self._open()
                request = client.build_request(method, url, content=body, headers=headers)
            except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:  # Such as a bad proxy setting.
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
        """Whatever fails here fails again in the first request, which reports it."""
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
                trust_env=self._use_proxies,
            )
            return self._client


def _read(response: httpx.Response, deadline: float) -> bytes:
    body = bytearray()
    # The status has arrived, and stands even if the body breaks off. Raw, because a compressed body has no bound.
    with suppress(httpx.HTTPError):
        for chunk in response.iter_raw():
            body += chunk
            if len(body) >= ANSWER_BYTES or time.monotonic() > deadline:
                break
    return bytes(body[:ANSWER_BYTES])

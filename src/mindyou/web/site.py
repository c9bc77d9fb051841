"""The state that all requests to one server share, and the check of its host names and origins."""

import asyncio
import ipaddress
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Event
from urllib.parse import urlsplit
from weakref import WeakValueDictionary

from starlette.requests import HTTPConnection

from mindyou.engine.runtime import Runtime
from mindyou.engine.server import tokens
from mindyou.engine.server.rate_limit import RateLimit
from mindyou.model.errors import MindyouError

REQUESTS_AT_ONCE = 4


@dataclass(frozen=True)
class Site:
    """One running server: its runtime, addresses, sign-in key and per-owner limits."""

    runtime: Runtime
    url: str
    """The URL that this process listens at."""
    public_urls: Sequence[str] = ()
    """The origins at which a proxy serves it, as returned by `public_origin`."""
    exposed: bool = False
    """Whether it listens on an address other than loopback."""
    key: str = field(default_factory=tokens.new_secret, repr=False)
    """Signs a browser in as the runtime's owner for as long as this process runs."""
    rate_limit: RateLimit = field(default_factory=RateLimit)
    long_polls: Counter[str] = field(default_factory=Counter)
    """The number of open long polls, by owner."""
    stopping: Event = field(default_factory=Event)
    """Set at shutdown. Long polls must end soon afterwards."""
    _request_slots: WeakValueDictionary[str, asyncio.Semaphore] = field(default_factory=WeakValueDictionary)

    def request_slot(self, owner: str) -> asyncio.Semaphore:
        """Return the semaphore that limits an owner to `REQUESTS_AT_ONCE` running requests.

        Further requests wait on it without using a thread or database connection that other owners need.
        """
        return self._request_slots.setdefault(owner, asyncio.Semaphore(REQUESTS_AT_ONCE))

    @property
    def page_url(self) -> str:
        return self.public_urls[0] if self.public_urls else self.url

    def answers_to(self, host: str) -> bool:
        """Whether a Host header is one of this server's names, a loopback address or, if exposed, any IP address.

        This stops DNS rebinding, in which another site points its own name at this server. That needs a name, so IP
        addresses are safe.
        """
        try:
            parts = urlsplit(f"//{host}")
            if parts.netloc != host or "@" in host or parts.port == 0:
                return False
            if parts.hostname in ("localhost", *(urlsplit(url).hostname for url in (self.url, *self.public_urls))):
                return True
            return ipaddress.ip_address(parts.hostname or "").is_loopback or self.exposed
        except ValueError:
            return False

    def is_own_origin(self, origin: str, host: str) -> bool:
        """Whether an Origin header is this server's own, for a request made to `host`."""
        if any(urlsplit(url).netloc == host for url in self.public_urls):
            return origin in self.public_urls
        return origin in (f"http://{host}", *self.public_urls)


def site_of(request: HTTPConnection) -> Site:
    site: Site = request.app.state.site
    return site


def public_origin(url: str) -> str:
    """Normalise a public URL to the form of a browser's Origin header. Raises MindyouError if it is not an origin."""
    try:
        parts = urlsplit(url.lower().removesuffix("/"))
        usual_port = {"http": 80, "https": 443}[parts.scheme]
        if parts.hostname and parts.port != 0 and not (parts.path or parts.query or parts.fragment or parts.username):
            return f"{parts.scheme}://{parts.netloc.removesuffix(f':{usual_port}')}"
    except (ValueError, KeyError):
        pass
    raise MindyouError("invalid_argument", "web.bad_public_url", field="public_url", url=repr(url))

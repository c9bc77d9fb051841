"""Listening, and running the application until a signal stops it."""

import asyncio
import contextlib
import errno
import ipaddress
import signal
import socket
from collections.abc import Callable, Iterator, Sequence
from threading import Thread
from types import FrameType

import uvicorn

from mindyou.engine.runtime import Runtime
from mindyou.engine.server import page_address
from mindyou.model.errors import MindyouError
from mindyou.web import app
from mindyou.web.site import Site, public_origin

_GRACE_SECONDS = 5


def listen(bind: str, port: int) -> socket.socket:
    host = bind.strip("[]")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise MindyouError("not_allowed", "web.port_busy", field="port", address=f"{bind}:{port}") from error
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise MindyouError("not_allowed", "web.cannot_listen", address=f"{bind}:{port}", cause=cause) from error
    # asyncio sets this only on sockets of its own making. Without it, each answer's body waits 40 ms behind its head.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def site_at(runtime: Runtime, listener: socket.socket, public_urls: Sequence[str] = ()) -> Site:
    host, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(host)
    if address.is_unspecified:
        host = "::1" if address.version == 6 else "127.0.0.1"
    url = f"http://[{host}]:{port}" if address.version == 6 else f"http://{host}:{port}"
    return Site(runtime, url, [public_origin(each) for each in public_urls], exposed=not address.is_loopback)


class Server(uvicorn.Server):
    def __init__(self, site: Site, on_ready: Callable[[], None]) -> None:
        config = uvicorn.Config(
            app.build(site),
            ws="none",
            # Its access log would hold search words and the key that signs a browser in.
            access_log=False,
            log_config=None,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2 * _GRACE_SECONDS,
        )
        super().__init__(config)
        self._site = site
        self._on_ready = on_ready
        self._announcer = Thread(target=self._keep_announcing, name="mindyou-page-address", daemon=True)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._announce()
        self._announcer.start()
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._site.stopping.set()
        asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._hang_up)
        await super().shutdown(sockets)
        self._announcer.join(_GRACE_SECONDS)

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn would raise the signal again on leaving, and so end the process before the worker has stopped."""
        with contextlib.suppress(ValueError):  # Only the main thread can have signals.
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, self._stop)
        yield

    def _stop(self, number: int, frame: FrameType | None) -> None:
        self.force_exit = self.should_exit
        self.should_exit = True

    def _hang_up(self) -> None:
        """On clients that have stalled. Left to uvicorn, each would be cancelled with a traceback."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()

    def _keep_announcing(self) -> None:
        while not self._site.stopping.wait(page_address.BEAT_SECONDS):
            self._announce()
        with contextlib.suppress(MindyouError):
            page_address.withdraw(self._site.runtime, self._site.page_url)

    def _announce(self) -> None:
        # While the store is down nobody could read it anyway.
        with contextlib.suppress(MindyouError):
            page_address.announce(self._site.runtime, self._site.page_url)

"""The web server: building the application, opening its socket, and running it until a signal stops it."""

import asyncio
import contextlib
import errno
import ipaddress
import signal
import socket
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from threading import Thread
from types import FrameType

import uvicorn
from fastapi import APIRouter, Depends, FastAPI
from fastapi.security import HTTPBearer
from starlette.routing import Route
from starlette.staticfiles import StaticFiles

from mindyou.engine import heartbeat
from mindyou.engine.runtime import Runtime
from mindyou.model.errors import MindyouError
from mindyou.web import access, links, monitoring, page, refusals
from mindyou.web.api import deliveries, events, pushes, reminders, rules, settings, signals
from mindyou.web.api.shapes import Refused
from mindyou.web.guards import Guards
from mindyou.web.logs import RequestLog
from mindyou.web.site import Site, public_origin
from mindyou.web.tools import Tools

_GRACE_SECONDS = 5


def listen(bind: str, port: int) -> socket.socket:
    """Open the listening socket. Raises MindyouError if the address cannot be used."""
    host = bind.strip("[]")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise MindyouError("not_allowed", "web.port_busy", field="port", address=f"{bind}:{port}") from error
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise MindyouError("not_allowed", "web.cannot_listen", address=f"{bind}:{port}", cause=cause) from error
    # asyncio sets TCP_NODELAY only on sockets that it creates. Without it, a response's body follows its headers 40 ms
    # late.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def site_at(runtime: Runtime, listener: socket.socket, public_urls: Sequence[str] = ()) -> Site:
    """Return the `Site` for a listening socket. For a wildcard address, its URL uses loopback."""
    host, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(host)
    if address.is_unspecified:
        host = "::1" if address.version == 6 else "127.0.0.1"
    url = f"http://[{host}]:{port}" if address.version == 6 else f"http://{host}:{port}"
    return Site(runtime, url, [public_origin(each) for each in public_urls], exposed=not address.is_loopback)


class Server(uvicorn.Server):
    """Serves the page and the API, calls `on_ready` once it accepts requests, and keeps the page's URL in the store."""

    def __init__(self, site: Site, on_ready: Callable[[], None]) -> None:
        config = uvicorn.Config(
            _build_app(site),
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
        """Stop on SIGINT or SIGTERM. uvicorn's version raises the signal again, before the worker could stop."""
        with contextlib.suppress(ValueError):  # Only the main thread can have signals.
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, self._stop)
        yield

    def _stop(self, number: int, frame: FrameType | None) -> None:
        """Begin a graceful shutdown, or force the exit on a second signal."""
        self.force_exit = self.should_exit
        self.should_exit = True

    def _hang_up(self) -> None:
        """Abort the connections still open after the grace period. uvicorn would cancel each with a traceback."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()

    def _keep_announcing(self) -> None:
        """Refresh the page's URL in the store until the server stops, and then remove it."""
        while not self._site.stopping.wait(heartbeat.BEAT_SECONDS):
            self._announce()
        with contextlib.suppress(MindyouError):
            heartbeat.withdraw_page(self._site.runtime, self._site.page_url)

    def _announce(self) -> None:
        # Ignore a store failure: nobody can read the URL then, and the next refresh tries again.
        with contextlib.suppress(MindyouError):
            heartbeat.announce_page(self._site.runtime, self._site.page_url, bool(self._site.public_urls))


def _build_app(site: Site) -> FastAPI:
    """Return the ASGI application: the REST API, the MCP endpoint, monitoring and the page."""
    tools = Tools()
    app = FastAPI(
        title="mindyou",
        version=version("mindyou"),
        openapi_url="/api/v1/openapi.json",
        # FastAPI's documentation pages are off, because they load scripts from other sites.
        docs_url=None,
        redoc_url=None,
        lifespan=tools.lifespan,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.site = site
    refusals.install(app)
    app.add_middleware(Guards, site=site)
    app.add_middleware(RequestLog)
    app.include_router(_api())
    app.router.routes.append(Route("/mcp", tools, name="mcp"))
    app.include_router(monitoring.router)
    app.include_router(access.router)
    app.include_router(links.router)
    app.include_router(page.router)
    app.mount("/static", StaticFiles(directory=Path(page.__file__).with_name("static"), check_dir=False))
    return app


def _api() -> APIRouter:
    api = APIRouter(
        prefix="/api/v1",
        # This only declares the scheme in the OpenAPI document. Each route's `TokenHolder` does the checking.
        dependencies=[Depends(HTTPBearer(auto_error=False))],
        responses={"4XX": {"model": Refused, "description": "Refused"}, 503: {"model": Refused}},
    )
    for topic in (reminders, deliveries, events, signals, rules, settings, pushes):
        api.include_router(topic.router)
    return api

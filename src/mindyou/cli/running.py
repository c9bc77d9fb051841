"""The commands that run until they are stopped: `worker`, `serve` and `mcp`."""

import contextlib
import logging
import signal
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from mindyou.catalogue import say
from mindyou.cli.delivery_printer import DeliveryPrinter
from mindyou.cli.session import Session
from mindyou.engine.faults import log
from mindyou.engine.reminders import fields
from mindyou.engine.runtime import Runtime
from mindyou.engine.server import health
from mindyou.engine.worker.loop import Worker
from mindyou.hosts import record, registry
from mindyou.model.errors import MindyouError, StoreUnreachableError
from mindyou.model.settings import Settings

if TYPE_CHECKING:
    from mindyou.web.site import Site

_RETRY_SECONDS = 1.0


@click.command()
@click.option("--once", is_flag=True, help="Do what is due now, and exit.")
@click.pass_obj
def worker(session: Session, once: bool) -> None:
    """Fire reminders, and send pushes and digests.

    It prints what falls due, until Ctrl-C or SIGTERM.

    \b
    mindyou worker
    """
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: signals.append(received))
    printer = DeliveryPrinter(session.runtime) if once else _once_reachable(session, until=lambda: bool(signals))
    if printer is None:
        return
    runtime = session.runtime
    # On a shared store, output to a file or a pipe is a server's log, which must not hold reminders' text.
    is_server = runtime.is_shared and not once and not sys.stdout.isatty()
    if is_server:
        from mindyou.web import logs

        logs.write_json_to_stderr()
    else:
        # The printer already shows pushes, so log only faults.
        log.setLevel(logging.ERROR)
    running = Worker(runtime)
    if once:
        try:
            running.once(until=lambda: bool(signals))
        finally:
            running.stop()
        printer.print_new()
        return
    stop_if_outdated = health.stop_on_newer_format(runtime, lambda _: signals.append(signal.SIGTERM))
    with stop_if_outdated, contextlib.nullcontext() if is_server else printer:
        running.start()
        while not signals:
            time.sleep(0.25)
        running.stop()
    if not is_server:
        session.say("setup.worker_stopped")


def _once_reachable(session: Session, until: Callable[[], bool]) -> DeliveryPrinter | None:
    """Return a printer as soon as the store can be reached, or None if `until` becomes true first."""
    has_said = False
    while not until():
        try:
            return DeliveryPrinter(session.runtime)
        except StoreUnreachableError as error:
            if not has_said:
                click.echo(
                    say(session.language, "setup.worker_waiting", cause=error.explain(session.language)), err=True
                )
            has_said = True
        time.sleep(_RETRY_SECONDS)
    return None


@click.command()
@click.option("--bind", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="The address to listen on.")
@click.option("--port", default=7463, show_default=True, type=click.IntRange(0, 65535), help="0 takes a free one.")
@click.option(
    "--public-url",
    "public_urls",
    multiple=True,
    metavar="URL",
    envvar="MINDYOU_PUBLIC_URL",
    show_envvar=True,
    help="Where a proxy offers this server. May be repeated.",
)
@click.pass_obj
def serve(session: Session, bind: str, port: int, public_urls: tuple[str, ...]) -> None:
    """Run the page, the REST API and the worker.

    \b
    mindyou serve
    mindyou serve --bind 0.0.0.0 --public-url https://reminders.example.com
    """
    # Imported here, because `mindyou --help` loads this module and the web framework is slow to load.
    from mindyou.web import logs, server

    if faults := _open_even_if_down(session).faults:
        raise MindyouError("invalid_config", "setup.config_faulty", cause=faults[0])
    runtime = session.runtime
    with contextlib.ExitStack() as running:
        listener = running.enter_context(server.listen(bind, port))
        site = server.site_at(runtime, listener, public_urls)
        if runtime.is_shared:
            logs.write_json_to_stderr()
        else:
            logging.getLogger("mindyou").setLevel(logging.ERROR)

        def start() -> None:
            printer = contextlib.nullcontext() if runtime.is_shared else DeliveryPrinter(runtime)
            worker = Worker(runtime)
            worker.start()
            running.callback(worker.stop)
            _greet(session, site)
            running.enter_context(printer)

        http = server.Server(site, start)
        with health.stop_on_newer_format(runtime, lambda _: http.handle_exit(signal.SIGTERM, None)):
            http.run([listener])


def _greet(session: Session, site: "Site") -> None:
    from mindyou.web import access

    if site.runtime.is_shared and not sys.stdout.isatty():
        # A shared server's output is collected as its log, so leave the secret out.
        click.echo(site.url)
        return
    session.say("web.open")
    click.echo(f"\n  {access.sign_in_address(site)}\n")
    if site.exposed and not site.public_urls:
        session.warn(say(session.language, "web.exposed"))


@click.command()
@click.option("--host", type=click.Choice(registry.NAMES), help="The agent that starts it, so that it can be woken.")
@click.option("--conversation", metavar="ID", help="The conversation of calls that name none.")
@click.pass_obj
def mcp(session: Session, host: str | None, conversation: str | None) -> None:
    """Serve the tools over MCP, on stdin and stdout.

    `mindyou install` sets this up. In any other MCP client, give it as the server's command:

    \b
    mindyou mcp
    """
    from mindyou.mcp import stdio

    if conversation is not None:
        fields.name(conversation, "conversation")
    if host:
        record.restore_store_variables(registry.payloads(host).folder())
    _open_even_if_down(session)
    stdio.serve(session.runtime, host, conversation, session.language)


def _open_even_if_down(session: Session) -> Settings:
    """Give the session a runtime and return its settings. If PostgreSQL is down, say so and use the config file's."""
    session.runtime = Runtime(extra_rules=session.extra_rules, connect_later=True)
    try:
        settings = session.runtime.scope().settings
    except StoreUnreachableError as error:
        settings = health.settings_without_store(session.runtime)
        cause = error.explain(settings.language)
        click.echo(say(settings.language, "setup.worker_serving_without_store", cause=cause), err=True)
    session.language = settings.language
    return settings

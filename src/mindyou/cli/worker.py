"""`worker`."""

import contextlib
import logging
import signal
import sys
import time
from collections.abc import Callable

import click

from mindyou.catalogue import say
from mindyou.cli.session import Session
from mindyou.cli.watching import Watcher
from mindyou.engine.faults import log
from mindyou.engine.runtime import Runtime
from mindyou.engine.server import availability
from mindyou.engine.worker.loop import Worker
from mindyou.model.errors import StoreUnreachableError
from mindyou.model.settings import Settings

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
    watcher = Watcher(session.runtime) if once else _once_reachable(session, until=lambda: bool(signals))
    if watcher is None:
        return
    runtime = session.runtime
    # What a shared store's worker writes to a file or a pipe is a server's log, where no reminder's text belongs.
    is_server = runtime.db.shared and not once and not sys.stdout.isatty()
    if is_server:
        from mindyou.web import logs

        logs.write_json_to_stderr()
    else:
        # Pushes are printed, so of the log only faults are wanted.
        log.setLevel(logging.ERROR)
    running = Worker(runtime)
    if once:
        try:
            running.once(until=lambda: bool(signals))
        finally:
            running.stop()
        watcher.print_news()
        return
    stop_if_outdated = availability.stop_on_newer_format(runtime, lambda _: signals.append(signal.SIGTERM))
    with stop_if_outdated, contextlib.nullcontext() if is_server else watcher:
        running.start()
        while not signals:
            time.sleep(0.25)
        running.stop()
    if not is_server:
        session.say("worker.stopped")


def open_even_if_down(session: Session) -> Settings:
    """Give the session a runtime and return its settings. If PostgreSQL is down, say so and use the config file's."""
    session.runtime = Runtime(extra_rules=session.extra_rules, connect_later=True)
    try:
        settings = session.runtime.scope().settings
    except StoreUnreachableError as error:
        settings = availability.settings_without_store(session.runtime)
        cause = error.explain(settings.language)
        click.echo(say(settings.language, "worker.serving_without_store", cause=cause), err=True)
    session.language = settings.language
    return settings


def _once_reachable(session: Session, until: Callable[[], bool]) -> Watcher | None:
    """A worker that starts while its database is down waits for it, as one that was already running does."""
    has_said = False
    while not until():
        try:
            return Watcher(session.runtime)
        except StoreUnreachableError as error:
            if not has_said:
                click.echo(say(session.language, "worker.waiting", cause=error.explain(session.language)), err=True)
            has_said = True
        time.sleep(_RETRY_SECONDS)
    return None

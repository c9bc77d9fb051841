"""`worker`."""

import contextlib
import logging
import signal
import sys
import time

import click

from mindyou.cli.session import Session
from mindyou.cli.watching import Watcher
from mindyou.engine.clock.fault_log import log
from mindyou.engine.clock.worker import Worker


@click.command()
@click.option("--once", is_flag=True, help="Do what is due now, and exit.")
@click.pass_obj
def worker(session: Session, once: bool) -> None:
    """Fire reminders, and send pushes and digests.

    It prints what falls due, until Ctrl-C or SIGTERM.

    \b
    mindyou worker
    """
    runtime = session.runtime
    # What a shared store's worker writes to a file or a pipe is a server's log, where no reminder's text belongs.
    is_server = runtime.db.shared and not once and not sys.stdout.isatty()
    if is_server:
        from mindyou.web import logs

        logs.write_json_to_stderr()
    else:
        # Pushes are printed, so of the log only faults are wanted.
        log.setLevel(logging.ERROR)
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: signals.append(received))
    running, watcher = Worker(runtime), Watcher(runtime)
    if once:
        try:
            running.once(until=lambda: bool(signals))
        finally:
            running.stop()
        watcher.print_news()
        return
    with contextlib.nullcontext() if is_server else watcher:
        running.start()
        while not signals:
            time.sleep(0.25)
        running.stop()
    if not is_server:
        session.say("worker.stopped")

"""`mindyou serve`."""

import contextlib
import logging
import signal
import sys
from typing import TYPE_CHECKING

import click

from mindyou.catalogue import say
from mindyou.cli.session import Session
from mindyou.cli.worker import open_even_if_down
from mindyou.engine.server import availability
from mindyou.model.errors import MindyouError

if TYPE_CHECKING:
    from mindyou.web.site import Site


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
    # `mindyou --help` loads every command, and should not wait for a web framework.
    from mindyou.cli.watching import Watcher
    from mindyou.engine.worker.loop import Worker
    from mindyou.web import logs, server

    if faults := open_even_if_down(session).faults:
        raise MindyouError("invalid_config", "config.faulty", cause=faults[0])
    runtime = session.runtime
    with contextlib.ExitStack() as running:
        listener = running.enter_context(server.listen(bind, port))
        site = server.site_at(runtime, listener, public_urls)
        if runtime.db.shared:
            logs.write_json_to_stderr()
        else:
            logging.getLogger("mindyou").setLevel(logging.ERROR)

        def start() -> None:
            watcher = contextlib.nullcontext() if runtime.db.shared else Watcher(runtime)
            worker = Worker(runtime)
            worker.start()
            running.callback(worker.stop)
            _greet(session, site)
            running.enter_context(watcher)

        http = server.Server(site, start)
        with availability.stop_on_newer_format(runtime, lambda _: http.handle_exit(signal.SIGTERM, None)):
            http.run([listener])


def _greet(session: Session, site: "Site") -> None:
    from mindyou.web import access

    if site.runtime.db.shared and not sys.stdout.isatty():
        # What a shared server prints is collected as its log, where no secret belongs.
        click.echo(site.url)
        return
    session.say("web.open")
    click.echo(f"\n  {access.sign_in_address(site)}\n")
    if site.exposed and not site.public_urls:
        session.warn(say(session.language, "web.exposed"))

"""`mindyou serve`."""

import sys

import click

from mindyou.cli.session import Session
from mindyou.engine import browsing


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
    from mindyou.web import server, sign_in

    scope = session.scope()
    with server.listen(bind, port) as listener:
        site = server.site_at(session.runtime, listener, public_urls)

        def greet() -> None:
            # What a shared server prints is usually collected as its log, where no secret belongs.
            private = not scope.db.shared or sys.stdout.isatty()
            session.say("web.open" if private else "web.open_shared")
            click.echo(f"  {sign_in.address(site) if private else site.url}")
            if site.exposed and not site.public_urls:
                session.warn(scope.say("web.exposed"))
            if not scope.db.shared and not browsing.by_id(scope, browsing.Query(), limit=1).items:
                session.say("web.first_reminder")

        server.Server(site, greet).run([listener])

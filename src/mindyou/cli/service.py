"""`service`."""

import sys

import click

from mindyou.cli.session import Session
from mindyou.engine.service import installing


@click.group()
def service() -> None:
    """Keep a worker running in the background."""


@service.command()
@click.pass_obj
def install(session: Session) -> None:
    """Start the worker now, and at every login.

    It keeps this shell's store, zone, language, PATH and proxies. Install again after changing them.

    \b
    mindyou service install
    """
    path = installing.install(session.scope().runtime.home)
    session.say("service.installed", path=path)
    if sys.platform == "linux":
        session.say("service.linger")


@service.command()
@click.pass_obj
def uninstall(session: Session) -> None:
    """Stop the worker, and remove the service.

    \b
    mindyou service uninstall
    """
    path = installing.uninstall()
    session.say("service.uninstalled" if path else "service.not_installed", path=path)

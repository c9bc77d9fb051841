"""`mcp`."""

import click

from mindyou.cli.session import Session
from mindyou.cli.worker import open_even_if_down
from mindyou.engine.reminders import fields
from mindyou.hosts import record, registry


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
    open_even_if_down(session)
    stdio.serve(session.runtime, registry.server(host) if host else None, conversation, session.language)

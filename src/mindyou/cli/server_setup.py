"""The commands that prepare a server: `token` and `copy-store`."""

from typing import Literal

import click

from mindyou.catalogue import say
from mindyou.cli.session import Session, json_option, print_json
from mindyou.cli.tables import print_table
from mindyou.engine.runtime import home_folder
from mindyou.engine.server import copy_store as copying
from mindyou.engine.server import tokens


@click.group()
def token() -> None:
    """Make, list and revoke the tokens that `serve` asks for.

    \b
    mindyou token create local --name laptop
    """


@token.command()
@click.argument("owner", required=False)
@click.option("--name", default="", help="What it is for.")
@click.option("--scope", type=click.Choice(["signal"]), help="Let it send signals and do nothing else.")
@json_option
@click.pass_obj
def create(session: Session, owner: str | None, name: str, scope: Literal["signal"] | None) -> None:
    """Print a new token for OWNER, by default you. It cannot be shown again.

    \b
    TOKEN=$(mindyou token create local)
    mindyou token create local --scope signal --name ci
    """
    made, secret = tokens.create(session.runtime.scope(owner), name, scope)
    if session.json:
        print_json({**_as_json(made), "token": secret})
    else:
        click.echo(secret)


@token.command("list")
@click.argument("owner", required=False)
@json_option
@click.pass_obj
def list_tokens(session: Session, owner: str | None) -> None:
    """List the tokens of OWNER, or of everyone.

    \b
    mindyou token list
    """
    found, scope = tokens.listed(session.runtime, owner), session.runtime.scope()
    if session.json:
        print_json([_as_json(each) for each in found])
    elif found:
        rows = [
            (each.id, each.owner, each.name, f"{scope.local(each.created_at):%Y-%m-%d %H:%M}", each.scope)
            for each in found
        ]
        print_table(say(session.language, "setup.tokens_columns").split("|"), rows)
    else:
        session.say("setup.tokens_none")


@token.command()
@click.argument("id", required=False)
@click.option("--browsers", metavar="OWNER", help="Sign out every browser of this owner instead.")
@click.pass_obj
def revoke(session: Session, id: str | None, browsers: str | None) -> None:
    """End a token, given its id or the token itself.

    \b
    mindyou token revoke 2
    mindyou token revoke --browsers local
    """
    if (id is None) == (browsers is None):
        raise click.UsageError("Give either ID or --browsers.")
    if id is None:
        count = tokens.sign_out_everywhere(session.runtime.scope(browsers))
        session.say("setup.tokens_signed_out", owner=browsers, count=count)
    else:
        revoked = tokens.revoke(session.runtime, id)
        session.say("setup.tokens_revoked", id=revoked)


def _as_json(made: tokens.Token) -> dict[str, object]:
    return {**made._asdict(), "created_at": f"{made.created_at:%Y-%m-%dT%H:%M:%SZ}"}


@click.command("copy-store")
@click.argument("url", envvar="MINDYOU_DATABASE_URL")
@json_option
@click.pass_obj
def copy_store(session: Session, url: str) -> None:
    """Copy the local store into PostgreSQL.

    It copies every owner's data and your personal rule files, all or nothing, and leaves the local store as it is.
    Stop local workers first, or both stores will fire. URL may come from MINDYOU_DATABASE_URL.

    \b
    mindyou copy-store postgresql://mindyou@db.example.com/mindyou
    """
    copied = copying.copy_store(home_folder(), url)
    warnings = [warning.say(session.language) for warning in copied.warnings]
    if session.json:
        print_json({**copied._asdict(), "warnings": warnings})
        return
    counts = {table: f"{copied.rows[table]:,}" for table in ("reminders", "deliveries", "channels")}
    rules = copied.rule_files + copied.rows["personal_rules"]
    session.say("store.postgres_copied", location=copied.location, rules=f"{rules:,}", **counts)
    for warning in warnings:
        session.warn(warning)

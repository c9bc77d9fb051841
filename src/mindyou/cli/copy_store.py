"""`copy-store`."""

import click

from mindyou.cli.session import Session, json_option, print_json
from mindyou.engine.runtime import home_folder
from mindyou.engine.server import copying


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
    session.say("postgres.copied", location=copied.location, rules=f"{rules:,}", **counts)
    for warning in warnings:
        session.warn(warning)

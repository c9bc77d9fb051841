"""The `signal` command."""

import click

from mindyou.catalogue import say
from mindyou.cli.session import Session, json_option, print_json
from mindyou.engine.reminders.views import as_json, reminder_view
from mindyou.engine.triggers import signals


@click.command()
@click.argument("name")
@click.option("--detail", metavar="TEXT", help="Goes with the reminder, as data. At most 4 KB.")
@click.option("--key", help="Sending the same name and key again does nothing.")
@json_option
@click.pass_obj
def signal(session: Session, name: str, detail: str | None, key: str | None) -> None:
    """Fire the reminders that wait for a signal.

    \b
    mindyou add "check the release" --on signal:deployed
    mindyou signal deployed --detail "v2.1 is live"
    """
    fired, is_repeat = signals.send(session.runtime.scope(), name, detail, key)
    if session.json:
        print_json([as_json(reminder_view(reminder)) for reminder in fired])
        return
    for reminder in fired:
        click.echo(say(reminder.language, "triggers.signalled", name=name, id=reminder.id, title=reminder.title))
    if not fired:
        session.say("triggers.key_repeated" if is_repeat else "triggers.nobody_waits", name=name)

"""The receipt that a command prints for a reminder."""

import click

from mindyou.catalogue import say
from mindyou.cli.session import Session, print_json
from mindyou.engine.reminders.describing import moment
from mindyou.engine.reminders.receipts import Receipt
from mindyou.engine.reminders.views import as_json, receipt_view
from mindyou.engine.runtime import Scope
from mindyou.schedule.describe import describe


def print_receipt(session: Session, scope: Scope, key: str, receipt: Receipt) -> None:
    if session.json:
        print_json(as_json(receipt_view(receipt)))
        return
    reminder, language = receipt.reminder, receipt.reminder.language
    click.echo(say(language, key, id=reminder.id, title=reminder.title))
    if reminder.schedule and reminder.next_at:
        when = moment(scope, reminder, reminder.next_at, language, zone_too=True)
        click.echo(f"  {say(language, 'cli.next', when=when)}")
        if reminder.repeats:
            click.echo(f"  {describe(reminder.schedule, language)}")
    for warning in receipt.warnings:
        session.warn(warning)

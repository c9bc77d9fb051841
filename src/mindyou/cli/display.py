"""Printing reminders: the `list` and `show` commands, and the receipt that other commands print."""

from datetime import datetime

import click

from mindyou.catalogue import say
from mindyou.cli.session import Session, json_option, print_json
from mindyou.cli.tables import print_table
from mindyou.cli.values import read_id
from mindyou.engine import watch_files
from mindyou.engine.reminders import browsing, lookup, trigger_words, views
from mindyou.engine.reminders.lookup import History
from mindyou.engine.reminders.receipts import Receipt
from mindyou.engine.reminders.views import as_json, cause_in_words, delivery_view, receipt_view, reminder_view
from mindyou.engine.runtime import Scope
from mindyou.model.delivery import Delivery
from mindyou.model.reminder import Reminder
from mindyou.model.text import one_line
from mindyou.schedule.describe import describe
from mindyou.schedule.moments import duration, local_time


@click.command("list")
@click.option("--all", "closed_too", is_flag=True, help="Closed ones too.")
@click.option("--search", metavar="WORDS", help="Only those that hold all these words.")
@json_option
@click.pass_obj
def list_reminders(session: Session, closed_too: bool, search: str | None) -> None:
    """List the open reminders, soonest first."""
    scope = session.scope()
    everything = lookup.everything(scope, closed_too=closed_too)
    reminders = browsing.matching(scope, everything, search) if search else everything
    if session.json:
        print_json([as_json(reminder_view(reminder)) for reminder in reminders])
    elif reminders:
        reminders.sort(key=lambda each: (not each.is_open, not _moment(each), _moment(each) or each.created_at))
        print_table(scope.say("cli.list_headings").split("|"), [_row(scope, reminder) for reminder in reminders])
    else:
        session.say("cli.none_found" if everything else "cli.none_yet")
    for complaint in lookup.complaints(scope, len(everything), closed_too=closed_too):
        click.echo(f"mindyou: {complaint}", err=True)


@click.command()
@click.argument("reminder_id", metavar="ID", type=read_id)
@json_option
@click.pass_obj
def show(session: Session, reminder_id: int) -> None:
    """Show a reminder in full, with its deliveries."""
    scope = session.scope()
    reminder = lookup.get(scope, reminder_id)
    history = lookup.history(scope, reminder, scope.settings.history_records)
    if session.json:
        deliveries = [as_json(delivery_view(delivery)) for delivery in history.deliveries]
        cause = {"outcome": reminder.outcome and reminder.outcome._asdict(), "output": _outputs(scope, reminder)}
        print_json(
            {
                **as_json(reminder_view(reminder)),
                **(cause if reminder.trigger else {}),
                "deliveries": deliveries,
                "deliveries_pruned": history.pruned,
            }
        )
        return
    click.secho(f"{reminder.id}  {_title(reminder)}", bold=True)
    if reminder.text != reminder.title:
        click.echo("\n".join(map(one_line, reminder.text.splitlines())))
    click.echo()
    print_table(None, [(scope.say(key), value) for key, value in _facts(scope, reminder).items() if value])
    if reminder.outcome and reminder.outcome.detail:
        click.echo("\n".join(["", *(f"> {one_line(line)}" for line in reminder.outcome.detail.splitlines())]))
    _print_history(scope, reminder, history)


def _moment(reminder: Reminder) -> datetime | None:
    """Return when the reminder fell due or else when it comes next, or None if it is undated."""
    return reminder.due_since or reminder.next_at if reminder.schedule or reminder.trigger else None


def _outputs(scope: Scope, reminder: Reminder) -> list[str]:
    files = watch_files.of(scope, reminder)
    return files.outputs() if files else []


def _title(reminder: Reminder) -> str:
    return f"⭐ {reminder.title}" if reminder.important else reminder.title


def _row(scope: Scope, reminder: Reminder) -> list[object]:
    language, moment = scope.settings.language, _moment(reminder)
    # Once it has warned, what matters is when the event is.
    warned_of = views.event_moment(scope, reminder, language) if moment and moment <= scope.now else None
    return [
        reminder.id,
        _title(reminder),
        moment and (warned_of or views.moment(scope, reminder, moment, language)),
        views.schedule_words(reminder, language),
        views.status(scope, reminder, language),
    ]


def _facts(scope: Scope, reminder: Reminder) -> dict[str, object]:
    """Return the rows of `show`, keyed by the catalogue key of their label. Empty values are not printed."""
    language, schedule = scope.settings.language, reminder.schedule
    watcher = reminder.watcher if reminder.has_watcher else None
    return {
        "cli.fact_status": views.status(scope, reminder, language),
        "cli.fact_closed_by": reminder.closed_by,
        "cli.fact_due": reminder.due_since and views.moment(scope, reminder, reminder.due_since, language),
        "cli.fact_next": reminder.next_at and views.moment(scope, reminder, reminder.next_at, language, True),
        "cli.fact_event": views.event_moment(scope, reminder, language),
        "cli.fact_schedule": views.schedule_words(reminder, language),
        "cli.fact_expression": schedule and schedule.expression,
        "cli.fact_bound" if reminder.bound else "cli.fact_home": reminder.conversation,
        "watches.fact_timeout": watcher and views.moment(scope, reminder, watcher.until, language),
        "watches.fact_output": ", ".join(_outputs(scope, reminder)),
        "cli.fact_project": reminder.project,
        "cli.fact_stop": reminder.stop_condition,
        "cli.fact_source": reminder.source,
        "cli.fact_channels": ", ".join(reminder.channels),
        "cli.fact_nag": reminder.nag and duration(reminder.nag, language),
        "cli.fact_expires": reminder.expires_after and duration(reminder.expires_after, language),
        "cli.fact_created": f"{local_time(reminder.created_at, scope.settings.time_zone, language)}, {reminder.author}",
        "cli.fact_revision": reminder.revision,
    }


def _print_history(scope: Scope, reminder: Reminder, history: History) -> None:
    if history.deliveries:
        click.echo()
        rows = [_delivery_row(scope, reminder, delivery) for delivery in history.deliveries]
        print_table(scope.say("cli.history_headings").split("|"), rows)
    if history.pruned or history.more:
        click.echo(scope.say("cli.history_pruned"))


def _delivery_row(scope: Scope, reminder: Reminder, delivery: Delivery) -> list[object]:
    language = scope.settings.language
    zone = reminder.schedule.zone if reminder.schedule else scope.settings.time_zone
    notes = [
        delivery.cause and cause_in_words(delivery.cause, language),
        delivery.attempts and say(language, "cli.failed_attempts", count=delivery.attempts),
        delivery.missed and say(language, "cli.missed_before", count=delivery.missed),
    ]
    return [
        local_time(delivery.occurrence_at, zone, language),
        delivery.destination,
        say(language, f"deliveries.state_{delivery.state}"),
        "; ".join(note for note in notes if note),
    ]


def print_receipt(session: Session, scope: Scope, key: str, receipt: Receipt) -> None:
    """Print the sentence `key` about a reminder, its next time and any warnings; or the receipt as JSON."""
    if session.json:
        print_json(as_json(receipt_view(receipt)))
        return
    reminder, language = receipt.reminder, receipt.reminder.language
    click.echo(say(language, key, id=reminder.id, title=reminder.title))
    if reminder.schedule and reminder.next_at:
        when = views.moment(scope, reminder, reminder.next_at, language, zone_too=True)
        click.echo(f"  {say(language, 'cli.next', when=when)}")
        if reminder.repeats or reminder.warns:
            click.echo(f"  {describe(reminder.schedule, language)}")
    if reminder.is_open and (words := trigger_words.waits_for(reminder, language)):
        key = "cli.or_sooner" if reminder.schedule else "cli.comes"
        click.echo(f"  {words if reminder.is_watching else say(language, key, words=words)}")
    for warning in receipt.warnings:
        session.warn(warning)

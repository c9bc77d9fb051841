"""The `add` and `edit` commands."""

import os
from typing import Any

import click

from mindyou.cli.display import print_receipt
from mindyou.cli.session import Command, Session, json_option
from mindyou.cli.values import read_id, read_whole_seconds
from mindyou.engine.reminders import actions, creating
from mindyou.engine.reminders.actions import Edit
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Timing
from mindyou.rules.folders import is_in_repository

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


def _weekdays(_: click.Context, __: click.Parameter, value: str | None) -> tuple[int, ...]:
    numbers = {spelling: number for number, name in enumerate(_WEEKDAYS, 1) for spelling in (name, str(number))}
    names = [name.strip().lower() for name in value.replace("，", ",").split(",")] if value else []
    if not numbers.keys() >= set(names):
        raise click.BadParameter("give days such as mon,wed or 1,3")
    return tuple(numbers[name] for name in names)


_SHARED_OPTIONS = (
    click.option("--when", metavar="WORDS", help="In Chinese or English: 'tomorrow 9am', '每周一九点'."),
    click.option("--at", metavar="RFC3339", help="An instant: 2027-01-04T10:30:00+08:00."),
    click.option("--after", type=read_whole_seconds, metavar="LENGTH", help="Once, this long from now: 90s, 10m, 2h."),
    click.option("--every", type=read_whole_seconds, metavar="LENGTH", help="At this interval, 1m or more."),
    click.option("--daily", metavar="HH:MM", help="Each day at this time."),
    click.option("--weekdays", metavar="DAYS", callback=_weekdays, help="With --daily, only these: mon,wed."),
    click.option("--cron", metavar="EXPR", help="Five fields: '*/15 9-17 * * MON-FRI'."),
    click.option("--rrule", metavar="RULE", help="An iCalendar rule: 'FREQ=MONTHLY;BYDAY=-1FR'."),
    click.option(
        "--on",
        metavar="KIND[:VALUE]",
        help="A trigger: command:commit, path:auth.py, project:NAME, topic:WORDS, signal:NAME or turn_end.",
    ),
    click.option("--ahead", multiple=True, metavar="LENGTH", help="Warn this long before too: 30m, 3d. Repeatable."),
    click.option("--after-done", metavar="LENGTH", help="Come again this long after each time it is done."),
    click.option("--except", "exceptions", multiple=True, metavar="WORDS", help="Leave out: 'weekends', '节假日'."),
    click.option("--time-zone", metavar="ZONE", help="An IANA name such as Asia/Shanghai."),
    click.option("--on-gap", type=click.Choice(["skip", "shift"]), help="For a time that a clock change leaves out."),
    click.option("--title", help="A short name."),
    click.option("--channel", "channels", multiple=True, metavar="NAME", help="Push it there too. Repeatable."),
    click.option("--expires-after", type=read_whole_seconds, metavar="LENGTH", help="Give up if it is this late."),
    click.option("--nag", type=read_whole_seconds, metavar="LENGTH", help="Repeat at this interval until done."),
    json_option,
)


def _shared_options(command: Command) -> Command:
    for option in reversed(_SHARED_OPTIONS):
        command = option(command)
    return command


def _take_timing(options: dict[str, Any]) -> Timing:
    timing = Timing(**{name: options.pop(name) for name in Timing._fields if name in options})
    timing = timing._replace(ahead=timing.ahead or None, exceptions=timing.exceptions or None)
    if len(timing.selectors) > 1:
        raise click.UsageError(f"give only one of {', '.join(f'--{name}' for name in timing.selectors)}")
    return timing


@click.command()
@click.argument("text")
@_shared_options
@click.option("--conversation", metavar="ID", help="Deliver it in this conversation only.")
@click.option("--until-done", is_flag=True, help="A to-do: it stays until done or cancelled.")
@click.option("--important", is_flag=True, help="Put it first.")
@click.pass_obj
def add(session: Session, /, **options: Any) -> None:
    """Add a reminder.

    With no time option, the time is read from TEXT.

    \b
    mindyou add "明天下午三点给李总打电话"
    mindyou add "drop the debug flag" --on command:commit
    mindyou add "stand up" --cron "0 9-17 * * 1-5"
    mindyou add "pay the tiler" --when "Jan 20" --ahead 3d
    """
    timing = _take_timing(options)
    new = NewReminder(
        timing=timing,
        bound=options["conversation"] is not None,
        folder=os.getcwd() if is_in_repository(os.getcwd()) else None,
        **options,
    )
    scope = session.scope()
    print_receipt(session, scope, "cli.added", creating.add(scope, new))


@click.command()
@click.argument("reminder_id", metavar="ID", type=read_id)
@click.option("--text", help="The new text.")
@_shared_options
@click.option("--conversation", metavar="ID", help="Move it: deliver it in this conversation only.")
@click.option("--no-channels", is_flag=True, help="Stop pushing it to named channels.")
@click.option("--until-done/--no-until-done", default=None, help="Make it a to-do, or not.")
@click.option("--important/--no-important", default=None, help="Put it first, or not.")
@click.option("--revision", type=int, help="Refuse if it has changed since `show` gave this revision.")
@click.pass_obj
def edit(session: Session, /, reminder_id: int, revision: int | None, no_channels: bool, **options: Any) -> None:
    """Change a reminder, keeping its id and history.

    A new time replaces the old one whole, so give its day or its repeat too. 0 removes --nag, --expires-after, --ahead,
    --after-done or --except, and `--on none` the trigger.

    \b
    mindyou edit 3 --when "tomorrow 11am"
    mindyou edit 4 --when "every weekday at 10am"
    """
    timing = _take_timing(options)
    options["channels"] = () if no_channels else options["channels"] or None
    scope = session.scope()
    receipt = actions.edit(scope, reminder_id, Edit(timing=timing, **options), revision)
    print_receipt(session, scope, "cli.edited", receipt)

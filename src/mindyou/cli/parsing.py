"""The `parse` and `detect` commands, which show how some text is understood and store nothing."""

from datetime import datetime

import click

from mindyou.catalogue import Language, say
from mindyou.cli.session import Session, json_option, print_json
from mindyou.engine.reminders import timing
from mindyou.engine.runtime import Scope
from mindyou.language.detect import understand
from mindyou.language.times import When, parse_time
from mindyou.model.text import clean, language_of, one_line
from mindyou.schedule.build import read_instant
from mindyou.schedule.describe import describe
from mindyou.schedule.moments import local_time
from mindyou.schedule.occurrences import is_date_only

_UPCOMING = 3
_now_option = click.option("--now", metavar="RFC3339", help="Read it as at this moment.")


@click.command()
@click.argument("text")
@_now_option
@json_option
@click.pass_obj
def parse(session: Session, text: str, now: str | None) -> None:
    """Show how some time words are read.

    \b
    mindyou parse "每周一和周三上午九点"
    """
    scope = session.scope()
    when = parse_time(clean(text), now=_now(scope, now), day_starts=scope.day_starts)
    if when is None:
        raise timing.unreadable(text, "text")
    if session.json:
        print_json(_as_json(when, language_of(text)))
    else:
        _print(session, when, language_of(text))


@click.command()
@click.argument("text")
@_now_option
@json_option
@click.pass_obj
def detect(session: Session, text: str, now: str | None) -> None:
    """Show what would be captured from a chat message.

    \b
    mindyou detect "明天提醒我给李总打电话"
    """
    scope, language = session.scope(), language_of(text)
    read = understand(clean(text), now=_now(scope, now), day_starts=scope.day_starts)
    requests = read.requests
    for words in read.unsure:
        session.warn(say(language, "reminders.receipt_unplaced", words=one_line(words)))
    if session.json:
        print_json(
            [
                {
                    "action": each.action,
                    "time_text": each.time_text,
                    "when": each.when and _as_json(each.when, language),
                    "trigger": each.trigger and each.trigger._asdict(),
                    "unsure": each.unsure,
                }
                for each in requests
            ]
        )
        return
    for request in requests:
        click.secho(one_line(request.action), bold=True)
        if request.when:
            _print(session, request.when, language)
        else:
            click.echo(one_line(request.time_text) or say(language, "cli.undated"))
    if not requests:
        click.echo(say(language, "cli.nothing_detected"))


def _now(scope: Scope, given: str | None) -> datetime:
    """Return `--now`, or the present, in the owner's zone. An offset that is neither Z nor that zone's is kept."""
    if given is None:
        return scope.local(scope.now)
    local, written = scope.local(read_instant(given)), datetime.fromisoformat(given)
    return local if given.endswith("Z") or local.utcoffset() == written.utcoffset() else written


def _as_json(when: When, language: Language) -> dict[str, object]:
    return {
        "date": when.date.isoformat(),
        "time": None if when.time is None else when.time.isoformat(timespec="seconds"),
        "time_zone": when.schedule.zone,
        "schedule": describe(when.schedule, language),
        "upcoming": [instant.isoformat(timespec="seconds") for instant in when.upcoming(_UPCOMING)],
        "warnings": [note.say(language) for note in when.notes],
    }


def _print(session: Session, when: When, language: Language) -> None:
    schedule = when.schedule
    click.echo(describe(schedule, language))
    if schedule.repeats or schedule.ahead or schedule.kind == "after":
        for instant in when.upcoming(_UPCOMING):
            wall = local_time(instant, schedule.zone, language, all_day=is_date_only(schedule, instant))
            click.echo(f"  {wall} {schedule.zone}")
    for note in when.notes:
        session.warn(note.say(language))

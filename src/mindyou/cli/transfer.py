"""The `import` and `export` commands."""

import os
import sys
from typing import get_args

import click

from mindyou.catalogue import say
from mindyou.cli.session import Session, json_option, print_json
from mindyou.model.errors import MindyouError
from mindyou.model.text import clean, one_line
from mindyou.transfer import exporting
from mindyou.transfer.exporting import Format
from mindyou.transfer.rows import Comment, Report


@click.command("import")
@click.argument("path", type=click.Path(readable=False))
@click.option("--dry-run", is_flag=True, help="Say what would be imported, and change nothing.")
@json_option
@click.pass_obj
def import_(session: Session, path: str, dry_run: bool) -> None:
    """Bring in data from another system, a calendar or an export.

    The format is told from the content: Smart Reminder, BACH, Hermes, dsh, rule files, iCalendar or mindyou's own
    export. The source is never changed, and importing it again adds only what is new, and follows a calendar's
    changes. Exits with 1 if any row is refused; the rest are taken.

    \b
    mindyou import ~/.workbuddy/smart-reminder
    mindyou import life_log.db --dry-run
    """
    from mindyou.transfer import importing

    scope = session.scope()
    sources = importing.recognise(scope, path)
    rows = sum(len(source.rows) for source in sources)
    with click.progressbar(
        length=rows,
        label=scope.say("transfer.reading"),
        file=sys.stderr,
        hidden=not sys.stderr.isatty(),
        update_min_steps=max(1, rows // 100),
    ) as bar:
        report = importing.import_sources(scope, sources, dry_run=dry_run, on_row=lambda: bar.update(1))
    if session.json:
        print_json(_as_json(session, report) | {"dry_run": dry_run})
    else:
        _print_report(session, report, dry_run)
    if report.refused:
        sys.exit(1)


@click.command()
@click.option("--format", "form", type=click.Choice(get_args(Format)), default="json", show_default=True)
@click.option("--output", "-o", type=click.Path(readable=False), help="A file or, for smart-reminder, a folder.")
@click.option("--force", is_flag=True, help="Replace files that are there.")
@json_option
@click.pass_obj
def export(session: Session, form: Format, output: str | None, force: bool) -> None:
    """Write out your data, as UTF-8.

    JSON holds everything but the channels' addresses and secrets, and `mindyou import` restores it. The other formats
    hold reminders only.

    \b
    mindyou export --output backup.json
    mindyou export --format ics > reminders.ics
    """
    if session.json and form == "ics" and output in (None, "-"):
        raise click.UsageError(say(session.language, "transfer.ics_is_not_json"))
    made = exporting.export(session.scope(), form)
    if output is None or output == "-":
        _print_whole(made.text)
    else:
        exporting.save(made, output, replace=force)
        if session.json:
            print_json({"path": clean(output), "reminders": made.reminders})
        else:
            session.say("transfer.exported", count=made.reminders, path=output)
        if form == "json" and output.lower().endswith(".ics"):
            click.echo(f"mindyou: {say(session.language, 'transfer.json_named_ics')}", err=True)
    for note in (*made.notes, *made.faults):
        click.echo(f"mindyou: {one_line(note.say(session.language))}", err=True)
    if made.faults:
        sys.exit(1)


def _print_whole(text: str) -> None:
    try:
        click.echo(text.encode(), nl=False)
    except BrokenPipeError:
        raise
    except OSError as error:
        # Without this, Python would try to write the rest again at exit, and print a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise MindyouError("file_unavailable", "transfer.cut_short", cause=error.strerror) from error


def _print_report(session: Session, report: Report, dry_run: bool) -> None:
    for note in report.notes:
        session.warn(note.say(session.language))
    for old, new, title in report.renumbered:
        session.say("transfer.renumbered", old=old, new=new, title=title)
    for refusal in report.refused:
        click.echo(say(session.language, "transfer.refused", what=refusal.say(session.language)), err=True)
    session.say(
        "transfer.would_import" if dry_run else "transfer.imported",
        reminders=report.reminders,
        rules=report.rules,
        settings=report.settings,
        present=report.present,
        refused=len(report.refused),
    )
    if report.updated:
        session.say("transfer.would_update" if dry_run else "transfer.updated", count=report.updated)
    if report.overdue:
        session.say("transfer.overdue", count=report.overdue)


def _as_json(session: Session, report: Report) -> dict[str, object]:
    def comment(each: Comment) -> dict[str, object]:
        return {"path": clean(each.place.path), "row": each.place.row or None, "message": each.say(session.language)}

    return vars(report) | {
        "renumbered": [each._asdict() for each in report.renumbered],
        "notes": [comment(each) for each in report.notes],
        "refused": [comment(each) for each in report.refused],
    }

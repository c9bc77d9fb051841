"""The `signal` and `watch` commands."""

import os
from typing import Any, get_args

import click

from mindyou.catalogue import say
from mindyou.cli.display import print_receipt
from mindyou.cli.session import Session, json_option, print_json
from mindyou.cli.values import read_seconds
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.views import as_json, reminder_view
from mindyou.engine.runtime import home_folder
from mindyou.engine.triggers import signals
from mindyou.engine.watches import starting
from mindyou.engine.watches.targets import Until, Watch
from mindyou.hosts import shells
from mindyou.model.errors import MindyouError
from mindyou.rules.folders import is_in_repository
from mindyou.schedule.moments import duration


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


class _CommandAfterDashes(click.Command):
    """Takes the command only from after `--`, and whole. With the text left out, `-- echo rm x` must not run `rm x`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        command = tuple(args[args.index("--") + 1 :]) if "--" in args else ()
        rest = super().parse_args(ctx, args)
        if ctx.params["command"] != command and not ctx.resilient_parsing:
            raise click.UsageError('give the text in quotes, and then any command after --: "TEXT" -- COMMAND', ctx)
        return rest


@click.command(cls=_CommandAfterDashes)
@click.argument("text")
@click.argument("command", nargs=-1, metavar="[-- COMMAND...]")
@click.option("--pid", type=int, metavar="N", help="Wait for this process to end.")
@click.option("--file", metavar="PATH", help="Wait for this file to appear.")
@click.option("--match", metavar="REGEX", help="With --file, wait for a new line that matches.")
@click.option("--until", type=click.Choice(get_args(Until)), help="Run COMMAND again and again until then.")
@click.option("--every", type=read_seconds, metavar="LENGTH", help="The pause between those runs. 30s by default.")
@click.option(
    "--timeout", type=read_seconds, metavar="LENGTH", help="Give up and report after this long. 1d by default."
)
@click.option("--conversation", metavar="ID", help="Report in this conversation. By default, the calling agent's.")
@click.option("--channel", "channels", multiple=True, metavar="NAME", help="Push it there too. Repeatable.")
@click.option("--foreground", is_flag=True, help="Return only when it has reported: for a sandbox or a container.")
@json_option
@click.pass_obj
def watch(
    session: Session, /, text: str, conversation: str | None, channels: tuple[str, ...], foreground: bool, **target: Any
) -> None:
    """Be reminded when a command ends, a file changes or a check passes.

    It returns at once. The reminder brings the exit code and the last output.

    \b
    mindyou watch "the build is done" -- make all
    mindyou watch "training has ended" --pid 4242
    mindyou watch "the server is up" --file app.log --match "Listening on"
    mindyou watch "CI is green" --until succeeds --every 60 -- gh pr checks
    """
    shell = shells.enter()
    folder = os.getcwd() if is_in_repository(os.getcwd()) else None
    new = NewReminder(text, conversation=conversation, channels=channels, folder=folder)
    try:
        scope = session.scope()
        started = starting.start(scope, new, Watch(**target), shell)
    except MindyouError as error:
        if shell.conversations and error.field is None and error.code in ("store_unavailable", "file_unavailable"):
            key = "watches.codex_sandbox" if shells.is_codex() else "watches.other_sandbox"
            raise MindyouError(error.code, key, cause=error.phrase, home=home_folder()) from error
        raise
    reminder, warnings = started.receipt
    if shell.is_confined:
        warnings += (say(reminder.language, "watches.receipt_confined"),)
    print_receipt(session, scope, "watches.started", started.receipt._replace(warnings=warnings))
    if not session.json and reminder.watcher:
        timeout = duration((reminder.watcher.until - scope.now).total_seconds(), reminder.language)
        key = "watches.reports_here" if reminder.bound and conversation is None else "watches.reports"
        click.echo(f"  {say(reminder.language, key, timeout=timeout, id=reminder.id)}")
    if foreground or shell.is_confined:
        session.runtime.close()
        started.wait()

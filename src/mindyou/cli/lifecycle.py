"""The commands that act on one reminder by its id."""

import sys
from collections.abc import Callable

import click

from mindyou.cli.display import print_receipt
from mindyou.cli.session import Session, json_option, print_json
from mindyou.engine.reminders import actions, lookup
from mindyou.engine.reminders.receipts import Receipt
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder

_id_argument = click.argument("reminder_id", metavar="ID", type=int)


def _command(name: str, act: Callable[[Scope, int], Reminder], key: str, summary: str) -> click.Command:
    @click.command(name, help=f"{summary}\n\n\b\nmindyou {name} 3")
    @_id_argument
    @json_option
    @click.pass_obj
    def command(session: Session, reminder_id: int) -> None:
        scope = session.scope()
        print_receipt(session, scope, key, Receipt(act(scope, reminder_id)))

    return command


done = _command("done", actions.done, "cli.done", "Mark a reminder done. One that repeats goes on.")
cancel = _command("cancel", actions.cancel, "cli.cancelled", "Close a reminder for good, keeping its history.")
reopen = _command(
    "reopen", actions.reopen, "cli.reopened", "Undo the latest done, cancel or snooze, or reopen what settled."
)
pause = _command("pause", actions.pause, "cli.paused", "Hold a reminder until it is resumed.")
resume = _command("resume", actions.resume, "cli.resumed", "Let a paused reminder go on.")
run = _command("run", actions.run, "cli.ran", "Make a reminder due now. Its schedule stays.")


@click.command()
@_id_argument
@click.argument("words", nargs=-1, required=True)
@json_option
@click.pass_obj
def snooze(session: Session, reminder_id: int, words: tuple[str, ...]) -> None:
    """Bring a reminder back later.

    \b
    mindyou snooze 3 10 minutes
    mindyou snooze 3 明天上午九点
    """
    scope = session.scope()
    print_receipt(session, scope, "cli.snoozed", actions.snooze(scope, reminder_id, " ".join(words)))


@click.command()
@_id_argument
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@json_option
@click.pass_obj
def delete(session: Session, reminder_id: int, yes: bool) -> None:
    """Erase a reminder and its history.

    \b
    mindyou delete 3 --yes
    """
    scope = session.scope()
    if not yes:
        question = scope.say("cli.delete_question", id=reminder_id, title=_title(scope, reminder_id))
        try:
            click.confirm(question, abort=True, err=True)
        except click.Abort:
            if sys.stdin.isatty():
                raise
            raise MindyouError("not_allowed", "cli.delete_needs_yes") from None
    actions.delete(scope, reminder_id)
    if session.json:
        print_json({"id": reminder_id, "deleted": True})
    else:
        session.say("cli.deleted", id=reminder_id)


def _title(scope: Scope, reminder_id: int) -> str:
    try:
        return lookup.get(scope, reminder_id).title
    except MindyouError as error:
        if error.code != "store_damaged":
            raise
        return "?"

"""The commands that act on reminders by their ids."""

import sys
from collections.abc import Callable

import click

from mindyou.cli.display import print_receipt
from mindyou.cli.session import Session, json_option, print_json
from mindyou.cli.values import read_id
from mindyou.engine.reminders import actions, lookup
from mindyou.engine.reminders.receipts import Receipt
from mindyou.engine.reminders.views import as_json, reminder_view
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder

_id_argument = click.argument("reminder_id", metavar="ID", type=read_id)


def _command(name: str, act: Callable[[Scope, int], Reminder], key: str, summary: str) -> click.Command:
    @click.command(name, help=f"{summary}\n\n\b\nmindyou {name} 3")
    @_id_argument
    @json_option
    @click.pass_obj
    def command(session: Session, reminder_id: int) -> None:
        scope = session.scope()
        print_receipt(session, scope, key, Receipt(act(scope, reminder_id)))

    return command


def _command_for_several(name: str, act: Callable[[Scope, int], Receipt], key: str, summary: str) -> click.Command:
    @click.command(name, help=f"{summary}\n\nIf one of several is refused, none changes.\n\n\b\nmindyou {name} 3 5")
    @click.argument("reminder_ids", metavar="ID...", type=read_id, nargs=-1, required=True)
    @json_option
    @click.pass_obj
    def command(session: Session, reminder_ids: tuple[int, ...]) -> None:
        scope = session.scope()
        receipts = actions.each_of(scope, act, reminder_ids)
        if session.json and len(reminder_ids) > 1:
            print_json([as_json(reminder_view(receipt.reminder)) for receipt in receipts])
            return
        for receipt in receipts:
            print_receipt(session, scope, key, receipt)

    return command


done = _command_for_several(
    "done", actions.done_with_receipt, "cli.done", "Mark reminders done. One that repeats goes on."
)
cancel = _command_for_several(
    "cancel",
    lambda scope, id: Receipt(actions.cancel(scope, id)),
    "cli.cancelled",
    "Close reminders for good, keeping their history.",
)
reopen = _command(
    "reopen", actions.reopen, "cli.reopened", "Undo a done, cancel, snooze or skip, or reopen what settled."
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
@click.argument("words", nargs=-1)
@click.option("--to", metavar="WORDS", help="Move that occurrence to this time instead.")
@json_option
@click.pass_obj
def skip(session: Session, reminder_id: int, words: tuple[str, ...], to: str | None) -> None:
    """Leave out or move an occurrence of a series.

    With no WORDS, it is the next one. `reopen` undoes it.

    \b
    mindyou skip 3
    mindyou skip 3 next week
    mindyou skip 3 friday --to "saturday 10am"
    """
    scope = session.scope()
    receipt = actions.skip(scope, reminder_id, " ".join(words) or None, to)
    print_receipt(session, scope, "cli.skipped" if to is None else "cli.moved_one", receipt)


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

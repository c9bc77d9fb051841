"""`rules draft`."""

import os

import click

from mindyou.cli.rule_events import event_options
from mindyou.cli.rule_printing import print_markdown, print_saved
from mindyou.cli.session import Session, json_option, print_json
from mindyou.cli.tables import print_table
from mindyou.engine.rules import drafts, library, views
from mindyou.engine.runtime import Scope
from mindyou.model.event import Event
from mindyou.rules.writing import to_markdown


@click.command()
@click.argument("draft_id", metavar="[ID]", type=int, required=False)
@event_options
@click.option("--advice", metavar="TEXT", help="What to do when the rule fires.")
@click.option("--name", help="In place of the drafted name.")
@click.option("--pattern", metavar="REGEX", help="In place of the drafted pattern.")
@click.option("--save", type=click.Choice(["project", "personal"]), help="Write the draft as a rule.")
@click.option("--cancel", is_flag=True, help="Drop the draft. It is not offered again.")
@json_option
@click.pass_obj
def draft(
    session: Session,
    /,
    draft_id: int | None,
    event: Event | None,
    save: library.Place | None,
    cancel: bool,
    **changes: str | None,
) -> None:
    """List the waiting drafts, make one from an event, or settle one.

    \b
    mindyou rules draft
    mindyou rules draft --error "error: externally-managed-environment"
    mindyou rules draft 1 --advice "Install into the project's .venv." --save personal
    """
    changed = any(changes.values())
    if (draft_id is not None and event) or (cancel and (event or save or changed)):
        raise click.UsageError("Give either an ID or an event, and with --cancel only an ID.")
    scope = session.scope()
    if event:
        found = drafts.create(scope, event, **changes)
    elif draft_id is None:
        if save or cancel or changed:
            raise click.UsageError("Give the ID of a draft, or an event such as --error TEXT.")
        _print_waiting(session, scope)
        return
    elif cancel:
        found = drafts.cancel(scope, draft_id)
    else:
        found = drafts.revise(scope, draft_id, **changes) if changed else drafts.get(scope, draft_id)
    if save:
        saved = drafts.accept(scope, found.id, save, project=os.getcwd())
        print_json(views.saved_view(scope, saved)) if session.json else print_saved(session, saved)
    elif session.json:
        print_json({**views.draft_view(scope, found), "cancelled": cancel})
    elif cancel:
        session.say("rules.cli_draft_cancelled", id=found.id)
    else:
        print_markdown(to_markdown(found.rule))
        session.say("rules.cli_draft_next" if found.rule.advice else "rules.cli_draft_next_advice", id=found.id)


def _print_waiting(session: Session, scope: Scope) -> None:
    waiting = drafts.listing(scope)
    if session.json:
        print_json([views.draft_view(scope, each) for each in waiting])
    elif waiting:
        rows = [(each.id, each.rule.name, each.rule.trigger, each.pattern) for each in waiting]
        print_table(scope.say("rules.cli_draft_headings").split("|"), rows)
    else:
        session.say("rules.cli_no_drafts")

"""Commands for agents: `install` and `uninstall`, and `hook` and `statusline`, which the agent runs."""

import os
from typing import TYPE_CHECKING

import click

from mindyou.catalogue import say
from mindyou.cli.session import Session, json_option, print_json
from mindyou.hosts import hook as hook_runner
from mindyou.hosts import record, registry
from mindyou.hosts.claude_code import environment

if TYPE_CHECKING:
    from mindyou.hosts.installing import Outcome

_HOSTS = click.Choice(registry.NAMES)


@click.command()
@click.argument("host", type=_HOSTS, required=False)
@json_option
@click.pass_obj
def install(session: Session, host: str | None) -> None:
    """Set up an agent's hooks and tools, or list the agents found.

    Your other settings stay as they are, and it is safe to run again.

    \b
    mindyou install
    mindyou install claude-code
    """
    from mindyou.hosts import installing

    session.scope()
    if host is None:
        _print_survey(session)
        return
    outcome = installing.install(host)
    _print_outcome(session, host, outcome, "hosts.installed" if outcome.changed else "hosts.already_installed")


@click.command()
@click.argument("host", type=_HOSTS)
@json_option
@click.pass_obj
def uninstall(session: Session, host: str) -> None:
    """Take mindyou out of an agent. Your reminders stay.

    \b
    mindyou uninstall claude-code
    """
    from mindyou.hosts import installing

    outcome = installing.uninstall(host)
    _print_outcome(session, host, outcome, "hosts.uninstalled" if outcome.changed else "hosts.was_not_installed")


@click.command()
@click.argument("host")
@click.option("--wait", is_flag=True, hidden=True)
@click.pass_obj
def hook(session: Session, host: str, wait: bool) -> None:
    """Answer one event of an agent, read from stdin.

    The agent runs this. It always exits with 0; `mindyou doctor` shows its faults.

    \b
    mindyou hook claude-code < payload.json
    """
    if wait and host == environment.NAME:
        from mindyou.hosts.claude_code import waiter

        raise click.exceptions.Exit(waiter.main())
    if session.extra_rules:
        os.environ["MINDYOU_REMINDERS_DIR"] = session.extra_rules
    hook_runner.main(host)


@click.command()
@click.pass_obj
def statusline(session: Session) -> None:
    """Print the next reminder and the count, for a status bar.

    \b
    mindyou statusline
    """
    from mindyou.hosts import status_line

    try:
        if status_line.is_asked_by_host():
            record.restore_store_variables(environment.folder())
        line = status_line.line(session.runtime.scope())
    except Exception as error:
        hook_runner.record_fault("statusline", error)
        line = say(session.language, "hosts.status_fault")
    if line:
        click.echo(line)


def _print_survey(session: Session) -> None:
    from mindyou.hosts import installing

    statuses = installing.survey()
    if session.json:
        print_json([status._asdict() for status in statuses])
        return
    for host, found, installed in statuses:
        if installed or found:
            session.say("hosts.found_installed" if installed else "hosts.found", host=host)
    if not any(status.found or status.installed for status in statuses):
        session.say("hosts.none_found", known=", ".join(registry.NAMES))


def _print_outcome(session: Session, host: str, outcome: "Outcome", key: str) -> None:
    notes = [note.say(session.language) for note in outcome.notes]
    if session.json:
        print_json({"host": host, "changed": outcome.changed, "notes": notes})
        return
    session.say(key, host=host)
    for line in (*(f"  {path}" for path in outcome.changed), *notes):
        click.echo(line)

"""`doctor`."""

import click

from mindyou.cli.session import Session, json_option, print_json
from mindyou.model.errors import MindyouError
from mindyou.model.finding import Finding
from mindyou.model.text import one_line

_COLOURS = {"ok": "green", "warning": "yellow", "problem": "red"}


@click.command()
@json_option
@click.pass_obj
def doctor(session: Session) -> None:
    """Check the store, settings, agents, rules and channels.

    It exits with 1 if something is losing or blocking reminders.
    """
    from mindyou.hosts import checkup

    try:
        findings = checkup.findings(session.runtime.scope())
    except MindyouError as error:
        findings = [Finding("store", "problem", error.phrase)]
    lines = [(each.topic, each.level, each.message.say(session.language)) for each in findings]
    if session.json:
        print_json([{"topic": topic, "level": level, "message": message} for topic, level, message in lines])
    else:
        width = max(len(topic) for topic, _, _ in lines)
        for topic, level, message in lines:
            click.echo(f"{click.style(f'{level:7}', fg=_COLOURS[level])}  {topic:{width}}  {one_line(message)}")
    if any(finding.level == "problem" for finding in findings):
        raise click.exceptions.Exit(1)

"""Rules as the commands show them. A project's files may hold anything, so no control character gets through."""

import click

from mindyou.catalogue import Phrase
from mindyou.cli.session import Session
from mindyou.model.text import clean, one_line
from mindyou.rules.reading import Reading


def print_saved(session: Session, saved: Reading) -> None:
    rule, warnings = saved
    if rule.path:
        session.say("rules.cli_saved_as", name=rule.name, path=one_line(clean(rule.path)))
    else:
        session.say("rules.cli_saved", name=rule.name)
    for warning in warnings:
        session.warn(said(session, warning))


def print_markdown(text: str) -> None:
    click.echo(
        "".join(character for character in text.rstrip() if character.isprintable() or character in "\n\t\u3000")
    )


def print_refusal(session: Session, message: Phrase) -> None:
    click.echo(f"mindyou: {said(session, message)}", err=True)


def said(session: Session, message: Phrase) -> str:
    return one_line(message.say(session.language))

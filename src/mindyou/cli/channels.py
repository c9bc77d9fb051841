"""`channel`."""

import click

from mindyou.cli.session import Session, json_option, print_json
from mindyou.cli.tables import print_table
from mindyou.engine import channels
from mindyou.engine.channels import ChannelView
from mindyou.model.channel import KINDS


@click.group()
def channel() -> None:
    """Set up where pushes go."""


@channel.command()
@click.argument("name")
@click.argument("url")
@click.option("--kind", type=click.Choice(KINDS), help="Needed only when the URL does not show it.")
@click.option("--secret", help="The signing secret of a DingTalk bot, Feishu bot or webhook.")
@click.option("--default", is_flag=True, help="Also take timed reminders that no conversation takes.")
@click.option("--fallback", metavar="NAME", help="The channel that gets a push when this one fails.")
@click.option("--daily-quota", type=int, metavar="N", help="The most sends in a day.")
@click.option("--replace", is_flag=True, help="Take the place of the channel that has this name.")
@json_option
@click.pass_obj
def add(
    session: Session,
    name: str,
    url: str,
    kind: str | None,
    secret: str | None,
    default: bool,
    fallback: str | None,
    daily_quota: int | None,
    replace: bool,
) -> None:
    """Add a channel, from its URL as the vendor gives it.

    \b
    mindyou channel add phone 'https://ntfy.sh/TOPIC' --default
    mindyou channel add work 'https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=KEY'
    """
    added = channels.add(
        session.scope(),
        name,
        url,
        kind=kind,
        secret=secret,
        default=default,
        fallback=fallback,
        daily_quota=daily_quota,
        replace=replace,
    )
    _report(session, "channels.added", added)


@channel.command("list")
@json_option
@click.pass_obj
def list_channels(session: Session) -> None:
    """List the channels, without their secrets.

    \b
    mindyou channel list
    """
    scope = session.scope()
    found = channels.listing(scope)
    if session.json:
        print_json([view._asdict() for view in found])
    elif not found:
        session.say("channels.empty_list")
    else:
        yes = scope.say("channels.yes")
        rows = [
            (each.name, each.kind, each.address, yes if each.default else "", each.fallback, _quota(each))
            for each in found
        ]
        print_table(scope.say("channels.headings").split("|"), rows)


@channel.command()
@click.argument("name")
@json_option
@click.pass_obj
def test(session: Session, name: str) -> None:
    """Send one message now.

    \b
    mindyou channel test phone
    """
    outcome = channels.test(session.scope(), name)
    if session.json:
        print_json({"name": name, "outcome": outcome.status})
    else:
        session.say("channels.test_queued" if outcome.status == "queued" else "channels.test_sent", name=name)


@channel.command()
@click.argument("name")
@json_option
@click.pass_obj
def remove(session: Session, name: str) -> None:
    """Remove a channel. Pushes that wait for it fail.

    \b
    mindyou channel remove phone
    """
    _report(session, "channels.removed", channels.remove(session.scope(), name))


def _report(session: Session, key: str, view: ChannelView) -> None:
    if session.json:
        print_json(view._asdict())
        return
    session.say(key, name=view.name, kind=view.kind)
    for warning in view.warnings:
        session.warn(warning)


def _quota(view: ChannelView) -> str:
    return "" if view.daily_quota is None else f"{view.sent_today}/{view.daily_quota}"

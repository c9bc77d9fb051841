"""The `channel` and `digest` commands: where pushes go, and the scheduled summary of to-dos."""

import logging
import sys
from typing import Any

import click

from mindyou.catalogue import phrase
from mindyou.cli.session import Session, json_option, print_json
from mindyou.cli.tables import print_table
from mindyou.engine import channels, heartbeat
from mindyou.engine.channels import ChannelView, Pairing
from mindyou.engine.digest import composing, scheduling
from mindyou.engine.digest.composing import DEFAULT_CRON
from mindyou.engine.faults import log
from mindyou.engine.push import dispatcher
from mindyou.engine.reminders.views import cause_in_words
from mindyou.engine.runtime import Scope
from mindyou.model.channel import KINDS
from mindyou.model.delivery import Delivery
from mindyou.model.errors import MindyouError
from mindyou.model.text import one_line
from mindyou.schedule.moments import local_time

_SECRET_HELP = "The signing secret of a DingTalk bot, Feishu bot or webhook, or a Feishu app's secret."
_API_URL_HELP = "A server to use in place of ntfy's, Telegram's, Feishu's or WeChat's."


@click.group()
def channel() -> None:
    """Set up where pushes go, and where you can answer them."""


@channel.command()
@click.argument("name")
@click.argument("url")
@click.option("--kind", type=click.Choice(KINDS), help="Needed only when the URL does not show it.")
@click.option("--secret", help=_SECRET_HELP)
@click.option("--default", is_flag=True, help="Also take timed reminders that no conversation takes.")
@click.option("--fallback", metavar="NAME", help="The channel that gets a push when this one fails.")
@click.option("--daily-quota", type=int, metavar="N", help="The most sends in a day.")
@click.option("--replies", is_flag=True, help="Take Done, Snooze and typed replies from the phone.")
@click.option("--api-url", metavar="URL", help=_API_URL_HELP)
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
    replies: bool,
    api_url: str | None,
    replace: bool,
) -> None:
    """Add a channel, from its URL as the vendor gives it.

    \b
    mindyou channel add phone 'https://ntfy.sh/TOPIC' --default
    mindyou channel add work 'https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=KEY'
    mindyou channel add tg 'tgram://BOT_TOKEN' --replies --default
    mindyou channel add feishu 'https://open.feishu.cn/app/APP_ID' --secret SECRET --replies
    mindyou channel add weixin wechat:// --replies
    """
    if channels.needs_sign_in(url) and secret is None:
        if default or fallback or daily_quota:
            raise MindyouError("invalid_argument", "listeners.no_pushes", name=name)
        _report_change(session, "listeners.added_wechat", _add_wechat(session, name, api_url, replace), is_new=True)
        return
    added = channels.add(
        session.scope(),
        name,
        url,
        kind=kind,
        secret=secret,
        default=default,
        fallback=fallback,
        daily_quota=daily_quota,
        replies=replies,
        api_url=api_url,
        replace=replace,
    )
    _report_change(session, "listeners.added" if added.needs_pairing else "channels.added", added, is_new=True)


def _add_wechat(session: Session, name: str, api_url: str | None, replace: bool) -> ChannelView:
    """Show QR codes until one is scanned. They go to stderr, which leaves stdout to `--json`."""
    import segno

    scope = session.scope()

    def show(text: str) -> None:
        click.echo(scope.say("listeners.wechat_scan", url=one_line(text)), err=True)
        segno.make_qr(text).terminal(out=sys.stderr, compact=True)

    def ask_digits() -> str:
        return str(click.prompt(scope.say("listeners.wechat_digits"), err=True)).strip()

    return channels.add_wechat(scope, name, show, ask_digits, api_url=api_url, replace=replace)


@channel.command()
@click.argument("name")
@click.option("--url", help="A new address.")
@click.option("--kind", type=click.Choice(KINDS), help="Needed only when the URL does not show it.")
@click.option("--secret", help=_SECRET_HELP)
@click.option("--default/--no-default", default=None, help="Whether it is the default channel.")
@click.option("--fallback", metavar="NAME", help="The channel that gets a push when this one fails.")
@click.option("--daily-quota", type=int, metavar="N", help="The most sends in a day.")
@click.option("--replies/--no-replies", default=None, help="Whether it takes replies from the phone.")
@click.option("--api-url", metavar="URL", help=_API_URL_HELP)
@click.option(
    "--clear",
    multiple=True,
    type=click.Choice(["secret", "fallback", "daily-quota", "api-url"]),
    help="Remove this setting. May be repeated.",
)
@json_option
@click.pass_obj
def edit(session: Session, /, name: str, clear: tuple[str, ...], **options: Any) -> None:
    """Change some settings of a channel, and keep the rest.

    \b
    mindyou channel edit phone --replies
    mindyou channel edit wechat --daily-quota 5 --clear fallback
    """
    given = {option: value for option, value in options.items() if value is not None}
    cleared: dict[str, Any] = dict.fromkeys(option.replace("-", "_") for option in clear)
    if not (given or cleared) or given.keys() & cleared.keys():
        raise click.UsageError("give at least one option, and do not both set and --clear one")
    edited = channels.edit(session.scope(), name, **given, **cleared)
    _report_change(session, "listeners.edited", edited, is_new="replies" in given or "url" in given)


@channel.command()
@click.argument("name")
@json_option
@click.pass_obj
def pair(session: Session, name: str) -> None:
    """Print a one-time code, to send to the bot from the account that it is to obey.

    With the name `hermes`, the code joins an account on Hermes's gateway to this machine's reminders.

    \b
    mindyou channel pair feishu
    mindyou channel pair hermes
    """
    code = channels.pair(session.scope(), name)
    if session.json:
        print_json(_pairing_json(code))
        return
    _show_pairing(session, code)
    if not code.is_gateway:
        _warn_if_no_worker(session)


def _report_change(session: Session, key: str, view: ChannelView, is_new: bool) -> None:
    """Report a stored channel. If its replies are new, say what is left to do, with a pairing code if one is needed."""
    guides = is_new and view.replies is not None
    code = channels.pair(session.scope(), view.name) if guides and view.needs_pairing else None
    if session.json:
        print_json(view._asdict() | ({"pairing": _pairing_json(code)} if code else {}))
        return
    _report(session, key, view)
    if guides:
        session.say(f"listeners.guide_{view.kind.replace('-', '_')}")
        if code:
            _show_pairing(session, code)
        _warn_if_no_worker(session)


def _show_pairing(session: Session, code: Pairing) -> None:
    key = "listeners.code_for_gateway" if code.is_gateway else "listeners.code"
    session.say(key, code=code.code, until=f"{session.scope().local(code.expires_at):%H:%M}")
    if code.link:
        session.say("listeners.code_link", link=code.link)


def _pairing_json(code: Pairing) -> dict[str, object]:
    return {
        "name": code.name,
        "code": code.code,
        "expires_at": f"{code.expires_at:%Y-%m-%dT%H:%M:%SZ}",
        "link": code.link,
    }


def _warn_if_no_worker(session: Session) -> None:
    scope = session.scope()
    if not heartbeat.worker_is_running(scope):
        session.warn(scope.say("listeners.needs_worker"))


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
            (
                each.name,
                each.kind,
                each.address,
                yes if each.default else "",
                each.fallback,
                _quota(each),
                _replies(scope, each),
            )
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


def _replies(scope: Scope, view: ChannelView) -> str:
    return scope.say(f"listeners.state_{view.replies}") if view.replies else ""


def _quota(view: ChannelView) -> str:
    return "" if view.daily_quota is None else f"{view.sent_today}/{view.daily_quota}"


@click.group(invoke_without_command=True)
@click.option("--send", is_flag=True, help="Push it as well.")
@click.option("--channel", metavar="NAME", help="Where --send pushes it.")
@json_option
@click.pass_context
def digest(ctx: click.Context, send: bool, channel: str | None) -> None:
    """Print today's to-dos, or have them pushed.

    A progress check with nothing to report prints nothing on stdout, and is not sent.

    \b
    mindyou digest
    mindyou digest --send
    mindyou digest enable
    """
    if ctx.invoked_subcommand and (send or channel):
        raise click.UsageError(f"--send and --channel do not go before `{ctx.invoked_subcommand}`")
    if ctx.invoked_subcommand:
        return
    if channel is not None and not send:
        raise click.UsageError("--channel goes with --send")
    session = ctx.ensure_object(Session)
    scope = session.scope()
    if send:
        scheduling.require_sendable(scope, channel)
    composed = composing.compose(scope)
    text = "" if composed.is_empty else composed.text
    if text and not session.json:
        click.echo(text)
    sent_to = _send(session.scope(), text, channel).channel if send and text else None
    if session.json:
        print_json({"kind": composed.kind, "text": text, "todos": composed.todo_ids, "sent_to": sent_to})
    elif not text:
        click.echo(scope.say("digest.empty", cause=phrase("digest.nothing_to_report")), err=True)
    elif sent_to:
        click.echo(scope.say("digest.sent", name=sent_to), err=True)


@digest.command()
@click.option("--cron", metavar="EXPR", help=f'When. The default is "{DEFAULT_CRON}".')
@click.option("--channel", metavar="NAME", help="Where, if not to the default channel.")
@json_option
@click.pass_obj
def enable(session: Session, cron: str | None, channel: str | None) -> None:
    """Push the digest on a schedule.

    \b
    mindyou digest enable
    mindyou digest enable --cron "0 8,14,20 * * *" --channel wechat
    """
    scope = session.scope()
    view = scheduling.enable(scope, cron, channel)
    if session.json:
        print_json({"enabled": True, **view._asdict(), "next_at": f"{view.next_at:%Y-%m-%dT%H:%M:%SZ}"})
        return
    zone = scope.settings.time_zone
    session.say("digest.enabled", name=view.channel, schedule=view.schedule)
    session.say("digest.next", when=f"{local_time(view.next_at, zone, session.language)} {zone}")
    for warning in view.warnings:
        session.warn(warning)


@digest.command()
@json_option
@click.pass_obj
def disable(session: Session) -> None:
    """Stop pushing the digest.

    \b
    mindyou digest disable
    """
    scheduling.disable(session.scope())
    if session.json:
        print_json({"enabled": False})
    else:
        session.say("digest.disabled")


def _send(scope: Scope, text: str, channel: str | None) -> Delivery:
    """Push the digest now and return its delivery. Raises MindyouError, with the cause, unless it was sent."""
    # Silence the log's warning about a failed push, which would repeat the error raised below.
    log.setLevel(logging.ERROR)
    push = dispatcher.send_digest(scope, text, channel)
    if push.state == "sent":
        return push
    key = {"waiting": "digest.still_waiting", "unknown": "digest.unsure"}.get(push.state, "digest.not_sent")
    cause = cause_in_words(push.cause, scope.settings.language) if push.cause else phrase("deliveries.at_rate")
    raise MindyouError("push_failed", key, name=push.channel, cause=cause)

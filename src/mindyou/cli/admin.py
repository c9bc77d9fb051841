"""Commands that look after this installation: `config`, `on`, `off`, `completion`, `service` and `doctor`."""

import json
import sys

import click
from click.shell_completion import CompletionItem, get_completion_class

from mindyou.cli.session import Session, json_option, print_json
from mindyou.cli.tables import print_table
from mindyou.engine import configuring
from mindyou.engine import service as worker_service
from mindyou.engine.runtime import Runtime
from mindyou.engine.settings.config import KEYS, known
from mindyou.model.errors import MindyouError
from mindyou.model.finding import Finding
from mindyou.model.text import one_line

_COLOURS = {"ok": "green", "warning": "yellow", "problem": "red"}


def _complete_key(_: click.Context, __: click.Parameter, start: str) -> list[CompletionItem]:
    return [CompletionItem(key) for key in KEYS if key.startswith(start)]


@click.group()
def config() -> None:
    """Read and change settings."""


@config.command("get")
@click.argument("key", required=False, shell_complete=_complete_key)
@json_option
@click.pass_obj
def get_setting(session: Session, key: str | None) -> None:
    """Print one setting, or all.

    \b
    mindyou config get time_zone
    """
    scope = session.scope()
    if session.json:
        print_json(configuring.setting(scope, key) if key else configuring.settings(scope))
    elif key:
        click.echo(_shown(configuring.setting(scope, key)))
    else:
        print_table(None, [(name, _shown(value)) for name, value in configuring.settings(scope).items()])
    for warning in scope.settings.warnings:
        click.echo(f"mindyou: {warning}", err=True)


@config.command("set")
@click.argument("key", shell_complete=_complete_key)
@click.argument("value")
@json_option
@click.pass_obj
def set_setting(session: Session, key: str, value: str) -> None:
    """Change a setting. It takes effect at once.

    \b
    mindyou config set time_zone Asia/Shanghai
    """
    stored = configuring.set_any(session.runtime.scope(), key, value)
    if session.json:
        print_json({known(key): stored})
    else:
        click.echo(f"{known(key)} = {_shown(stored)}")


@click.command()
@click.pass_obj
def on(session: Session) -> None:
    """Resume firing and injecting, and catch up."""
    configuring.switch(session.runtime.scope(), on=True)
    session.say("cli.switched_on" if session.runtime.scope().is_on else "cli.still_off")


@click.command()
@click.pass_obj
def off(session: Session) -> None:
    """Stop firing and injecting. All data is kept."""
    configuring.switch(session.runtime.scope(), on=False)
    session.say("cli.switched_off")


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands in a shell.

    \b
    eval "$(mindyou completion bash)"
    """
    writer = get_completion_class(shell)
    assert writer
    click.echo(writer(ctx.find_root().command, {}, "mindyou", "_MINDYOU_COMPLETE").source())


def _shown(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@click.group()
def service() -> None:
    """Keep a worker running in the background."""


@service.command()
@click.pass_obj
def install(session: Session) -> None:
    """Start the worker now, and at every login.

    It keeps this shell's store, zone, language, PATH and proxies. Install again after changing them.

    \b
    mindyou service install
    """
    path = worker_service.install(session.scope().runtime.home)
    session.say("setup.service_installed", path=path)
    if sys.platform == "linux":
        session.say("setup.service_linger")


@service.command()
@click.pass_obj
def uninstall(session: Session) -> None:
    """Stop the worker, and remove the service.

    \b
    mindyou service uninstall
    """
    path = worker_service.uninstall()
    session.say("setup.service_uninstalled" if path else "setup.service_not_installed", path=path)


@click.command()
@json_option
@click.pass_obj
def doctor(session: Session) -> None:
    """Check the store, settings, agents, rules and channels.

    It exits with 1 if something is losing or blocking reminders.
    """
    from mindyou.engine.doctor import outage_findings
    from mindyou.hosts import installing

    try:
        findings = installing.all_findings(session.runtime.scope())
    except MindyouError as error:
        findings = [Finding("store", "problem", error.phrase), *outage_findings(Runtime(connect_later=True))]
    lines = [(each.topic, each.level, each.message.say(session.language)) for each in findings]
    if session.json:
        print_json([{"topic": topic, "level": level, "message": message} for topic, level, message in lines])
    else:
        width = max(len(topic) for topic, _, _ in lines)
        for topic, level, message in lines:
            click.echo(f"{click.style(f'{level:7}', fg=_COLOURS[level])}  {topic:{width}}  {one_line(message)}")
    if any(finding.level == "problem" for finding in findings):
        raise click.exceptions.Exit(1)

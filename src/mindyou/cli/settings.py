"""`config`, the on/off switch and shell completion."""

import json

import click
from click.shell_completion import CompletionItem, get_completion_class

from mindyou.cli.session import Session, json_option, print_json
from mindyou.cli.tables import print_table
from mindyou.engine import configuring
from mindyou.engine.settings import config_keys


def _complete_key(_: click.Context, __: click.Parameter, start: str) -> list[CompletionItem]:
    return [CompletionItem(key) for key in config_keys.KEYS if key.startswith(start)]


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
        print_json({config_keys.known(key): stored})
    else:
        click.echo(f"{config_keys.known(key)} = {_shown(stored)}")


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

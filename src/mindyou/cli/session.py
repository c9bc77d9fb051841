"""What the commands of one invocation share: the store, the language and the form of output."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, Self, TypeVar

import click

from mindyou.catalogue import Language, say
from mindyou.engine.conversations import kept_requests
from mindyou.engine.runtime import Runtime, Scope
from mindyou.engine.settings.config import machine_language
from mindyou.model.errors import StoreUnavailableError
from mindyou.model.text import with_controls_escaped

Command = TypeVar("Command", bound=Callable[..., Any])


class Session:
    def __init__(self) -> None:
        self.json = False
        self.extra_rules: str | None = None
        self.language: Language = machine_language()

    @cached_property
    def runtime(self) -> Runtime:
        runtime = Runtime(extra_rules=self.extra_rules)
        self.language = runtime.scope().settings.language
        # `doctor` and the commands that only read must still work on a store that cannot be written.
        with suppress(StoreUnavailableError):
            kept_requests.store_all(runtime)
        return runtime

    def scope(self) -> Scope:
        """Refuses while the config file cannot be read. Commands that mend or report it use `runtime` instead."""
        scope = self.runtime.scope()
        scope.require_sound_config()
        return scope

    def say(self, key: str, /, **values: object) -> None:
        click.echo(say(self.language, key, **values))

    def warn(self, text: str) -> None:
        click.echo(f"{click.style('!', fg='yellow', bold=True)} {text}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "runtime" in vars(self):
            self.runtime.close()


def json_option(command: Command) -> Command:
    def remember(ctx: click.Context, _: click.Parameter, value: bool) -> None:
        ctx.ensure_object(Session).json |= value

    option = click.option("--json", is_flag=True, expose_value=False, callback=remember, help="Print JSON.")
    return option(command)


def print_json(value: object) -> None:
    unicode_safe = (sys.stdout.encoding or "").lower().replace("-", "") == "utf8"
    click.echo(with_controls_escaped(json.dumps(value, ensure_ascii=not unicode_safe, indent=2)))

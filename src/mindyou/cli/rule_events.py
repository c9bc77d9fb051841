"""The options that describe an event, which `rules test` and `rules draft` share."""

import os
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from mindyou.model.event import Event, EventKind, tool_names
from mindyou.model.limits import EVENT_PAYLOAD_BYTES
from mindyou.model.text import clean

_TEXTS: dict[str, EventKind] = {"error": "tool_error", "output": "tool_success", "prompt": "prompt", "reply": "output"}
_OPTIONS = (
    click.option("--error", metavar="TEXT", help="A tool failed with this text. Any TEXT may be - for standard input."),
    click.option("--output", metavar="TEXT", help="A tool succeeded with this text."),
    click.option("--prompt", metavar="TEXT", help="The user typed this."),
    click.option("--reply", metavar="TEXT", help="The assistant said this."),
    click.option("--start", is_flag=True, help="A conversation started."),
    click.option("--tool", metavar="NAME", help="The tool (default: bash). By itself: it is about to run."),
    click.option("--command", metavar="LINE", help="The shell command. By itself: it is about to run."),
    click.option(
        "--argument", "arguments", metavar="NAME=VALUE", multiple=True, help="Another of the tool's arguments."
    ),
)


def event_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `event`, which is None if none of the options was used."""

    @wraps(command)
    def with_event(*given: Any, **options: Any) -> None:
        texts = {kind: text for name, kind in _TEXTS.items() if (text := options.pop(name)) is not None}
        if options.pop("start"):
            texts["start"] = ""
        event = _event(texts, options.pop("tool"), _arguments(options.pop("command"), options.pop("arguments")))
        command(*given, event=event, **options)

    decorated: Callable[..., None] = with_event
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def _event(texts: dict[EventKind, str], tool: str | None, arguments: dict[str, str]) -> Event | None:
    if not texts and not tool and not arguments:
        return None
    if len(texts) > 1:
        raise click.UsageError("Give only one of --error, --output, --prompt, --reply and --start.")
    kind: EventKind = next(iter(texts), "before_tool")
    text = texts.get(kind, "")
    text = sys.stdin.buffer.read(EVENT_PAYLOAD_BYTES).decode("utf-8", "replace") if text == "-" else clean(text)
    if kind in ("before_tool", "tool_success", "tool_error"):
        return Event(kind, text, tool_names(tool or "bash"), arguments, os.getcwd())
    if tool or arguments:
        raise click.UsageError("--tool, --command and --argument go with --error or --output, or by themselves.")
    return Event(kind, text, folder=os.getcwd())


def _arguments(command: str | None, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write it as NAME=VALUE", param_hint="--argument")
    named = {name: value for name, _, value in (pair.partition("=") for pair in pairs)}
    return named if command is None else {"command": command, **named}

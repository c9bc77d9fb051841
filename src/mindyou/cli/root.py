"""The `mindyou` command group: loading commands, laying out the help, and printing a refusal with exit status 1."""

import importlib
import io
import json
import os
import sys
from typing import Any

import click

from mindyou.cli.session import Session
from mindyou.model.errors import MindyouError

# Section of the help -> command -> the module of `cli` that defines it. A module loads only when it is needed.
_SECTIONS = {
    "Reminders": {
        **dict.fromkeys(("add", "edit"), "writing"),
        **dict.fromkeys(("list", "show"), "display"),
        **dict.fromkeys(
            ("done", "snooze", "skip", "cancel", "reopen", "pause", "resume", "run", "delete"), "lifecycle"
        ),
        **dict.fromkeys(("signal", "watch"), "triggers"),
        **dict.fromkeys(("parse", "detect"), "parsing"),
    },
    "Rules and pushes": {"rules": "rules", "channel": "pushes", "digest": "pushes"},
    "Agents": {
        **dict.fromkeys(("install", "uninstall", "hook", "statusline"), "hosts"),
        "mcp": "running",
    },
    "Running": {"serve": "running", "worker": "running", "service": "admin", "token": "server_setup"},
    "Data and settings": {
        **dict.fromkeys(("import", "export"), "transfer"),
        "copy-store": "server_setup",
        **dict.fromkeys(("config", "on", "off", "completion"), "admin"),
        "doctor": "admin",
    },
}
_MODULES = {name: module for commands in _SECTIONS.values() for name, module in commands.items()}


class _Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        defined = vars(importlib.import_module(f"mindyou.cli.{_MODULES[cmd_name]}")).values()
        return next(each for each in defined if isinstance(each, click.Command) and each.name == cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        # Click suggests only commands that are loaded, and none is.
        if args[0] not in _MODULES and not args[0].startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            for nearest in get_close_matches(args[0], _MODULES, 1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {nearest!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for section, names in _SECTIONS.items():
            commands = [command for name in names if (command := self.get_command(ctx, name))]
            with formatter.section(section):
                formatter.write_dl([(command.name or "", command.get_short_help_str(66)) for command in commands])

    def invoke(self, ctx: click.Context) -> Any:
        session = ctx.with_resource(ctx.ensure_object(Session))
        try:
            return super().invoke(ctx)
        except MindyouError as error:
            message = error.explain(session.language)
            if session.json:
                click.echo(json.dumps({"error": {"code": error.code, "message": message, "field": error.field}}))
            click.echo(f"mindyou: {message}", err=True)
            ctx.exit(1)


@click.group(cls=_Root, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option("--reminders-dir", type=click.Path(exists=True, file_okay=False), help="One more folder of rules.")
@click.version_option(package_name="mindyou")
@click.pass_obj
def root(session: Session, reminders_dir: str | None) -> None:
    """Reminders for AI agents. Say it once; it comes back at the right moment, in the right place.

    \b
    mindyou add "check the build in half an hour"
    mindyou add "明天下午三点给李总打电话"
    mindyou install claude-code
    """
    session.extra_rules = reminders_dir


def main() -> None:
    # In a strict C locale Python assumes ASCII, but the terminal almost always uses UTF-8.
    unnamed = sys.getfilesystemencoding() == "ascii"
    if unnamed:
        sys.argv = [os.fsencode(argument).decode("utf-8", "replace") for argument in sys.argv]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Replace a character that the encoding (such as GBK) lacks, instead of failing in mid-line.
            stream.reconfigure(encoding="utf-8" if unnamed else None, errors="replace")
    root(prog_name="mindyou")

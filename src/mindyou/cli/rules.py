"""The `mindyou rules` commands. The project is the current folder."""

import os
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, Unpack, get_args

import click

from mindyou.catalogue import Phrase
from mindyou.cli.session import Session, json_option, print_json
from mindyou.cli.tables import print_table
from mindyou.engine.rules import drafts, library, views
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.event import Event, EventKind, Role, tool_names
from mindyou.model.limits import EVENT_PAYLOAD_BYTES
from mindyou.model.text import clean, one_line
from mindyou.rules.reading import ParsedRule
from mindyou.rules.writing import to_markdown

_TEXTS: dict[str, EventKind] = {"error": "tool_error", "output": "tool_success", "prompt": "prompt", "reply": "output"}
_NEW_EVENTS = {
    "start": "conversation_start",
    "command": "pre_tool",
    "task": "on_task",
    "error": "tool_error",
    "output": "post_tool",
    "prompt": "user_intent",
    "reply": "pattern",
}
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


def _event_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that describe an event, and pass the command their `event`, or None if none is used."""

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


def _print_saved(session: Session, saved: ParsedRule) -> None:
    rule, warnings = saved
    if rule.path:
        session.say("rules.cli_saved_as", name=rule.name, path=one_line(clean(rule.path)))
    else:
        session.say("rules.cli_saved", name=rule.name)
    for warning in warnings:
        session.warn(_sentence(session, warning))


def _print_markdown(text: str) -> None:
    """Print a rule's text without control characters, since a project's files may hold anything."""
    click.echo(
        "".join(character for character in text.rstrip() if character.isprintable() or character in "\n\t\u3000")
    )


def _print_refusal(session: Session, message: Phrase) -> None:
    click.echo(f"mindyou: {_sentence(session, message)}", err=True)


def _sentence(session: Session, message: Phrase) -> str:
    """Return a message in the user's language, on one line."""
    return one_line(message.say(session.language))


@click.command()
@click.argument("draft_id", metavar="[ID]", type=int, required=False)
@_event_options
@click.option("--advice", metavar="TEXT", help="What to do when the rule fires.")
@click.option("--name", help="In place of the drafted name.")
@click.option("--pattern", metavar="REGEX", help="In place of the drafted pattern.")
@click.option("--save", type=click.Choice(["project", "personal"]), help="Write the draft as a rule.")
@click.option("--cancel", is_flag=True, help="Drop the draft. It is not offered again.")
@json_option
@click.pass_obj
def draft(
    session: Session,
    /,
    draft_id: int | None,
    event: Event | None,
    save: library.Place | None,
    cancel: bool,
    **changes: Unpack[drafts.Changes],
) -> None:
    """List the waiting drafts, make one from an event, or settle one.

    \b
    mindyou rules draft
    mindyou rules draft --error "error: externally-managed-environment"
    mindyou rules draft 1 --advice "Install into the project's .venv." --save personal
    """
    changed = any(changes.values())
    if (draft_id is not None and event) or (cancel and (event or save or changed)):
        raise click.UsageError("Give either an ID or an event, and with --cancel only an ID.")
    scope = session.scope()
    if event:
        found = drafts.create(scope, event, **changes)
    elif draft_id is None:
        if save or cancel or changed:
            raise click.UsageError("Give the ID of a draft, or an event such as --error TEXT.")
        _print_waiting(session, scope)
        return
    elif cancel:
        found = drafts.cancel(scope, draft_id)
    else:
        found = drafts.revise(scope, draft_id, **changes) if changed else drafts.get(scope, draft_id)
    if save:
        saved = drafts.accept(scope, found.id, save, project=os.getcwd())
        print_json(views.saved_view(scope, saved)) if session.json else _print_saved(session, saved)
    elif session.json:
        print_json({**views.draft_view(scope, found), "cancelled": cancel})
    elif cancel:
        session.say("rules.cli_draft_cancelled", id=found.id)
    else:
        _print_markdown(to_markdown(found.rule))
        session.say("rules.cli_draft_next" if found.rule.advice else "rules.cli_draft_next_advice", id=found.id)


def _print_waiting(session: Session, scope: Scope) -> None:
    waiting = drafts.listing(scope)
    if session.json:
        print_json([views.draft_view(scope, each) for each in waiting])
    elif waiting:
        rows = [(each.id, each.rule.name, each.rule.trigger, each.pattern) for each in waiting]
        print_table(scope.say("rules.cli_draft_headings").split("|"), rows)
    else:
        session.say("rules.cli_no_drafts")


@click.group(commands=[draft])
def rules() -> None:
    """Advice that the agent gets at the right event.

    \b
    mindyou rules new "Use pnpm, never npm."
    mindyou rules add .claude/hookify.*.md
    mindyou rules test --error "bash: rg: command not found"
    """


@rules.command()
@click.argument("advice")
@click.option("--start", is_flag=True, help="When a conversation starts.")
@click.option("--command", metavar="WORDS", help="Before a shell command runs these words, such as 'git push'.")
@click.option("--paths", metavar="GLOBS", help="Before a tool touches such a file.")
@click.option("--tool", metavar="NAME", help="Before this tool runs, or only for its --error or --output.")
@click.option("--task", is_flag=True, help="During a task: at its first tool call.")
@click.option("--error", metavar="TEXT", help="When a tool fails with text like this.")
@click.option("--output", metavar="TEXT", help="When a tool succeeds with text like this.")
@click.option("--prompt", metavar="TEXT", help="When a prompt holds this.")
@click.option("--reply", metavar="TEXT", help="When the assistant's reply holds this.")
@click.option("--between", "time_window", metavar="FROM-TO", help="Only at these times, such as 22:00-06:00.")
@click.option("--pattern", metavar="REGEX", help="In place of the pattern drafted from the text or the command.")
@click.option("--hold", is_flag=True, default=None, help="Refuse the call once, so that the advice is read first.")
@click.option("--priority", type=click.IntRange(0, 100), help="Higher comes first.")
@click.option("--inject-as", type=click.Choice(get_args(Role)), help="The role of the message.")
@click.option("--name", help="In place of the drafted name.")
@click.option("--project", is_flag=True, help="Share it with this project, instead of keeping it personal.")
@json_option
@click.pass_obj
def new(session: Session, /, project: bool, tool: str | None, **options: Any) -> None:
    """Make a rule from one line. With no event, it goes with every prompt.

    \b
    mindyou rules new "Use pnpm, never npm."
    mindyou rules new "Run the tests first." --command "git push" --hold
    mindyou rules new "Use the project's .venv." --error "error: externally-managed-environment"
    """
    chosen = {trigger: value for name, trigger in _NEW_EVENTS.items() if (value := options.pop(name))}
    if len(chosen) > 1:
        raise click.UsageError(f"Give only one of --{', --'.join(_NEW_EVENTS)}.")
    if not chosen and (tool or options["paths"] or options["pattern"]):
        chosen = {"pre_tool": None}
    event, example = next(iter(chosen.items()), ("time_based" if options["time_window"] else "always", None))
    trigger, case = drafts.case_for(event, example if isinstance(example, str) else None, tool, os.getcwd())
    scope = session.scope()
    saved = drafts.write(scope, case, trigger, "project" if project else "personal", **options)
    if session.json:
        print_json(views.saved_view(scope, saved))
    else:
        _print_markdown(to_markdown(saved.rule))
        click.echo()
        _print_saved(session, saved)


@rules.command("list")
@click.argument("name", required=False)
@json_option
@click.pass_obj
def list_rules(session: Session, name: str | None) -> None:
    """List the rules in force here, or print one.

    \b
    mindyou rules list
    mindyou rules list disk_space
    """
    scope = session.scope()
    if name is not None:
        rule = library.get(scope, name, os.getcwd())
        text = library.text_of(scope, rule)
        print_json({**views.rule_view(scope, rule), "text": text}) if session.json else _print_markdown(text)
        return
    loaded = library.listing(scope, os.getcwd())
    if session.json:
        print_json([views.rule_view(scope, rule) for rule in loaded.rules])
    else:
        off = scope.say("rules.cli_off")
        rows = [
            (each.name, each.trigger, each.priority, each.origin, "" if each.enabled else off) for each in loaded.rules
        ]
        print_table(scope.say("rules.cli_headings").split("|"), rows)
    for problem in loaded.problems:
        if problem.broken:
            _print_refusal(session, problem.message)


@rules.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--project", is_flag=True, help="Share them with this project, instead of keeping them personal.")
@click.option("--replace", is_flag=True, help="Replace rules of the same name.")
@json_option
@click.pass_obj
def add(session: Session, paths: tuple[str, ...], project: bool, replace: bool) -> None:
    """Copy in rule files, or folders of them. Those of hookify, Claude Code, Cursor, Copilot and OpenHands work too.

    \b
    mindyou rules add git_lock.md
    mindyou rules add --project .cursor/rules
    """
    scope = session.scope()
    texts, unread = library.read_files(paths)
    outcomes = library.add_all(
        scope, texts, place="project" if project else "personal", project=os.getcwd(), replace=replace
    )
    saved = [outcome for outcome in outcomes if not isinstance(outcome, MindyouError)]
    skipped = [problem for problem in unread if not problem.broken]
    refused = [problem.message for problem in unread if problem.broken]
    refused += [outcome.phrase for outcome in outcomes if isinstance(outcome, MindyouError)]
    if session.json:
        added = [views.saved_view(scope, each) for each in saved]
        reasons = [_sentence(session, message) for message in refused]
        print_json({"added": added, "refused": reasons, "skipped": [problem.path for problem in skipped]})
    else:
        for each in saved:
            _print_saved(session, each)
        for problem in skipped:
            session.warn(_sentence(session, problem.message))
    for message in refused:
        _print_refusal(session, message)
    if refused:
        raise click.exceptions.Exit(1)


@rules.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@json_option
@click.pass_obj
def check(session: Session, paths: tuple[str, ...]) -> None:
    """Name the mistakes in the rules here, or in other files. It exits with 1 if one is broken.

    \b
    mindyou rules check
    mindyou rules check git_lock.md
    """
    scope = session.scope()
    loaded = library.check_files(paths) if paths else library.listing(scope, os.getcwd())
    broken = sum(problem.broken for problem in loaded.problems)
    dead = len({problem.path for problem in loaded.problems if problem.never_fires})
    sound = max(0, len(loaded.rules) - dead)
    if session.json:
        problems = [views.problem_view(scope, problem) for problem in loaded.problems]
        print_json({"sound": sound, "broken": broken, "never_fire": dead, "problems": problems})
    else:
        for problem in loaded.problems:
            (click.echo if problem.broken else session.warn)(_sentence(session, problem.message))
        session.say("rules.cli_checked_dead" if dead else "rules.cli_checked", sound=sound, broken=broken, dead=dead)
    if broken:
        raise click.exceptions.Exit(1)


@rules.command()
@_event_options
@json_option
@click.pass_obj
def test(session: Session, event: Event | None) -> None:
    """Say which rules fire for an event, and why the others do not. Nothing is run.

    \b
    mindyou rules test --error "bash: rg: command not found"
    mindyou rules test --command "rm -rf build"
    mindyou rules test --prompt "用git提交"
    """
    if event is None:
        raise click.UsageError("Describe an event, for example with --error TEXT or --prompt TEXT.")
    scope = session.scope()
    verdicts = library.try_event(scope, event)
    if session.json:
        print_json([views.verdict_view(scope, verdict) for verdict in verdicts])
        return
    words = {True: scope.say("rules.cli_fires"), False: "-"}
    print_table(None, [(words[fires], rule.name, _sentence(session, reason)) for rule, fires, reason in verdicts])


@rules.command("stats")
@json_option
@click.pass_obj
def show_stats(session: Session) -> None:
    """Show how often each rule fired, and point out those that never fire or never help.

    \b
    mindyou rules stats
    """
    scope = session.scope()
    tallies, doubts = library.tallies(scope, os.getcwd()), library.doubts(scope, os.getcwd())
    if session.json:
        print_json([{**views.tally_view(scope, tally), "doubt": doubts.get(tally.name)} for tally in tallies])
        return
    notes = {name: scope.say(f"rules.stats_{doubt}") for name, doubt in doubts.items()}
    rows = [
        (name, fired, came_back, last and f"{scope.local(last):%Y-%m-%d %H:%M}", notes.get(name, ""))
        for name, fired, came_back, last, _ in tallies
    ]
    print_table(scope.say("rules.cli_stats_headings").split("|"), rows)


def _add_switch_command(name: str, enabled: bool, key: str, summary: str) -> None:
    """Add `rules enable` or `rules disable`. `key` names the sentence that confirms it."""

    @rules.command(name, help=f"{summary}\n\n\b\nmindyou rules {name} write_large_file")
    @click.argument("rule_name", metavar="NAME")
    @json_option
    @click.pass_obj
    def command(session: Session, rule_name: str) -> None:
        scope = session.scope()
        rule = library.set_enabled(scope, rule_name, enabled, os.getcwd())
        print_json(views.rule_view(scope, rule)) if session.json else session.say(key, name=rule.name)


_add_switch_command("enable", True, "rules.cli_enabled", "Switch a rule on.")
_add_switch_command("disable", False, "rules.cli_disabled", "Switch a rule off, and keep it.")


@rules.command()
@click.argument("name")
@json_option
@click.pass_obj
def remove(session: Session, name: str) -> None:
    """Erase a rule.

    \b
    mindyou rules remove git_lock
    """
    rule = library.remove(session.scope(), name, os.getcwd())
    if session.json:
        print_json({"name": rule.name, "removed": True})
    else:
        session.say("rules.cli_removed", name=rule.name, origin=rule.origin)

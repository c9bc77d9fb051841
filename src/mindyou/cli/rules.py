"""`rules`. The project is the current folder."""

import os

import click

from mindyou.cli.rule_drafts import draft
from mindyou.cli.rule_events import event_options
from mindyou.cli.rule_printing import print_markdown, print_refusal, print_saved, said
from mindyou.cli.session import Session, json_option, print_json
from mindyou.cli.tables import print_table
from mindyou.engine.rules import library, outside_files, stats, views
from mindyou.model.errors import MindyouError
from mindyou.model.event import Event


@click.group(commands=[draft])
def rules() -> None:
    """Advice that the agent gets at the right event.

    \b
    mindyou rules add .claude/hookify.*.md
    mindyou rules test --error "bash: rg: command not found"
    """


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
        print_json({**views.rule_view(scope, rule), "text": text}) if session.json else print_markdown(text)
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
            print_refusal(session, problem.message)


@rules.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--project", is_flag=True, help="Share them with this project, instead of keeping them personal.")
@click.option("--replace", is_flag=True, help="Replace rules of the same name.")
@json_option
@click.pass_obj
def add(session: Session, paths: tuple[str, ...], project: bool, replace: bool) -> None:
    """Copy in rule files, or folders of them. hookify files and OpenHands skills work as they are.

    \b
    mindyou rules add git_lock.md
    mindyou rules add --project .openhands/microagents
    """
    scope = session.scope()
    texts, unread = outside_files.read(paths)
    outcomes = library.add_all(
        scope, texts, place="project" if project else "personal", project=os.getcwd(), replace=replace
    )
    saved = [outcome for outcome in outcomes if not isinstance(outcome, MindyouError)]
    refused = [problem.message for problem in unread]
    refused += [outcome.phrase for outcome in outcomes if isinstance(outcome, MindyouError)]
    if session.json:
        added = [views.saved_view(scope, each) for each in saved]
        print_json({"added": added, "refused": [said(session, message) for message in refused]})
    else:
        for each in saved:
            print_saved(session, each)
    for message in refused:
        print_refusal(session, message)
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
    loaded = outside_files.check(paths) if paths else library.listing(scope, os.getcwd())
    broken = sum(problem.broken for problem in loaded.problems)
    if session.json:
        problems = [views.problem_view(scope, problem) for problem in loaded.problems]
        print_json({"sound": len(loaded.rules), "broken": broken, "problems": problems})
    else:
        for problem in loaded.problems:
            (click.echo if problem.broken else session.warn)(said(session, problem.message))
        session.say("rules.cli_checked", sound=len(loaded.rules), broken=broken)
    if broken:
        raise click.exceptions.Exit(1)


@rules.command()
@event_options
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
    print_table(None, [(words[fires], rule.name, said(session, reason)) for rule, fires, reason in verdicts])


@rules.command("stats")
@json_option
@click.pass_obj
def show_stats(session: Session) -> None:
    """Show how often each rule fired, and how often its error came back all the same.

    \b
    mindyou rules stats
    """
    scope = session.scope()
    tallies = stats.tallies(scope, os.getcwd())
    if session.json:
        print_json([views.tally_view(scope, tally) for tally in tallies])
        return
    rows = [
        (name, fired, came_back, last and f"{scope.local(last):%Y-%m-%d %H:%M}")
        for name, fired, came_back, last, _ in tallies
    ]
    print_table(scope.say("rules.cli_stats_headings").split("|"), rows)


def _switch(name: str, enabled: bool, key: str, summary: str) -> None:
    @rules.command(name, help=f"{summary}\n\n\b\nmindyou rules {name} write_large_file")
    @click.argument("rule_name", metavar="NAME")
    @json_option
    @click.pass_obj
    def command(session: Session, rule_name: str) -> None:
        scope = session.scope()
        rule = library.set_enabled(scope, rule_name, enabled, os.getcwd())
        print_json(views.rule_view(scope, rule)) if session.json else session.say(key, name=rule.name)


_switch("enable", True, "rules.cli_enabled", "Switch a rule on.")
_switch("disable", False, "rules.cli_disabled", "Switch a rule off, and keep it.")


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

"""Holding a tool call, in each real host."""

import pytest

from tests.support.hosts import scenes
from tests.support.hosts.drivers import installed_host
from tests.support.rules import write_rule

pytest_plugins = ["tests.support.hosts.fixtures"]
pytestmark = pytest.mark.slow_host


def test_rule_holds_one_call(sandbox, model, host):
    scenes.rule_holds_one_call(sandbox, model, host, host.start())
    scenes.assert_no_faults(sandbox)


def test_reminder_holds_the_first_commit(sandbox, model, host):
    scenes.reminder_holds_the_first_commit(sandbox, model, host, getattr(host, "start_tui", host.start)())
    scenes.assert_no_faults(sandbox)


def test_codex_patch_is_matched_by_its_files_and_held_once(sandbox, model):
    codex, rules = installed_host("codex", sandbox, model), sandbox.home / ".mindyou/rules"
    write_rule(rules, "types", "pre_tool", paths="src/**/*.ts", hold=True, repeat=True)
    write_rule(rules, "push", "pre_tool", conditions=[{"field": "command", "pattern": "git push"}])
    patch = "*** Begin Patch\n*** Add File: README\n+git push\n*** Add File: src/x/a.ts\n+a\n*** End Patch"
    chat, edit = codex.start(), codex.shell(f"apply_patch <<'EOF'\n{patch}\nEOF")
    chat.say("Edit", edit, "I was reminded.")
    assert not (sandbox.project / "src").exists()
    chat.say("Go on", edit, "Edited.")
    assert (sandbox.project / "src/x/a.ts").exists()
    assert (model.latest.count("Advice of types."), model.latest.count("Advice of push.")) == (1, 0)

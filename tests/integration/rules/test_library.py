import pytest

from mindyou.engine.rules import library
from mindyou.model.errors import MindyouError
from mindyou.model.event import Event
from mindyou.store import rules as stored_rules
from tests.support.rules import rule_text, write_rule


@pytest.fixture(params=["local", "ann"])
def scope(request, runtime):
    """On the default store, the first keeps personal rules in a folder and the second in the store."""
    return runtime.scope(request.param)


def own(scope, project=None):
    return [rule.name for rule in library.listing(scope, project).rules if rule.origin != "built-in"]


def refusal(act, *arguments, **keywords):
    with pytest.raises(MindyouError) as caught:
        act(*arguments, **keywords)
    return caught.value


def test_a_rule_is_kept_as_written_then_edited_renamed_and_removed(scope):
    text = rule_text("lock", error_pattern="index.lock").replace("---\n", "---\n# Why it exists.\n", 1)
    assert library.add(scope, text).rule.origin == "personal"
    assert library.text_of(scope, library.get(scope, "LOCK")) == text

    library.edit(scope, "lock", rule_text("git_lock", advice="Wait.", error_pattern="index.lock").replace("\n", "\r\n"))
    assert own(scope) == ["git_lock"]
    assert library.get(scope, "git_lock").advice == "Wait."

    library.remove(scope, "git_lock")
    assert own(scope) == []
    assert refusal(library.get, scope, "git_lock").code == "not_found"


def test_a_broken_text_is_refused_with_its_line_and_changes_nothing(scope):
    library.add(scope, good := rule_text("lock", error_pattern="index.lock"))
    assert "line 4" in str(refusal(library.edit, scope, "lock", rule_text("lock", error_pattern="(open")))
    assert library.text_of(scope, library.get(scope, "lock")) == good


def test_another_rule_of_the_same_name_is_replaced_only_on_request(scope):
    for _ in range(2):
        library.add(scope, rule_text("lock", advice="First."))
    assert refusal(library.add, scope, rule_text("Lock", advice="Second.")).code == "already_exists"
    library.add(scope, rule_text("Lock", advice="Second."), replace=True)
    assert (own(scope), library.get(scope, "lock").advice) == (["Lock"], "Second.")

    library.add(scope, rule_text("other"))
    assert refusal(library.edit, scope, "other", rule_text("lock")).code == "already_exists"


def test_a_text_without_a_name_keeps_that_of_its_source(scope):
    library.add(scope, "---\ntrigger_event: always\n---\nBe brief.\n", "some/where/my notes.v2.md")
    library.set_enabled(scope, "my notes.v2", False)
    assert own(scope) == ["my notes.v2"]


def test_no_name_leads_outside_the_folder_or_onto_another_rule(scope, throw_away_home):
    names = ["../../escape", "/escape", "..\\escape", "escape", "README", ".hidden", "名字/../x"]
    saved = [library.add(scope, rule_text(name)).rule for name in names]
    assert sorted(own(scope)) == sorted(names)
    assert {path.parent for path in throw_away_home.parent.glob(f"{throw_away_home.name}/**/*.md")} <= {
        throw_away_home / ".mindyou/rules"
    }
    for rule in saved:
        library.remove(scope, rule.name)
    assert own(scope) == []


def test_a_built_in_is_switched_off_and_on_but_never_removed(scope):
    off = library.set_enabled(scope, "disk_space", False)
    assert (off.enabled, off.origin, off.trigger) == (False, "built-in", "tool_error")
    assert "enabled: false" in library.text_of(scope, off)
    assert refusal(library.remove, scope, "disk_space").code == "not_allowed"

    on = library.set_enabled(scope, "disk_space", True)
    assert (on.enabled, on.origin) == (True, "built-in")
    assert library.listing(scope).overridden == []


def test_editing_a_built_in_makes_a_personal_copy(scope):
    text = library.text_of(scope, library.get(scope, "disk_space"))
    assert library.edit(scope, "disk_space", text + "Ask the operator.\n").rule.origin == "personal"
    library.remove(scope, "disk_space")
    assert library.get(scope, "disk_space").origin == "built-in"


def test_owners_see_neither_each_other_nor_the_machines_personal_folder(runtime, throw_away_home):
    write_rule(throw_away_home / ".mindyou/rules", "machine")
    library.add(runtime.scope("ann"), rule_text("anns"))
    assert own(runtime.scope("ann"), str(throw_away_home)) == ["anns"]
    assert own(runtime.scope("bob")) == []
    assert own(runtime.scope()) == ([] if runtime.db.shared else ["machine"])
    assert refusal(library.remove, runtime.scope("bob"), "anns").code == "not_found"


def test_only_the_machines_user_changes_project_rules(runtime, project):
    path = write_rule(project / ".mindyou/rules", "shared")
    ann, where = runtime.scope("ann"), str(project)
    assert refusal(library.add, ann, rule_text("new"), place="project", project=where).code == "not_allowed"
    assert not library.set_enabled(ann, "shared", False, where).enabled
    assert library.get(runtime.scope(), "shared", where).enabled

    library.set_enabled(runtime.scope(), "shared", False, where)
    assert "enabled: false" in path.read_text()


def test_the_rule_past_the_limit_is_refused(runtime, monkeypatch):
    monkeypatch.setattr(library, "RULES", 3)
    scope = runtime.scope("ann")
    outcomes = library.add_all(scope, [library.RuleText(rule_text(f"r{number}")) for number in range(4)])
    assert [getattr(outcome, "code", None) for outcome in outcomes] == [None, None, None, "limit_exceeded"]
    assert len(stored_rules.personal_texts(scope.db, "ann")) == 3


def test_trying_an_event_says_why_each_rule_fires_or_not(scope):
    verdicts = library.try_event(scope, Event("tool_error", "bash: rg: command not found", ("bash",)))
    assert [verdict.rule.name for verdict in verdicts if verdict.fires] == ["command_not_found"]
    assert "does not match" in next(v for v in verdicts if v.rule.name == "disk_space").reason.say("en")

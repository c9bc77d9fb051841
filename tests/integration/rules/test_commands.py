import json
import subprocess
import sys

import pytest

from tests.support.commands import environment, mindyou, mindyou_json
from tests.support.rules import fired, rule_text, write_rule

pytestmark = pytest.mark.usefixtures("project")

HOOKIFY = "---\nname: no-force\nevent: bash\npattern: push\\s+--force\naction: block\n---\nNever force a push.\n"
SKILL = "---\nname: kube\ndescription: Clusters\ntriggers:\n- kubectl\n---\nUse the staging context.\n"


def payload(project, name, **fields):
    return json.dumps({"hook_event_name": name, "session_id": "c1", "cwd": str(project), **fields}, ensure_ascii=False)


def context(result):
    answer = json.loads(result.stdout)
    assert list(answer) == ["hookSpecificOutput"]
    assert set(answer["hookSpecificOutput"]) == {"hookEventName", "additionalContext"}
    return answer["hookSpecificOutput"]["additionalContext"]


def firing(*options, **keywords):
    return [each["name"] for each in mindyou_json("rules", "test", *options, **keywords) if each["fires"]]


@pytest.mark.usefixtures("either_store")
def test_foreign_files_are_added_as_they_are_then_switched_and_removed(tmp_path):
    (tmp_path / "theirs/kube").mkdir(parents=True)
    (tmp_path / "theirs/hookify.no-force.local.md").write_text(HOOKIFY)
    (tmp_path / "theirs/kube/SKILL.md").write_text(SKILL)
    write_rule(tmp_path / "theirs", "broken", error_pattern="(open")

    added = mindyou("rules", "add", tmp_path / "theirs", expect=1)
    assert mindyou_json("rules", "list", "no-force")["hold"]
    assert "broken.md, line 4" in added.stderr
    assert firing("--command", "git push --force") == ["no-force"]
    assert firing("--prompt", "-", stdin="用kubectl看看") == ["kube"]

    assert mindyou_json("rules", "disable", "kube")["enabled"] is False
    assert "it is disabled" in mindyou("rules", "test", "--prompt", "kubectl").stdout
    mindyou("rules", "remove", "no-force")
    assert [rule["name"] for rule in mindyou_json("rules", "list") if rule["origin"] == "personal"] == ["kube"]


def test_check_names_the_line_and_cause_and_fails_only_on_a_broken_file(project):
    path = write_rule(project / ".mindyou/rules", "odd", colour="red")
    assert "unknown key colour" in mindyou("rules", "check").stdout
    path.write_text(rule_text("odd", "tool_eror"))
    for given in ((), (path,)):
        assert "odd.md, line 2: trigger_event cannot be tool_eror" in mindyou("rules", "check", *given, expect=1).stdout
    assert "odd.md, line 2" in mindyou("rules", "list").stderr


def test_a_draft_is_made_listed_and_saved_to_the_project(project):
    made = mindyou("rules", "draft", "--error", "error: stale lease 4711").stdout
    assert "mindyou rules draft 1 --advice" in made
    assert "stale_lease" in mindyou("rules", "draft").stdout
    assert not (project / ".mindyou").exists()
    mindyou("rules", "draft", 1, "--advice", "Renew it.", "--save", "project")
    assert "Renew it." in (project / ".mindyou/rules/stale_lease.md").read_text()
    assert "Renew it." in mindyou("rules", "list", "stale_lease").stdout


@pytest.mark.parametrize(
    "arguments",
    [["test"], ["test", "--error", "a", "--prompt", "b"], ["test", "--argument", "x"], ["draft", "--cancel"]],
)
def test_bad_usage_exits_with_2(arguments):
    mindyou("rules", *arguments, expect=2)


@pytest.mark.parametrize("locale", ["C", "zh_CN.GBK"])
def test_a_chinese_rule_reaches_the_model_in_any_locale_beside_a_broken_one(project, locale):
    folder = project / ".mindyou/rules"
    write_rule(folder, "broken", error_pattern="(open")
    (folder / "lock.md").write_bytes(
        rule_text("锁表", advice="先等事务结束。", error_pattern="数据库被锁").encode("gbk")
    )
    failure = payload(project, "PostToolUseFailure", tool_name="Bash", error="错误：数据库被锁定")
    strict = {"LC_ALL": locale, "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert "先等事务结束。" in context(mindyou("hook", "claude-code", stdin=failure, env=strict))
    assert mindyou_json("rules", "stats", env=strict)[0]["name"] == "锁表"


def test_the_extra_folder_works_for_hooks_by_option_and_by_variable(project, tmp_path):
    folder = write_rule(tmp_path / "more", "extra", "always").parent
    prompt = payload(project, "UserPromptSubmit", prompt="hello")
    by_variable = mindyou("hook", "claude-code", stdin=prompt, env={"MINDYOU_REMINDERS_DIR": str(folder)})
    by_option = mindyou("--reminders-dir", folder, "hook", "claude-code", stdin=prompt)
    assert fired(context(by_variable)) == fired(context(by_option)) == ["extra"]


@pytest.mark.parametrize(
    "event",
    [
        {"name": "UserPromptSubmit", "prompt": "Create a branch for the parser"},
        {"name": "PostToolUse", "tool_name": "Bash", "tool_response": {"stdout": "24 passed"}},
    ],
)
def test_a_hook_that_no_rule_can_match_loads_no_matching_code(project, event):
    program = (
        "import sys; from mindyou.hosts import hook; hook.main('claude-code'); print(*sys.modules, file=sys.stderr)"
    )
    for _ in range(2):
        done = subprocess.run(
            [sys.executable, "-c", program],
            input=payload(project, **event),
            capture_output=True,
            text=True,
            env=environment(),
        )
    loaded = set(done.stderr.split())
    assert "mindyou.engine.rules.consulting" in loaded
    assert not loaded & {"regex", "yaml", "mindyou.model.rule", "mindyou.rules.matching", "mindyou.engine.faults"}


def test_doctor_looks_at_the_rules_of_the_current_folder(project):
    path = write_rule(project / ".mindyou/rules", "broken", error_pattern="(open")
    assert str(path) in mindyou("doctor").stdout

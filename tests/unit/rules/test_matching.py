import subprocess
import sys
from datetime import datetime

import pytest

from mindyou.model.event import Event
from mindyou.rules.explaining import explain
from mindyou.rules.facts import Facts
from mindyou.rules.indexing import build_index
from mindyou.rules.matching import match
from mindyou.rules.patterns import Budget

ERROR = "trigger_event: tool_error\n"
INTENT = "trigger_event: user_intent\n"
SLOW = ERROR + "error_pattern: '(a|aa)+$'"


def error(text, tool="bash"):
    return Event("tool_error", text, (tool,))


def call(tool, **arguments):
    return Event("before_tool", "", (tool,), arguments)


def listed(field, operator, pattern):
    return f"conditions:\n  - field: {field}\n    operator: {operator}\n    pattern: {pattern}"


@pytest.mark.parametrize(
    ("front", "fires", "silent"),
    [
        (ERROR + "tool_name: bash\nerror_pattern: a.b", error("A\nB", "git_bash"), error("a-b", "Read")),
        (ERROR + "tool_name: ''", error(""), Event("tool_success", "", ("bash",))),
        (ERROR + "error_category: key_access", error("KeyError: 1"), error("PermissionError, KeyError")),
        ("trigger_event: post_tool\noutput_pattern: 警告", Event("tool_success", "有警告\ud800"), error("警告")),
        ("trigger_event: pre_tool\nargument_pattern: push -f", call("x", a=["push -f"]), call("x", a="push")),
        ("trigger_event: pattern\ntext_pattern: done", Event("output", "Done."), Event("prompt", "done")),
        ("trigger_event: conversation_start", Event("start"), Event("prompt")),
        ("trigger_event: always", Event("prompt"), Event("start")),
        ("trigger_event: on_task", call("x"), Event("prompt")),
        (
            INTENT + "keyword: git",
            Event("prompt", "用Git提交"),
            Event("prompt", "a digit"),
        ),
        (INTENT + "keyword: git,", Event("prompt", "digit git"), Event("prompt", "github")),
        (INTENT + "keyword: 数据库", Event("prompt", "查数据库表"), Event("prompt", "数据")),
        (INTENT + "keyword: c++, node.js", Event("prompt", "C++17"), Event("prompt", "c nodexjs")),
        (INTENT + "keyword: 写.*文件\nintent_pattern: xyz", Event("prompt", "写个文件"), Event("prompt", "文件")),
        (
            "trigger_condition: keyword_match\ntrigger_value: db",
            Event("prompt", "db2x db"),
            Event("prompt", "feedback"),
        ),
        ("type: repo", Event("prompt"), Event("end")),
        ("paths: src/**/*.{ts,tsx}", call("Edit", path="C:\\p\\src\\a.tsx"), call("Edit", path="mysrc/a.ts")),
        ("paths: ['*.[ch]']", call("Edit", path="/p/a.c"), call("Edit", path="/p/a.c/b")),
        ("event: bash\npattern: rm\\s+-r", call("bash", command=["rm", "-r"]), call("Write", command="rm -r")),
        (
            "event: file\npattern: eval",
            call("MultiEdit", edits=[{"new_string": "eval"}]),
            call("Edit", old_string="eval"),
        ),
        ("event: prompt\npattern: deploy", Event("prompt", "redeploy"), Event("output", "deploy")),
        (listed("url", "not_contains", "https"), call("Fetch", url="http:"), call("Fetch")),
        (listed("command", "contains", "Sudo"), call("x", command="a Sudo"), call("x", command="a sudo")),
        (listed("command", "equals", "ls"), call("x", command="ls"), call("x", command="ls -l")),
        (listed("command", "starts_with", "ls"), call("x", command="ls -l"), call("x", command="als")),
        (listed("user_prompt", "ends_with", "?"), Event("prompt", "a?"), Event("prompt", "?a")),
    ],
)
def test_a_rule_fires_on_its_event_alone(rule, fired, front, fires, silent):
    assert fired([rule(front)], fires) == ["sample"]
    assert fired([rule(front)], silent) == []
    assert fired([rule(front + "\nenabled: false")], fires) == []


@pytest.mark.parametrize(
    ("window", "inside", "outside"),
    [("22:00-06:00", "00:30", "12:00"), ("９：００～23:59", "23:59:30", "08:59"), ("9am to 5pm", "17:00", "17:01")],
)
def test_a_time_window_holds_through_its_last_minute(rule, fired, window, inside, outside):
    rules = [rule(f"trigger_event: time_based\ntime_window: {window}")]
    assert (fired(rules, Event("prompt"), inside), fired(rules, Event("prompt"), outside)) == (["sample"], [])


def test_higher_priorities_come_first_and_ties_keep_their_order(rule, fired):
    rules = [rule(f"{ERROR}priority: {priority}", name) for name, priority in [("c", 1), ("b", 9), ("a", 1)]]
    assert fired(rules, error("")) == ["b", "c", "a"]


def test_only_the_ends_of_a_huge_output_are_matched(rule, fired):
    rules = [rule(f"{ERROR}error_pattern: {word}", word) for word in ("first", "middle", "last")]
    assert fired(rules, error(("." * 600_000).join(["first", "middle", "last"]))) == ["first", "last"]


def test_a_slow_pattern_is_named_and_the_others_still_run(rule):
    rules = [rule(SLOW, "slow"), rule(ERROR + "error_pattern: a+!", "quick")]
    matches = match(rules, Facts(error("a" * 80 + "!"), datetime.now))
    assert (matches.rules, matches.slow, matches.skipped) == ([rules[1]], ["slow"], [])


def test_once_the_time_is_spent_only_plain_rules_are_decided(rule):
    rules = [rule(SLOW, "slow"), rule(ERROR + "error_pattern: a!", "plain")]
    matches = match(rules, Facts(error("a" * 80 + "!"), datetime.now), Budget(0))
    assert (matches.rules, matches.slow, matches.skipped) == ([rules[1]], [], ["slow"])


@pytest.mark.parametrize(
    ("front", "soon", "later"),
    [
        (ERROR, False, False),
        (ERROR + "repeat: true", True, True),
        (ERROR + "cooldown: 60", False, True),
        ("trigger_event: always", True, True),
    ],
)
def test_repeat_and_cooldown_lift_the_restraint(rule, front, soon, later):
    assert [rule(front).may_fire(seconds) for seconds in (None, 59, 60)] == [True, soon, later]


def test_explain_gives_a_reason_for_every_rule(rule):
    fronts = [ERROR + "enabled: false", "trigger_event: always", ERROR + "tool_name: Read", ERROR + "paths: a", ERROR]
    verdicts = explain(map(rule, fronts), Facts(error("boom"), datetime.now))
    assert [(verdict.fires, verdict.reason.say("en")) for verdict in verdicts] == [
        (True, "it fires on every such event"),
        (False, "it is disabled"),
        (False, "it waits for another event (always)"),
        (False, "tool_name (bash) does not match Read"),
        (False, "the event has no file_path"),
    ]
    assert all(not verdict.reason.say("zh").isascii() for verdict in verdicts)


def test_matching_plain_text_imports_nothing_heavy(rule):
    plain = rule(ERROR + r"error_pattern: 'no\.such|没有'")
    stored = build_index([plain, rule(ERROR + r"error_pattern: 'other \d+'", "other")])
    script = f"""
import sys
before = set(sys.modules)
from mindyou.model.event import Event
from mindyou.model.rule import Rule
from mindyou.rules import facts, folders, index, matching, related
folders.fingerprint(folders.rule_folders("en"))
seen = facts.Facts(Event("tool_error", "文件 NO.SUCH"), None)
assert index.Index({stored!r}).candidates(seen) == ["sample"]
assert matching.match([Rule.from_json({plain.to_json()!r})], seen).rules
print(*set(sys.modules) - before)
"""
    imported = subprocess.run([sys.executable, "-"], input=script.encode(), capture_output=True, check=True).stdout
    assert not {"regex", "yaml", "ahocorasick_rs", "dataclasses", "pathlib", "hashlib"} & set(imported.decode().split())

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindyou.model.errors import MindyouError
from mindyou.model.event import Event
from mindyou.model.rule import Condition, Rule
from mindyou.rules.reading import read_rule, read_rule_file
from mindyou.rules.writing import file_name, to_markdown, with_enabled
from tests.support.requirements import reference_data

CLEAN = """---
name: 磁盘
trigger_event: tool_error
condition:
  tool_name: bash
  error_pattern: '\\bfoo\\d: 错误'
priority: 80
enabled: false
---

先检查磁盘。
"""
ERROR = "trigger_event: tool_error\n"


def warnings(front):
    return [warning.say("en") for warning in read_rule(f"---\n{front}\n---\nAdvice.", "r.md").warnings]


def test_a_file_gives_all_its_fields():
    conditions = (
        Condition("tool_name", "regex_match", ("bash",)),
        Condition("event_text", "regex_match", (r"\bfoo\d: 错误",)),
    )
    assert read_rule(CLEAN, "r.md") == (
        Rule("磁盘", "tool_error", "先检查磁盘。", conditions, priority=80, enabled=False),
        [],
    )


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("gbk"),
        *(
            text.encode()
            for text in [
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "  \n"),
                "\n \n" + CLEAN,
                CLEAN.rstrip(),
                CLEAN.replace("trigger_event: tool_error", "Trigger-Event: Tool_Error").replace("false", "FALSE"),
                CLEAN.replace("false", '"false"').replace("80", '"80"'),
                CLEAN.replace("'", '"'),
                CLEAN.replace("'", '"').replace("\\", "\\\\"),
                CLEAN.replace("'", ""),
                CLEAN.replace("'\\b", "“\\b").replace("'", "”"),
                CLEAN.replace("name: ", "name：").replace("priority: 80", "priority:８０"),
                CLEAN.replace("\n  ", "\n\t"),
                CLEAN.replace("\n  ", "\n\u3000"),
                CLEAN.replace("\n  ", "\n"),
                CLEAN.replace("80", "80   # note: 0-100").replace("错误'", "错误' # optional: a pattern"),
            ]
        ),
    ],
    ids=lambda _: "",
)
def test_a_file_saved_another_way_reads_the_same(saved, tmp_path):
    (tmp_path / "r.md").write_bytes(saved)
    rule, warned = read_rule_file(str(tmp_path / "r.md"))
    assert (rule._replace(path=None), warned) == read_rule(CLEAN, "r.md")


@pytest.mark.parametrize(
    "written",
    ["git, 数据库,", "git，数据库", "git、数据库", "git|数据库|", "[git，数据库]", "\n    - git\n    -\u00a0数据库"],
)
def test_keyword_lists_take_any_separator(rule, written):
    assert rule(f"trigger_event: user_intent\ncondition:\n  keyword: {written}").any_of[0].values == ("git", "数据库")


@pytest.mark.parametrize("pattern", ["[Ee]rror", "!important", "a: b", "{{ name", "C:\\\\Users", "`x`"])
def test_an_unquoted_pattern_is_taken_as_written(rule, pattern):
    assert rule(f"{ERROR}condition:\n  error_pattern: {pattern}").all_of[0].values == (pattern,)


@pytest.mark.parametrize(("written", "seconds"), [("90", 90), ("10m", 600), ("1.5 hours", 5400), ("2天", 172800)])
def test_a_cooldown_takes_units(rule, written, seconds):
    assert rule(f"{ERROR}cooldown: {written}").cooldown == seconds


@pytest.mark.parametrize(
    ("front", "line", "cause"),
    [
        ("name: x", 2, "trigger_event is missing"),
        ("trigger_event: tool_eror", 2, "did you mean tool_error"),
        (ERROR + "condition:\n  tool_name: bash\n  error_patern: x", 5, "did you mean error_pattern"),
        (ERROR + "condition:\n  whatever: x", 4, "too widely"),
        (ERROR + "condition:\n  output_pattern: x", 4, "too widely"),
        (ERROR + "conditon:\n  error_pattern: x", 3, "did you mean condition"),
        (ERROR + "when:\n  error_pattern: x", 3, "did you mean condition"),
        (ERROR + "pattern: x", 3, "did you mean"),
        (ERROR + "condition: x", 3, "key: value"),
        (ERROR + "condition:\n  error_pattern: '(a'", 4, "not a valid pattern"),
        (ERROR + "condition:\n  error_pattern: [Errno 2]", 4, "single quotes"),
        (ERROR + "condition:\n  error_pattern: '(a{9999}){9999}'", 4, "counted repeats"),
        (ERROR + "name: 'x\npriority: 1", 3, "not valid YAML"),
        (ERROR + "name: a\x01", 3, "U+0001"),
        (ERROR + "enabled: maybe", 3, "true or false"),
        (ERROR + "priority: 1\nPriority: 2", 4, "given twice"),
        (ERROR + "cooldown: soon", 3, "cooldown"),
        ("trigger_event: time_based\ntime_window: 9-5", 3, "09:00-17:00"),
        ("trigger_event: time_based\ntime_window: 09:00-25:00", 3, "09:00-17:00"),
        ("event: bash", 2, "needs a pattern"),
        ("event: bash\nconditions:\n  - field: command\n    operator: has\n    pattern: x", 5, "operator cannot be"),
    ],
)
def test_a_broken_file_is_named_with_its_line_and_cause(rule, front, line, cause):
    with pytest.raises(MindyouError) as refusal:
        rule(front)
    assert f"sample.md, line {line}: " in str(refusal.value)
    assert cause in str(refusal.value)
    assert f"第 {line} 行" in refusal.value.explain("zh")


@pytest.mark.parametrize(
    ("text", "cause"), [("", "must begin"), ("---\nname: x\n", "no closing"), (f"---\n{ERROR}---", "no advice")]
)
def test_a_file_missing_a_part_is_refused(text, cause):
    with pytest.raises(MindyouError, match=cause):
        read_rule(text, "r.md")


@pytest.mark.parametrize(
    ("front", "warning"),
    [
        (ERROR + "priorty: 9", "nearest known one is priority"),
        (ERROR + "priority: high", "taken as 50"),
        (ERROR + "priority: 900", "taken as 100"),
        (ERROR + "inject_as: system", "taken as user"),
        (ERROR + "continue_turn: true", "only with"),
        (ERROR + "condition:\n  error_pattern: x\n  keyword: y", "is ignored"),
        (ERROR + "condition:\n  error_pattern: 'x|'", "matches any text"),
        (ERROR + "condition:\n  error_category: permision", "nearest is permission"),
        (ERROR + r'error_pattern: "\d\\x"', "backslashes"),
        ("trigger_event: user_intent", "never fires"),
        ("event: prompt\npattern: rm\naction: block", "becomes a warning"),
        ("event: bash\nconditions:\n  - field: comand\n    pattern: x", "did you mean command"),
        ("event: stop\nconditions:\n  - field: transcript\n    pattern: x", "never fires"),
    ],
)
def test_what_is_not_taken_as_written_gets_a_warning(front, warning):
    (said,) = warnings(front)
    assert warning in said


@pytest.mark.parametrize(
    "front",
    [
        "a: " + "[" * 100_000,
        "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40)),
        "a: " + "x" * 300_000,
        "".join(f"key{n}: x\n" for n in range(4000)),
        ERROR + "error_pattern:\n" + "- 'a{9999}'\n" * 4000,
        "paths: " + "a," * 100_000,
    ],
    ids=["depth", "aliases", "size", "keys", "repeats", "globs"],
)
def test_a_file_past_a_limit_is_refused(rule, front):
    with pytest.raises(MindyouError) as refusal:
        rule(front)
    assert refusal.value.code == "limit_exceeded"


PIECES = [
    *"\n\n :-[]{}'\"\\&*!|>#?,a1：",
    "\n  ",
    "\n- ",
    "condition",
    "conditions",
    "error_pattern: ",
    "paths: ",
    "event: ",
]


@settings(max_examples=400)
@given(st.sampled_from(["", ERROR]), st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_front_matter_gives_a_rule_or_a_refusal(start, pieces):
    with contextlib.suppress(MindyouError):
        assert read_rule(f"---\n{start}{''.join(pieces)}\n---\nAdvice.", "r.md").rule.name


@pytest.mark.parametrize(
    "front",
    [
        ERROR + "condition:\n  error_category: io, parse\n  time_window: 22:00-06:00\ncooldown: 5m\nrepeat: yes",
        "trigger_event: pattern\ntext_pattern: ['a', 'b']\ncontinue_turn: true\ninject_as: assistant",
        "triggers: [git, 'a, b']\npaths: '*.{ts,tsx}, src/'",
        "event: file\ntool_matcher: Edit\nconditions:\n  - field: path\n    operator: ends_with\n    pattern: .env",
        "event: prompt\npattern: a # b",
        "name: 'null'\nenabled: false",
    ],
)
def test_a_rule_survives_markdown_and_json(rule, front):
    original = rule(front)
    assert read_rule(to_markdown(original), "other.md").rule == original
    assert Rule.from_json(original.to_json()) == original


@given(st.text(st.sampled_from([*"ab'\"\\: #-\n\t[]“”，é😀\x1b\u2028\u00a0"]), min_size=1).filter(str.strip))
def test_any_value_survives_markdown(value):
    original = Rule("r", "pre_tool", "---\nAdvice.", (Condition("command", "contains", (value,)),))
    assert read_rule(to_markdown(original), "r.md").rule == original


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('Enabled："true"  # why\n', "Enabled： false  # why\n"),
        ("metadata:\n  enabled: true\n", "metadata:\n  enabled: true\nenabled: false\n"),
    ],
)
def test_switching_off_changes_nothing_else(before, after):
    page = "\n---\n# note\n" + ERROR + "{}---\nenabled: true"
    assert with_enabled(page.format(before), False, "r.md") == page.format(after)
    assert not read_rule(page.format(after), "r.md").rule.enabled


@pytest.mark.parametrize(
    ("name", "file"), [("../../x", "x.md"), ("数据库 备份", "数据库_备份.md"), ("nul", "nul_rule.md")]
)
def test_a_file_name_stays_in_its_folder(name, file):
    assert file_name(name) == file


def test_published_hookify_and_openhands_files_work_as_they_are(fired):
    rules = [read_rule_file(str(path)).rule for path in reference_data("samples").glob("*/*.md")]
    shell = Event("before_tool", "", ("Bash", "bash"), {"command": "rm  -rf build"})
    edit = Event("before_tool", "", ("Write",), {"file_path": "/p/.env", "content": "console.log(1)"})
    assert fired(rules, shell) == ["block-dangerous-rm"]
    assert sorted(fired(rules, edit)) == ["warn-console-log", "warn-sensitive-files"]
    assert sorted(fired(rules, Event("prompt", "/release-notes for K8S, louvre"))) == ["kubernetes", "release-notes"]

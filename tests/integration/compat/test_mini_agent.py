from types import SimpleNamespace

import pytest

from mindyou.compat.mini_agent import ReminderManager


def write(folder, name, event, condition="", more=""):
    text = f"---\ntrigger_event: {event}\ncondition:\n  {condition}\n{more}\n---\nAdvice of {name}.\n"
    (folder / f"{name}.md").write_text(text)


def names(reminders):
    return [reminder.name for reminder in reminders]


@pytest.mark.parametrize(
    ("event", "condition", "method", "hit", "miss"),
    [
        ("tool_error", "error_category: io", "check_tool_error", ("t", "x", "io"), ("t", "OSError", "parse")),
        ("post_tool", "output_pattern: warn", "check_post_tool", ("t", "WARN"), ("t", "ok")),
        ("pre_tool", "tool_name: bash", "check_pre_tool", ("bash", {}), ("read",)),
        ("user_intent", "keyword: deploy", "check_user_intent", ("deploy it",), ("hello",)),
        ("pattern", "text_pattern: sorry", "check_assistant_text", ("Sorry",), ("fine",)),
        ("format_issue", "issue_type: unclosed", "check_format_issue", ("unclosed_tag",), ("other",)),
    ],
)
def test_each_check_answers_its_own_event(tmp_path, event, condition, method, hit, miss):
    write(tmp_path, "mine", event, condition)
    check = getattr(ReminderManager(custom_dir=tmp_path), method)
    assert (names(check(*hit)), check(*miss)) == (["mine"], [])
    assert getattr(ReminderManager({"custom_dir": tmp_path, f"{event}_enabled": False}), method)(*hit) == []


def test_injections_have_mini_agents_shape(tmp_path):
    write(tmp_path, "a", "post_tool", "tool_name: t")
    write(tmp_path, "b", "post_tool", more="inject_as: assistant\npriority: 90")
    manager = ReminderManager(custom_dir=tmp_path)
    found = manager.check_post_tool("t", "")
    assert [manager.format_injection(reminder) for reminder in found] == [
        {"role": "assistant", "content": "[Note]\nAdvice of b."},
        {"role": "user", "content": "[Reminder: a]\nAdvice of a."},
    ]
    assert (found[1].condition.tool_name, found[1].source_path, found[1].is_custom) == (
        "t",
        str(tmp_path / "a.md"),
        True,
    )


def test_the_configuration_gives_the_folder_and_the_cap(tmp_path):
    for name in "abcd":
        write(tmp_path, name, "post_tool")
    cfg = SimpleNamespace(reminder=SimpleNamespace(custom_dir=str(tmp_path), max_per_turn=2))
    assert names(ReminderManager(cfg).check_post_tool("t", "")) == ["a", "b"]
    assert names(ReminderManager(custom_dir=tmp_path).check_post_tool("t", "")) == ["a", "b", "c"]


def test_reload_takes_overrides_and_names_broken_files(tmp_path):
    manager = ReminderManager(custom_dir=tmp_path)
    assert names(manager.check_tool_error("bash", "x: command not found")) == ["command_not_found"]
    write(tmp_path, "command_not_found", "tool_error", more="enabled: false")
    write(tmp_path, "broken", "tool_error", "error_pattern: (")
    with pytest.warns(UserWarning, match="broken.md, line 4"):
        manager.reload()
    assert manager.check_tool_error("bash", "x: command not found") == []
    assert len(manager.list_all()) == 7

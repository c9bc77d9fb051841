import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindyou.language.todos import TodoCommand, read_todo_commands


@pytest.mark.parametrize(
    ("message", "added"),
    [
        ("今天要做：写周报", [("写周报", False)]),
        ("今天要做: ⭐写周报", [("写周报", True)]),
        ("今天要做：写周报（重要）", [("写周报", True)]),
        ("今天要做：重要：写周报", [("写周报", True)]),
        ("今天要做：\n1. 写周报\n2. 买菜 ⭐️", [("写周报", False), ("买菜", True)]),
        ("今天要做：写周报\n顺便看下这个报错", [("写周报", False)]),
        ("To do today: file taxes", [("file taxes", False)]),
        ("todo: file taxes (important)", [("file taxes", True)]),
    ],
)
def test_a_heading_adds_to_dos(message, added):
    assert read_todo_commands(message) == [TodoCommand("add", text, None, important) for text, important in added]


@pytest.mark.parametrize(
    ("message", "kind", "numbers"),
    [
        ("完成：3", "done", [3]),
        ("完成 3、5", "done", [3, 5]),
        ("取消:２", "cancel", [2]),
        ("Done: 1, 2 and #4", "done", [1, 2, 4]),
        ("cancel: 7", "cancel", [7]),
    ],
)
def test_numbers_close_to_dos(message, kind, numbers):
    assert read_todo_commands(message) == [TodoCommand(kind, "", number, False) for number in numbers]


@pytest.mark.parametrize(
    "message",
    [
        "# TODO: handle errors",
        "// todo: later",
        "TODO: handle errors\ndef f(): pass",
        "TODO: remove */",
        "```\n今天要做：写周报\n```",
        "今天要做什么？",
        "今天要做：",
        "完成 3 个接口",
        "done: 3 tests",
        "完成：3\n<mindyou>",
    ],
)
def test_code_and_ordinary_sentences_hold_no_command(message):
    assert read_todo_commands(message) == []


@given(st.sampled_from(["今天要做：", "todo:", "完成：", ""]), st.text())
def test_every_command_has_a_text_or_a_number(opening, rest):
    assert all(command.text or command.number is not None for command in read_todo_commands(opening + rest))

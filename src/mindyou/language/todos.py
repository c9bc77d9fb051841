"""The short commands that keep a to-do list from chat: 今天要做：X, 完成：N, 取消：N and their English forms."""

import re
from typing import Literal, NamedTuple

from mindyou.language.cues import may_hold_todo


class TodoCommand(NamedTuple):
    kind: Literal["add", "done", "cancel"]
    text: str
    """add: the to-do. Otherwise ""."""
    number: int | None
    """done, cancel: the to-do's number."""
    important: bool
    day: str = ""
    """add: the words for its day, if that is not today."""
    is_loose: bool = False
    """done: said without a colon (完成2, "3 is done"), as one might of any numbered list."""


_ADD = (
    r"(?i)(?:(?:早上好|早安|早|好的|对了)[，,！! ]*)?([⭐★]\ufe0f? ?)?((?:今[天日]|明[天日]|后天|下?(?:周|"
    r"星期)[一二三四五六日天]|(?:\d{1,2}月)?\d{1,2}[号日])要做的?事?|"
    r"to[ -]?do(?: today| tomorrow)?) ?[:：](.*)"
)
_CLOSE = r"(?i)(?:(已?完成|取消)[ :：]+|(done|cancel) ?[:：] ?)(#?\d{1,9}(?:(?:[ ,，、和]|and)+#?\d{1,9})*)[。.!！]?"
_NUMBERS = r"#?\d{1,9}(?:号?(?:[ ,，、和]|and)+#?\d{1,9})*"
_LOOSE_CLOSE = (
    rf"(?i)(?:(?:已?完成了?|做完了?|搞定了?|done (?:with )?)第?({_NUMBERS})[号个条项]?了?|"
    rf"第?({_NUMBERS})(?:[号个条项]?(?:已经?|都)?(?:做完|办完|完成|搞定)[了啦]?|(?: is| are)? done))[。.!！]?"
)
_BULLET = r"(?:[-*•] |\d{1,2}(?:[、)）]|\.(?!\d)))\s*(.+)"
_IMPORTANT = (
    r"(?i)[⭐★]\ufe0f?|[(（\[【](?:重要|important)[)）\]】]|^(?:重要|important)[:：!！,，]|^重要 |[,， ]重要$|"
    r", ?important$"
)
_CODE_MARKS = ("{", "}", "*/", "-->", "();", "=>")


def read_todo_commands(text: str) -> list[TodoCommand]:
    """The commands that open the message, one to a line. A bare heading takes the lines under it as its to-dos."""
    if not may_hold_todo(text) or "<mindyou" in text or "[SCHEDULE REMINDER" in text:
        return []
    commands: list[TodoCommand] = []
    under_heading, day = False, ""
    for line in filter(None, map(str.strip, text.splitlines())):
        if closing := _read_closing(line):
            commands += closing
            under_heading = False
        elif added := re.fullmatch(_ADD, line):
            star, heading, item = added.groups("")
            if heading.isascii() and any(mark in item for mark in _CODE_MARKS):
                return []
            under_heading = not item.strip() or bool(re.fullmatch(_BULLET, item.strip()))
            day = _day_of(heading.lower())
            commands += _read_item(star + item.strip(), day) if item.strip() else []
        elif under_heading and (re.fullmatch(_BULLET, line) or _is_plain_item(line, text)):
            commands += _read_item(line, day)
        else:
            # Other lines after an English "TODO:" mean pasted code or notes.
            return [] if text.lstrip()[:2].lower() == "to" else commands
    return commands


def _day_of(heading: str) -> str:
    if heading.isascii():
        return "tomorrow" if heading.endswith("tomorrow") else ""
    return "" if heading.startswith("今") else heading.partition("要做")[0]


def _is_plain_item(line: str, message: str) -> bool:
    return message.lstrip()[:2].lower() != "to" and not line.startswith("```")


def _read_closing(line: str) -> list[TodoCommand]:
    match = re.fullmatch(_CLOSE, line)
    if not match:
        loose = re.fullmatch(_LOOSE_CLOSE, line) if any(map(str.isdecimal, line)) else None
        found = dict.fromkeys(map(int, re.findall(r"\d+", line))) if loose else ()
        return [TodoCommand("done", "", number, False, is_loose=True) for number in found]
    kind: Literal["done", "cancel"] = "cancel" if (match[1] or match[2]).lower() in ("取消", "cancel") else "done"
    numbers = dict.fromkeys(map(int, re.findall(r"\d+", match[3])))
    return [TodoCommand(kind, "", number, False) for number in numbers]


def _read_item(item: str, day: str) -> list[TodoCommand]:
    if bullet := re.fullmatch(_BULLET, item):
        item = bullet[1]
    text, marks = re.subn(_IMPORTANT, "", item)
    text = text.strip(" 。，,")
    return [TodoCommand("add", text, None, marks > 0, day)] if text else []

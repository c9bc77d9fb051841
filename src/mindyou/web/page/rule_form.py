"""The form that edits a rule: filling it in from the rule's Markdown, and writing the Markdown back."""

import re
from typing import Literal

from pydantic import BaseModel

from mindyou.engine.rules import library
from mindyou.model.errors import MindyouError
from mindyou.model.rule import Condition, Rule, Trigger
from mindyou.rules.conditions import FIELDS, is_alternative
from mindyou.rules.writing import to_markdown

KEYS = (
    "tool_name",
    "error_pattern",
    "output_pattern",
    "argument_pattern",
    "paths",
    "keywords",
    "intent_pattern",
    "text_pattern",
    "time_window",
)
"""The conditions that have a field. Each takes one value to a line."""


class RuleForm(BaseModel):
    """In the mode "text", only `text` counts. In the mode "form", the other fields are applied to it."""

    text: str
    mode: Literal["form", "text"] = "text"
    name: str = ""
    trigger: Trigger = "tool_error"
    advice: str = ""
    repeat: bool = False
    hold: bool = False
    tool_name: str = ""
    error_pattern: str = ""
    output_pattern: str = ""
    argument_pattern: str = ""
    paths: str = ""
    keywords: str = ""
    intent_pattern: str = ""
    text_pattern: str = ""
    time_window: str = ""
    trial_text: str = ""
    trial_tool: str = ""
    trial_command: str = ""
    trial_file: str = ""


def of(text: str, source: str) -> RuleForm:
    """Return the form for a rule's text. It is in the mode "text" if the fields would lose a condition or a comment."""
    try:
        rule, warnings = library.check(text, source)
    except MindyouError:
        return RuleForm(text=text)
    form = RuleForm(
        text=text,
        mode="form",
        name=rule.name,
        trigger=rule.trigger,
        advice=rule.advice,
        repeat=rule.repeat,
        hold=rule.hold,
    )
    for condition in rule.all_of + rule.any_of:
        for key in [key for key in _keys_for(rule.trigger) if FIELDS[key][:2] == condition[:2]][:1]:
            setattr(form, key, "\n".join(condition.values))
    written = _with_fields(rule, form)
    front = text.partition("\n---")[0]
    keys = set(re.findall(r"^\w+(?=:)", front, re.MULTILINE)) - {"repeat", "cooldown", "continue_turn", "hold"}
    loses_words = re.search(r"(^|\s)#", front) or not all(f"\n{key}:" in to_markdown(written) for key in keys)
    is_whole = written.conditions == rule.conditions and rule.trigger != "format_issue"
    return form if is_whole and not (warnings or loses_words) else RuleForm(text=text)


def text_of(form: RuleForm, source: str) -> str:
    """Return the Markdown that the form stands for."""
    if form.mode == "text":
        return form.text
    for field in ("name", "advice"):
        if not getattr(form, field).strip():
            raise MindyouError("invalid_argument", f"page.rules_needs_{field}", field=field)
    return to_markdown(_with_fields(library.check(form.text, source).rule, form))


def _with_fields(rule: Rule, form: RuleForm) -> Rule:
    lines = {key: tuple(filter(str.strip, getattr(form, key).split("\n"))) for key in _keys_for(form.trigger)}
    conditions = [Condition(FIELDS[key].field, FIELDS[key].operator, values) for key, values in lines.items() if values]
    return rule._replace(
        name=form.name.strip(),
        trigger=form.trigger,
        advice=form.advice.strip(),
        all_of=tuple(each for each in conditions if not is_alternative(form.trigger, each)),
        any_of=tuple(each for each in conditions if is_alternative(form.trigger, each)),
        repeat=form.repeat,
        hold=form.hold and form.trigger == "pre_tool",
    )


def _keys_for(trigger: Trigger) -> list[str]:
    return [key for key in KEYS if trigger in FIELDS[key].triggers]

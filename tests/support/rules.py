"""Writing rules for tests, and reading which of them an injection holds."""

import json

from tests.support.chats import records


def rule_text(name, trigger="tool_error", advice=None, **keys):
    """Keys of a condition may stand beside the others."""
    front = "".join(
        f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in {"name": name, **keys}.items()
    )
    return f"---\ntrigger_event: {trigger}\n{front}---\n\n{advice or f'Advice of {name}.'}\n"


def write_rule(folder, name, *arguments, **keys):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}.md"
    path.write_text(rule_text(name, *arguments, **keys), encoding="utf-8")
    return path


def fired(injection):
    return [record["rule"] for record in records(injection) if "rule" in record]

"""Describing and calling the tools."""

import json
from collections.abc import Mapping
from typing import Any

from mindyou.catalogue import Language, say
from mindyou.engine import faults
from mindyou.engine.conversations import kept_requests
from mindyou.engine.reminders import fields
from mindyou.engine.runtime import Scope
from mindyou.engine.tools import owned, rules, schedules
from mindyou.engine.tools.tool import Arguments, Caller, Tool
from mindyou.model.errors import MindyouError, StoreUnavailableError, is_store_failure
from mindyou.model.text import clean, with_controls_escaped
from mindyou.schedule.shown import shown

TOOLS: tuple[Tool, ...] = (
    *schedules.TOOLS,
    *owned.TOOLS,
    *rules.TOOLS,
)


def definitions(language: Language) -> list[dict[str, Any]]:
    """`name`, `description` and `parameters`, as function-calling APIs take them."""
    return [definition(tool, language) for tool in TOOLS]


def definition(tool: Tool, language: Language) -> dict[str, Any]:
    properties = {
        name: {key: say(language, str(value)) if key == "description" else value for key, value in schema.items()}
        for name, schema in tool.parameters.items()
    }
    # Further properties stay allowed, because a host may check the arguments after a hook has stamped them.
    schema = {"type": "object", "properties": properties, **({"required": tool.required} if tool.required else {})}
    parameters = json.loads(json.dumps(schema))
    return {"name": tool.name, "description": say(language, tool.description), "parameters": parameters}


def call(scope: Scope, caller: Caller, name: str, arguments: Arguments) -> str:
    """Compact JSON. It never raises: a refusal is the ordinary result `{code, message}`."""
    language: Language = "en"
    try:
        language = scope.settings.language
        kept_requests.store_all(scope.runtime)
        return _encoded(_run(scope, caller, name, arguments))
    except Exception as error:
        if isinstance(error, MindyouError) and not is_store_failure(error):
            return _encoded({"code": error.code, "message": error.explain(language)})
        faults.record(scope.runtime.home, f"tool {name}", error)
        key = "tools.store_unavailable" if isinstance(error, StoreUnavailableError) else "tools.internal_error"
        return _encoded({"code": "internal_error", "message": say(language, key)})


def _run(scope: Scope, caller: Caller, name: str, arguments: Arguments) -> object:
    tool = next((tool for tool in TOOLS if tool.name == name), None)
    if tool is None:
        raise MindyouError("not_found", "tools.unknown_tool", name=shown(name))
    if caller.sub_agent:
        raise MindyouError("subagent_session", "tools.sub_agent")
    fields.name(caller.conversation, "conversation")
    if not isinstance(arguments, Mapping):
        raise MindyouError("invalid_selector", "tools.not_an_object")
    for argument in arguments:
        if argument not in tool.parameters:
            known = ", ".join(tool.parameters) or "-"
            raise MindyouError("invalid_selector", "tools.unknown_argument", name=shown(argument), known=known)
    # Models held to a strict schema send null for what they leave out.
    return tool.run(scope, caller, {key: value for key, value in arguments.items() if value is not None})


def _encoded(result: object) -> str:
    return clean(with_controls_escaped(json.dumps(result, ensure_ascii=False, separators=(",", ":"))))

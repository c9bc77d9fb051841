"""Programs written against a release must keep working, so the interface is pinned line by line."""

import dataclasses
import inspect
from pathlib import Path
from typing import get_args

import click

import mindyou
from mindyou import compat
from mindyou.cli.root import root
from mindyou.engine.chat import Chat
from mindyou.engine.reminders.views import DeliveryView, ReminderView
from mindyou.engine.runtime import Runtime
from mindyou.engine.settings.config_keys import KEYS
from mindyou.engine.tools import toolbox
from mindyou.hosts import registry
from mindyou.hosts.langchain import MindyouMiddleware
from mindyou.language.detect import Request
from mindyou.model.errors import Code
from mindyou.model.event import Injection
from tests.support.server import serving_here

PINNED = Path(__file__).with_name("public_interface.txt")


def callable_lines(name, function):
    yield f"python {name}"
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for position, each in enumerate(parameters):
        place = "keyword" if each.kind == each.KEYWORD_ONLY else position
        yield f"python {name} {each.name} {place} {'required' if each.default is each.empty else 'optional'}"


def python_lines():
    exported = {name: getattr(module, name) for module in (mindyou, compat) for name in module.__all__}
    del exported["MindyouError"]
    yield from callable_lines("MindyouMiddleware", MindyouMiddleware)
    for name, value in {**exported, "Chat": Chat}.items():
        if value is not Chat:
            yield from callable_lines(name, value)
        for member, attribute in vars(value).items() if inspect.isclass(value) else ():
            if not member.startswith("_"):
                is_method = inspect.isfunction(attribute)
                yield from callable_lines(f"{name}.{member}", attribute) if is_method else [f"python {name}.{member}"]
    for view in (ReminderView, DeliveryView):
        yield from (f"field {view.__name__}.{field.name}" for field in dataclasses.fields(view))
    for value in (Request, Injection):
        yield from (f"field {value.__name__}.{field}" for field in value._fields)


def command_lines(command, path):
    yield f"command {path}"
    for parameter in command.params:
        spellings = [*parameter.opts, *parameter.secondary_opts] if isinstance(parameter, click.Option) else []
        yield from (f"command {path} {spelling}" for spelling in spellings)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from command_lines(command.get_command(context, name), f"{path} {name}")


def rest_lines():
    runtime = Runtime()
    with serving_here(runtime) as server, server.api() as api:
        description = api.get("/openapi.json").json()
    runtime.close()
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            yield f"route {method.upper()} {path}"
            yield from (f"route {method.upper()} {path} {each['name']}" for each in operation.get("parameters", ()))
    for name, schema in description["components"]["schemas"].items():
        yield from (f"body {name}.{field}" for field in schema.get("properties", ()))


def interface():
    tools = toolbox.definitions("en")
    return {
        *python_lines(),
        *command_lines(root, "mindyou"),
        *rest_lines(),
        *(f"tool {tool['name']}" for tool in tools),
        *(f"tool {tool['name']} {name}" for tool in tools for name in tool["parameters"].get("properties", ())),
        *(f"code {code}" for code in get_args(Code)),
        *(f"setting {key}" for key in KEYS),
        *(f"host {name}" for name in registry.NAMES),
    }


def test_nothing_public_is_taken_away_or_added_by_accident():
    pinned, present = set(PINNED.read_text().splitlines()), interface()
    assert sorted(pinned - present) == [], "released programs may rely on these"
    assert sorted(present - pinned) == [], "pin these only if they can be kept for ever"

"""Programs written against a release must keep working, so the interface is pinned line by line.

A line's first word is its kind. In the lines, `name=value` is one of an enumeration's values.
"""

import dataclasses
import inspect
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

import click
import pytest

import mindyou
from mindyou import compat
from mindyou.cli.root import root
from mindyou.engine.chat import Chat
from mindyou.engine.reminders.views import DeliveryView, ReminderView
from mindyou.engine.runtime import Runtime
from mindyou.engine.settings.config import KEYS
from mindyou.engine.tools import toolbox
from mindyou.hosts import registry
from mindyou.hosts.langchain import MindyouMiddleware
from mindyou.model.errors import Code
from mindyou.model.event import Injection
from mindyou.model.rule import Operator, Trigger
from mindyou.model.settings import Settings
from tests.support import probes
from tests.support.server import serving_here

PINNED = Path(__file__).with_name("public_interface.txt").read_text().splitlines()


def literals(hint):
    if get_origin(hint) is Literal:
        return get_args(hint)
    return [value for part in get_args(hint) for value in literals(part)]


def callable_lines(name, function):
    yield f"python {name}"
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for position, each in enumerate(parameters):
        place = "keyword" if each.kind == each.KEYWORD_ONLY else position
        yield f"python {name} {each.name} {place} {'required' if each.default is each.empty else 'optional'}"
        yield from (f"python {name} {each.name}={value}" for value in literals(each.annotation))
        if each.kind == each.POSITIONAL_ONLY:
            yield f"python {name} {each.name} cannot be named"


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


def attribute_lines(name, value):
    for member in (each for each in dir(value) if not each.startswith("_") and not hasattr(Exception, each)):
        attribute = getattr(value, member)
        if not callable(attribute):
            yield f"field {name}.{member}"
        elif inspect.ismethod(attribute):
            yield from (line.replace("python", "field", 1) for line in callable_lines(f"{name}.{member}", attribute))


def field_lines():
    """The values that Python functions return. Those of `parse_time` and `detect` are taken from real calls."""
    now = datetime(2027, 1, 4, 10, tzinfo=UTC)
    (request,) = mindyou.detect("remind me tomorrow to call the bank", now=now)
    when = mindyou.parse_time("at 3", now=now)
    with mindyou.Engine() as engine, pytest.raises(mindyou.MindyouError) as refusal:
        engine.get(1)
    assert type(request.when) is type(when)
    yield from attribute_lines("When", when)
    yield from (line for line in attribute_lines("When.notes[]", when.notes[0]) if ".say" in line)
    yield from (line for line in attribute_lines("MindyouError", refusal.value) if not line.endswith(".phrase"))
    read = mindyou.understand("remind me to rest before I commit", now=now)
    yield from (f"field Understanding.{name}" for name in ("requests", "unsure") if hasattr(read, name))
    yield from (f"field Request.trigger.{name}" for name in read.requests[0].trigger._fields)
    for view in (ReminderView, DeliveryView):
        yield from (f"field {view.__name__}.{field.name}" for field in dataclasses.fields(view))
        for field, hint in get_type_hints(view).items():
            yield from (f"field {view.__name__}.{field}={value}" for value in literals(hint))
    yield from (f"field Injection.{name}" for name in Injection.__annotations__)
    # A program may unpack a tuple, so its order counts too.
    for name, fields in {"Request": request._fields, "Injection": Injection._fields}.items():
        for position, field in enumerate(fields):
            yield from (f"field {name}.{field}", f"field {name}.{field} {position}")


def command_lines(command=root, path="mindyou"):
    yield f"command {path}"
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for parameter in command.params:
        if parameter in arguments:
            # A name is needed only to tell several apart, so that a change of their order shows.
            names = [f"<{arguments.index(parameter)}:{parameter.name}>" if arguments[1:] else "<0>"]
            need = "required" if parameter.required else "optional"
            yield f"command {path} {names[0]} {need}{' many' if parameter.nargs == -1 else ''}"
        else:
            names = [*parameter.opts, *parameter.secondary_opts]
            yield from (f"command {path} {name}" for name in names)
        yield from (f"command {path} {names[0]}={value}" for value in getattr(parameter.type, "choices", ()))
        if parameter.envvar:
            yield f"command {path} {names[0]} from {parameter.envvar}"
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from command_lines(command.get_command(context, name), f"{path} {name}")


def schema_paths(schema, named, path="", *, sent=False):
    """Each field of a JSON schema as `a.b[].c`, with its values. What is `sent` also names its required fields."""
    if "$ref" in schema:
        schema = named[schema["$ref"].rpartition("/")[2]]
    yield from (f"{path}={value}" for value in schema.get("enum", [schema["const"]] if "const" in schema else ()))
    for part in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())):
        yield from schema_paths(part, named, path, sent=sent)
    if "items" in schema:
        yield from schema_paths(schema["items"], named, f"{path}[]", sent=sent)
    for name, part in schema.get("properties", {}).items():
        inner = f"{path}.{name}".lstrip(".")
        yield inner
        if sent and name in schema.get("required", ()):
            yield f"{inner} required"
        yield from schema_paths(part, named, inner, sent=sent)


def body_paths(body, named, *, sent=False):
    for content in body.get("content", {}).values():
        yield from schema_paths(content.get("schema", {}), named, sent=sent)


def route_lines():
    with Runtime() as runtime, serving_here(runtime) as server, server.api() as api:
        description = api.get("/openapi.json").json()
    named = description["components"]["schemas"]
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            route = f"route {method.upper()} {path}"
            yield route
            for each in operation.get("parameters", ()):
                yield f"{route} {each['name']}"
                yield from (f"{route} {value}" for value in schema_paths(each["schema"], named, each["name"]))
            request = operation.get("requestBody", {})
            yield from (f"{route} request {field}" for field in body_paths(request, named, sent=True))
            for status, response in operation["responses"].items():
                # Every route is refused in the same shape, so that is listed once.
                start = f"{route} response {status}" if status.startswith("2") else "route refusal"
                yield start
                yield from (f"{start} {field}" for field in body_paths(response, named))


def tool_lines():
    for tool in toolbox.definitions("en"):
        yield f"tool {tool['name']}"
        yield from (f"tool {tool['name']} {field}" for field in schema_paths(tool["parameters"], {}, sent=True))


def setting_lines():
    for key in KEYS:
        yield f"setting {key}"
        yield from (f"setting {key}={value}" for value in literals(get_type_hints(Settings).get(key)))


def rule_lines():
    yield from (f"rule trigger_event={value}" for value in get_args(Trigger))
    yield from (f"rule operator={value}" for value in get_args(Operator))


def variable_lines():
    """A variable that is not probed must belong to a command, or it shows up as a line that nobody pinned."""
    effects = probes.variable_effects(Path.home())
    of_commands = {line.rpartition(" from ")[2] for line in command_lines()}
    yield from (f"variable {name}" for name, works in effects.items() if works)
    yield from (f"variable {name} has no probe" for name in probes.variables_in_source() - {*effects, *of_commands})


KINDS = {
    "python": python_lines,
    "field": field_lines,
    "command": command_lines,
    "route": route_lines,
    "tool": tool_lines,
    "code": lambda: (f"code {code}" for code in get_args(Code)),
    "setting": setting_lines,
    "rule": rule_lines,
    "host": lambda: (f"host {name}" for name in registry.NAMES),
    "variable": variable_lines,
    "plugin": lambda: (line for host in ("hermes", "dsh") for line in probes.plugin_lines(host, Path.home())),
}


@pytest.mark.parametrize("kind", sorted({*KINDS, *(line.split()[0] for line in PINNED)}))
def test_nothing_public_is_taken_away_or_added_by_accident(kind):
    pinned, present = {line for line in PINNED if line.split()[0] == kind}, set(KINDS[kind]())
    assert sorted(pinned - present) == [], "released programs may rely on these"
    assert sorted(present - pinned) == [], "pin these only if they can be kept for ever"

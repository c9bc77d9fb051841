"""Routes for rules. A request gives a rule's text and never a folder, so it can write only personal rules."""

import contextlib
import json
from collections.abc import Iterator
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field
from starlette.responses import Response

from mindyou.engine.reminders.browsing import PAGE_SIZE, Page
from mindyou.engine.rules import library
from mindyou.engine.rules.views import rule_view, saved_view
from mindyou.model.errors import MindyouError
from mindyou.model.event import Role
from mindyou.model.rule import Operator, Origin, Trigger
from mindyou.web.access import TokenHolder
from mindyou.web.api.shapes import After, Body, Limit

router = APIRouter(prefix="/rules", tags=["rules"])

_EXAMPLE = "---\nname: no-force-push\ntrigger_event: always\n---\nNever force-push.\n"
_Markdown = Annotated[str, Field(description="A rule file's Markdown.", examples=[_EXAMPLE])]


class Condition(BaseModel):
    field: str
    operator: Operator
    values: list[str]


class Rule(BaseModel):
    name: str
    trigger_event: Trigger
    all_of: list[Condition]
    any_of: list[Condition]
    advice: str
    priority: int
    enabled: bool
    inject_as: Role
    repeat: bool
    cooldown: int
    continue_turn: bool
    hold: bool
    origin: Origin
    removable: bool
    path: str | None


class RuleWithText(Rule):
    text: _Markdown


class SavedRule(Rule):
    warnings: list[str]


class RuleToAdd(Body):
    text: _Markdown


class RuleChanges(Body):
    text: _Markdown | None = None
    enabled: bool | None = None


@router.get("", response_model=Page[Rule])
def list_rules(scope: TokenHolder, after: After = None, limit: Limit = PAGE_SIZE) -> Response:
    """List the rules, ordered by name."""
    rules = [rule for rule in library.listing(scope).rules if rule.name.casefold() > (after or "").casefold()]
    following = rules[limit - 1].name if len(rules) > limit else None
    return _json({"items": [rule_view(scope, rule) for rule in rules[:limit]], "next": following})


@router.post("", status_code=201, response_model=SavedRule)
def add_rule(scope: TokenHolder, body: RuleToAdd) -> Response:
    with _blaming_text():
        return _json(saved_view(scope, library.add(scope, body.text)), 201)


@router.get("/{name:path}", response_model=RuleWithText)
def get_rule(scope: TokenHolder, name: str) -> Response:
    rule = library.get(scope, name)
    return _json({**rule_view(scope, rule), "text": library.text_of(scope, rule)})


@router.patch("/{name:path}", response_model=SavedRule)
def edit_rule(scope: TokenHolder, name: str, body: RuleChanges) -> Response:
    """Change a rule's text, or switch it on or off. A change to a built-in rule affects only this owner."""
    if body.text is None:
        view = {**rule_view(scope, library.get(scope, name)), "warnings": []}
    else:
        with _blaming_text():
            view = saved_view(scope, library.edit(scope, name, body.text))
    if body.enabled is not None:
        view |= rule_view(scope, library.set_enabled(scope, str(view["name"]), body.enabled))
    return _json(view)


@router.delete("/{name:path}", status_code=204)
def remove_rule(scope: TokenHolder, name: str) -> None:
    library.remove(scope, name)


@contextlib.contextmanager
def _blaming_text() -> Iterator[None]:
    """Set `field` to "text" on any refusal that names no field."""
    try:
        yield
    except MindyouError as error:
        error.field = error.field or "text"
        raise


def _json(value: object, status: int = 200) -> Response:
    # Escape to ASCII, because a rule's path may hold bytes that cannot be encoded as UTF-8.
    return Response(json.dumps(value), status, media_type="application/json")

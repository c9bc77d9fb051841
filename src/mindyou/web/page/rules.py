"""Routes for rules: the list with its drafts, the editor, and trying an event. No request may name a folder."""

from typing import Annotated, Literal

from fastapi import APIRouter, Body, Query
from pydantic import BaseModel
from starlette.responses import HTMLResponse

from mindyou.engine.rules import drafts, library
from mindyou.engine.rules.library import Place
from mindyou.engine.rules.storage import may_change
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.event import Event, tool_names
from mindyou.rules.reading import ParsedRule
from mindyou.web.access import SignedIn
from mindyou.web.page.rendering import Answer, PageRoute, address, fragment, refusal_preview, screen

router = APIRouter(route_class=PageRoute)
_PAGE = 50
_MOST_PROBLEMS = 10


class RuleForm(BaseModel):
    text: str


Drafted = Annotated[RuleForm, Body(embed=True)]


class EventForm(BaseModel):
    kind: Literal["start", "prompt", "before_tool", "tool_success", "tool_error", "output"]
    text: str = ""
    tool: str = ""
    command: str = ""
    file_path: str = ""

    def event(self) -> Event:
        if "tool" not in self.kind:
            return Event(self.kind, self.text)
        arguments = {name: value for name, value in (("command", self.command), ("file_path", self.file_path)) if value}
        return Event(self.kind, self.text, tool_names(self.tool) if self.tool else (), arguments)


@router.get("/rules")
def listing(scope: SignedIn, search: str = "", skip: Annotated[int, Query(ge=0)] = 0) -> HTMLResponse:
    loaded, wanted = library.listing(scope), search.strip().casefold()
    found = [rule for rule in loaded.rules if wanted in f"{rule.name}\n{rule.advice}".casefold()]
    found.sort(key=lambda rule: rule.origin == "built-in")
    return screen(
        scope,
        "rules.html",
        rules=found[skip : skip + _PAGE],
        tallies={tally.name: tally for tally in library.tallies(scope)},
        problems=loaded.problems[:_MOST_PROBLEMS],
        drafts=drafts.listing(scope)[:_PAGE],
        has_projects=may_change(scope, "project"),
        search=search,
        skip=skip,
        next=skip + _PAGE if len(found) > skip + _PAGE else None,
    )


@router.get("/rules/try")
def trial_form(scope: SignedIn) -> HTMLResponse:
    return screen(scope, "rule_trial.html")


@router.post("/rules/try")
def try_event(scope: SignedIn, form: EventForm) -> Answer:
    event = form.event()
    verdicts = [each for each in library.try_event(scope, event) if event.kind in each.rule.events]
    return Answer(html=fragment(scope, "parts/verdicts.html", verdicts=verdicts[:_PAGE], more=len(verdicts) - _PAGE))


@router.get("/rules/edit")
def editor(scope: SignedIn, name: str = "") -> HTMLResponse:
    """Show the editor for a rule, or for a new one if `name` is empty."""
    if not name:
        return screen(scope, "rule.html", rule=None, text=scope.say("page.rules_example"))
    rule = library.get(scope, name)
    text = library.text_of(scope, rule)
    return screen(scope, "rule.html", rule=rule, text=text, is_own=may_change(scope, rule.origin))


@router.post("/rules/check")
def check(scope: SignedIn, draft: Drafted, name: str = "") -> Answer:
    """Validate a rule as it is typed, without saving it."""
    try:
        rule, warnings = library.check(draft.text, f"{name or 'rule'}.md")
    except MindyouError as error:
        return refusal_preview(scope, error)
    return Answer(html=fragment(scope, "parts/check.html", fault=None, rule=rule, warnings=warnings))


@router.post("/rules/save")
def save(scope: SignedIn, draft: Drafted, name: str = "") -> Answer:
    saved = library.edit(scope, name, draft.text) if name else library.add(scope, draft.text)
    return _saved(scope, saved, None if saved.rule.name == name else address("/rules/edit", name=saved.rule.name))


@router.post("/rules/switch")
def switch(scope: SignedIn, name: Annotated[str, Body()], on: Annotated[bool, Body()]) -> Answer:
    library.set_enabled(scope, name, on)
    return Answer()


@router.post("/rules/remove")
def remove(scope: SignedIn, name: Annotated[str, Body(embed=True)]) -> Answer:
    return Answer(scope.say("page.did_delete", title=library.remove(scope, name).name))


@router.post("/rules/drafts/{draft_id}/accept")
def accept(scope: SignedIn, draft_id: int, place: Annotated[Place, Body()], advice: Annotated[str, Body()]) -> Answer:
    return _saved(scope, drafts.accept(scope, draft_id, place, advice=advice))


@router.post("/rules/drafts/{draft_id}/cancel")
def discard(scope: SignedIn, draft_id: int) -> Answer:
    drafts.cancel(scope, draft_id)
    return Answer(scope.say("page.rules_discarded"))


def _saved(scope: Scope, saved: ParsedRule, go: str | None = None) -> Answer:
    warnings = [warning.say(scope.settings.language) for warning in saved.warnings]
    return Answer(scope.say("page.did_save", title=saved.rule.name), warnings, go=go)

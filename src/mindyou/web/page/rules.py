"""Routes for rules: the list with its drafts, the editor, and trying an event.

A request may name only a project that one of the owner's conversations has been in.
"""

import difflib
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends, Query
from pydantic import BaseModel
from starlette.responses import HTMLResponse

from mindyou.engine.rules import drafts, library, undoing
from mindyou.engine.rules.library import Place
from mindyou.engine.rules.rule_set import RuleSet
from mindyou.engine.rules.storage import may_change
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.event import Event, tool_names
from mindyou.rules.conditions import FIELDS
from mindyou.rules.reading import ParsedRule
from mindyou.web.page import rule_form
from mindyou.web.page.rendering import (
    Answer,
    PageRoute,
    Post,
    Viewer,
    address,
    fingerprint,
    fragment,
    refusal_preview,
    screen,
)
from mindyou.web.page.rule_form import RuleForm

router = APIRouter(route_class=PageRoute)
_PAGE = 50
_MOST_PROBLEMS = 10
Ticket = Annotated[str, Body(embed=True)]


class Draft(BaseModel):
    draft: RuleForm
    original: RuleForm = RuleForm(text="")
    revision: str | None = None
    """The fingerprint of the latest text that the person has been shown."""


@dataclass(frozen=True)
class Subject:
    """What the editor is open on: a rule, a broken file, or with neither a new rule."""

    name: str = ""
    file: str = ""
    project: str | None = None

    @property
    def source(self) -> str:
        return self.file or f"{self.name or 'rule'}.md"

    def url(self, path: str) -> str:
        return address(path, name=self.name, file=self.file, project=self.project)

    def text(self, scope: Scope) -> str:
        if self.file:
            return library.broken_text(scope, self.file, self.project)
        if self.name:
            return library.text_of(scope, library.get(scope, self.name, self.project))
        return scope.say("page.rules_example")


def _known_project(scope: Viewer, project: str = "") -> str | None:
    if project and project not in library.known_projects(scope):
        raise MindyouError("not_found", "page.rules_no_project", field="project")
    return project or None


Project = Annotated[str | None, Depends(_known_project)]


def _subject(project: Project, name: str = "", file: str = "") -> Subject:
    return Subject(name, file, project)


Edited = Annotated[Subject, Depends(_subject)]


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


def stamp(scope: Scope) -> str:
    """Return a value that changes when a draft or one of the owner's rules does."""
    return fingerprint([draft.id for draft in drafts.listing(scope)], RuleSet(scope, None).fingerprint)


@router.get("/rules")
def listing(scope: Viewer, project: Project, search: str = "", skip: Annotated[int, Query(ge=0)] = 0) -> HTMLResponse:
    loaded, wanted = library.listing(scope, project), search.casefold().split()
    found = [rule for rule in loaded.rules if all(word in f"{rule.name}\n{rule.advice}".casefold() for word in wanted)]
    found.sort(key=lambda rule: (rule.origin != "project", rule.origin == "built-in"))
    return screen(
        scope,
        "rules.html",
        rules=found[skip : skip + _PAGE],
        tallies={tally.name: tally for tally in library.tallies(scope)},
        problems=loaded.problems[:_MOST_PROBLEMS],
        mendable=library.mendable(scope, loaded, project),
        drafts=drafts.listing(scope)[:_PAGE],
        has_projects=may_change(scope, "project"),
        projects=library.known_projects(scope),
        project=project,
        search=search,
        skip=skip,
        previous=max(0, skip - _PAGE),
        next=skip + _PAGE if len(found) > skip + _PAGE else None,
    )


@router.get("/rules/try")
def trial_form(scope: Viewer, project: Project) -> HTMLResponse:
    return screen(scope, "rule_trial.html", project=project)


@router.post("/rules/try")
def try_event(scope: Viewer, project: Project, form: EventForm) -> Answer:
    event = form.event()._replace(folder=project)
    found = [each for each in library.try_event(scope, event) if event.kind in each.rule.events]
    return Answer(
        html=fragment(scope, "parts/verdicts.html", verdicts=found[:_PAGE], more=len(found) - _PAGE, project=project)
    )


@router.get("/rules/edit")
def editor(scope: Viewer, subject: Edited) -> HTMLResponse:
    text = subject.text(scope)
    rule = library.get(scope, subject.name, subject.project) if subject.name else None
    return screen(
        scope,
        "rule.html",
        subject=subject,
        rule=rule,
        form=rule_form.of(text, subject.source),
        revision=fingerprint(text),
        conditions={key: FIELDS[key].triggers for key in rule_form.KEYS},
        is_own=rule and may_change(scope, rule.origin),
    )


@router.post("/rules/check")
def check(scope: Viewer, subject: Edited, body: Draft) -> Answer:
    """Validate a rule as it is typed, and try it on the form's example. Nothing is saved."""
    form = body.draft
    try:
        rule, warnings = library.check(rule_form.text_of(form, subject.source), subject.source)
    except MindyouError as error:
        return refusal_preview(scope, error)
    verdict = None
    if rule.events and (form.trial_text or form.trial_command or form.trial_file):
        kind = "tool_error" if rule.trigger == "on_task" else rule.events[0]
        example = {
            "text": form.trial_text,
            "tool": form.trial_tool,
            "command": form.trial_command,
            "file_path": form.trial_file,
        }
        verdict = library.try_rule(scope, rule, EventForm.model_validate({"kind": kind, **example}).event())
    return Answer(html=fragment(scope, "parts/check.html", fault=None, rule=rule, warnings=warnings, verdict=verdict))


@router.post("/rules/markdown")
def as_markdown(scope: Viewer, subject: Edited, body: Draft) -> Answer:
    """Turn the editor to Markdown, keeping what has been typed."""
    return Answer(fill={"text": rule_form.text_of(body.draft, subject.source), "mode": "text"})


@router.post("/rules/save")
def save(scope: Viewer, subject: Edited, body: Draft) -> Answer:
    """Save the draft. If the rule has been changed elsewhere, first show how."""
    old, text = subject.text(scope), rule_form.text_of(body.draft, subject.source)
    if (subject.name or subject.file) and body.revision not in (None, fingerprint(old)):
        lines = difflib.unified_diff(body.original.text.splitlines(), old.splitlines(), n=1, lineterm="")
        changed = [line for line in list(lines)[2:] if not line.startswith("@@")]
        return Answer(conflict=fragment(scope, "parts/lines.html", lines=changed), revision=fingerprint(old))
    was_built_in = subject.name and library.get(scope, subject.name, subject.project).origin == "built-in"
    if subject.file:
        saved = library.mend(scope, subject.file, text, subject.project)
    elif subject.name:
        saved = library.edit(scope, subject.name, text, subject.project)
    else:
        before = library.listing(scope, subject.project).rules
        saved = library.add(scope, text, place="project" if subject.project else "personal", project=subject.project)
    now = Subject(saved.rule.name, project=subject.project)
    revision = fingerprint(now.text(scope))
    undo: Post | None
    if subject.name:
        undo = Post(
            now.url("/rules/undo"),
            {"draft": {"text": old}, "revision": revision, "built_in": subject.name if was_built_in else ""},
        )
    elif subject.file:
        undo = Post(now.url("/rules/unmend"), {"ticket": undoing.ticket_for_mending(scope, subject.file, old)})
    else:
        # There is nothing to remove if the same rule was there already, or if another of its name hides it.
        is_new = saved.rule not in before and library.get(scope, now.name, now.project).origin == saved.rule.origin
        undo = Post(now.url("/rules/undo"), {"draft": {"text": ""}, "revision": revision}) if is_new else None
    go = None if now == subject else now.url("/rules/edit")
    return Answer(scope.say("page.did_save", title=now.name), _warnings(scope, saved), undo, go, revision=revision)


class Undoing(Draft):
    built_in: str = ""
    """The built-in rule that the saved one took the place of."""


@router.post("/rules/undo")
def undo_save(scope: Viewer, subject: Edited, body: Undoing) -> Answer:
    """Give a rule its old text again, or with none remove it. Refused if it has changed since it was saved."""
    if body.revision != fingerprint(subject.text(scope)):
        raise MindyouError("schedule_conflict", "reminders.too_late_to_undo", title=subject.name)
    if body.draft.text and not body.built_in:
        name = library.edit(scope, subject.name, body.draft.text, subject.project).rule.name
        return Answer(scope.say("page.undone"), go=Subject(name, project=subject.project).url("/rules/edit"))
    library.remove(scope, subject.name, subject.project)
    if body.built_in:
        library.set_enabled(scope, body.built_in, library.check(body.draft.text).rule.enabled, subject.project)
    return Answer(scope.say("page.undone"), go=address("/rules", project=subject.project))


@router.post("/rules/unmend")
def undo_mending(scope: Viewer, project: Project, ticket: Ticket) -> Answer:
    undoing.unmend(scope, ticket)
    return Answer(scope.say("page.undone"), go=address("/rules", project=project))


@router.post("/rules/switch")
def switch(scope: Viewer, project: Project, name: Annotated[str, Body()], on: Annotated[bool, Body()]) -> Answer:
    message = scope.say(
        "page.rules_on" if on else "page.rules_off", name=library.set_enabled(scope, name, on, project).name
    )
    return Answer(message, undo=Post(address("/rules/switch", project=project), {"name": name, "on": not on}))


@router.post("/rules/remove")
def remove(scope: Viewer, project: Project, name: Annotated[str, Body(embed=True)]) -> Answer:
    return Answer(scope.say("page.did_delete", title=library.remove(scope, name, project).name))


@router.post("/rules/drafts/{draft_id}/accept")
def accept(scope: Viewer, draft_id: int, place: Annotated[Place, Body()], advice: Annotated[str, Body()]) -> Answer:
    draft = drafts.get(scope, draft_id)
    saved = drafts.accept(scope, draft_id, place, advice=advice)
    undo = Post("/rules/unaccept", {"ticket": undoing.ticket_for_accepting(scope, draft, saved.rule)})
    return Answer(scope.say("page.did_save", title=saved.rule.name), _warnings(scope, saved), undo)


@router.post("/rules/unaccept")
def undo_accepting(scope: Viewer, ticket: Ticket) -> Answer:
    undoing.unaccept(scope, ticket)
    return Answer(scope.say("page.undone"))


@router.post("/rules/drafts/{draft_id}/cancel")
def discard(scope: Viewer, draft_id: int) -> Answer:
    drafts.cancel(scope, draft_id)
    return Answer(scope.say("page.rules_discarded"))


def _warnings(scope: Scope, saved: ParsedRule) -> list[str]:
    return [scope.warning(warning) for warning in saved.warnings]

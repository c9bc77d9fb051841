"""Routes for the settings view: the owner's settings, the digest, channels and `doctor`'s findings."""

from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import BaseModel, Json
from starlette.responses import HTMLResponse

from mindyou.engine import channels, configuring, doctor
from mindyou.engine.digest import composing, scheduling
from mindyou.engine.runtime import Scope
from mindyou.hosts import installing
from mindyou.model.channel import KINDS
from mindyou.model.errors import MindyouError
from mindyou.web.page.rendering import Answer, PageRoute, Post, Viewer, fingerprint, fragment, screen

router = APIRouter(route_class=PageRoute)
Name = Annotated[str, Body(embed=True)]
_WORST_FIRST = ("problem", "warning", "ok")


class ChannelForm(BaseModel):
    name: str
    url: str
    kind: str = ""
    secret: str = ""
    default: bool = False
    replies: bool = False


class ChannelOptions(BaseModel):
    """The settings of a channel that are no secret."""

    default: bool = False
    replies: bool = False
    fallback: str = ""
    daily_quota: str = ""


class ChannelEdit(ChannelOptions):
    """Only the options that differ from `was` are changed, and an empty address or secret keeps the present one."""

    name: str
    was: Json[ChannelOptions]
    url: str = ""
    secret: str = ""


class DigestForm(BaseModel):
    cron: str | None = None
    channel: str = ""


def stamp(scope: Scope) -> str:
    """Return a value that changes when anything in the settings view does."""
    return fingerprint(_health(scope), configuring.settings(scope), scheduling.choice(scope))


def _health(scope: Scope) -> str:
    return fingerprint(doctor.changing_findings(scope), channels.listing(scope), scope.settings.language)


@router.get("/settings")
def settings(scope: Viewer) -> HTMLResponse:
    return screen(
        scope,
        "settings.html",
        digest=scheduling.current(scope),
        choice=scheduling.choice(scope),
        health=_health(scope),
        channels=channels.listing(scope),
        kinds=[kind for kind in KINDS if kind not in ("feishu-app", "wechat")],
    )


@router.post("/settings/set")
def set_own(scope: Viewer, key: Annotated[str, Body()], value: Annotated[str, Body()]) -> Answer:
    old = configuring.settings(scope).get(key)
    try:
        configuring.set_own(scope, key, value)
    except MindyouError as error:
        error.field = error.field if error.code == "not_allowed" else "value"
        raise
    undo = Post("/settings/set", {"key": key, "value": str(old)})
    # A new scope, since it may be the language that has changed.
    return Answer(scope.runtime.scope(scope.owner).say("page.settings_saved"), undo=undo)


@router.post("/settings/switch")
def switch(scope: Viewer, on: Annotated[bool, Body(embed=True)]) -> Answer:
    configuring.switch(scope, on)
    if on and not scope.is_on:
        return Answer(scope.say("cli.still_off"))
    return Answer(
        scope.say("page.settings_is_on" if on else "page.settings_is_off"),
        undo=Post("/settings/switch", {"on": not on}),
    )


@router.post("/settings/digest/enable")
def enable_digest(scope: Viewer, form: DigestForm) -> Answer:
    undo = _digest_as_it_is(scope)
    digest = scheduling.enable(scope, form.cron, form.channel or None)
    return Answer(scope.say("page.settings_digest_set", schedule=digest.schedule), digest.warnings, undo)


@router.post("/settings/digest/disable")
def disable_digest(scope: Viewer) -> Answer:
    undo = _digest_as_it_is(scope)
    scheduling.disable(scope)
    return Answer(scope.say("page.settings_digest_off"), undo=undo)


def _digest_as_it_is(scope: Scope) -> Post:
    """Return the request that would make the digest what it is now."""
    if scheduling.current(scope) is None:
        return Post("/settings/digest/disable", {})
    cron, channel = scheduling.choice(scope)
    return Post("/settings/digest/enable", {"cron": cron, "channel": channel or ""})


@router.post("/settings/digest/preview")
def preview_digest(scope: Viewer) -> Answer:
    return Answer(html=fragment(scope, "parts/digest.html", digest=composing.compose(scope)))


@router.post("/settings/channels/add")
def add_channel(scope: Viewer, form: ChannelForm) -> Answer:
    kind, secret = form.kind or None, form.secret or None
    before = channels.snapshot(scope)
    added = channels.add(
        scope, form.name.strip(), form.url.strip(), kind=kind, secret=secret, default=form.default, replies=form.replies
    )
    return Answer(scope.say("page.added", title=added.name), added.warnings, _undo_of(scope, added.name, before))


@router.post("/settings/channels/edit")
def edit_channel(scope: Viewer, form: ChannelEdit) -> Answer:
    changes, was = channels.Changes(), form.was
    if form.url.strip():
        changes["url"] = form.url.strip()
    if form.secret:
        changes["secret"] = form.secret
    if form.default != was.default:
        changes["default"] = form.default
    if form.replies != was.replies:
        changes["replies"] = form.replies
    if form.fallback != was.fallback:
        changes["fallback"] = form.fallback or None
    if form.daily_quota != was.daily_quota:
        changes["daily_quota"] = _quota(form.daily_quota.strip())
    before = channels.snapshot(scope)
    edited = channels.edit(scope, form.name, **changes)
    return Answer(scope.say("page.did_save", title=edited.name), edited.warnings, _undo_of(scope, edited.name, before))


def _quota(text: str) -> int | None:
    if text and not (text.isdecimal() and len(text) < 10):
        raise MindyouError("invalid_argument", "page.settings_bad_quota", field="daily_quota")
    return int(text) if text else None


def _undo_of(scope: Scope, name: str, before: channels.Snapshot) -> Post | None:
    ticket = channels.undo_ticket(scope, name, before)
    return Post("/settings/channels/undo", {"ticket": ticket}) if ticket else None


@router.post("/settings/channels/undo")
def undo_channel(scope: Viewer, ticket: Annotated[str, Body(embed=True)]) -> Answer:
    return Answer(scope.say("page.undone"), channels.take_back(scope, ticket))


@router.post("/settings/channels/pair")
def pair_channel(scope: Viewer, name: Name) -> Answer:
    return Answer(html=fragment(scope, "parts/pairing.html", pairing=channels.pair(scope, name)))


@router.post("/settings/channels/test")
def test_channel(scope: Viewer, name: Name) -> Answer:
    queued = channels.test(scope, name).status == "queued"
    return Answer(scope.say("page.settings_test_queued" if queued else "page.settings_test_accepted", name=name))


@router.post("/settings/channels/remove")
def remove_channel(scope: Viewer, name: Name) -> Answer:
    return Answer(scope.say("page.did_delete", title=name), channels.remove(scope, name).warnings)


@router.post("/settings/doctor")
def examine(scope: Viewer) -> Answer:
    """Return `doctor`'s findings, worst first. They load after the page, because checking a large store is slow."""
    findings = sorted(installing.all_findings(scope), key=lambda finding: _WORST_FIRST.index(finding.level))
    return Answer(html=fragment(scope, "parts/findings.html", findings=findings))

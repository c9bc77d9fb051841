"""Routes for the settings view: the owner's settings, the digest, channels and `doctor`'s findings."""

from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import BaseModel
from starlette.responses import HTMLResponse

from mindyou.engine import channels, configuring
from mindyou.engine.digest import composing, scheduling
from mindyou.hosts import installing
from mindyou.model.channel import KINDS
from mindyou.web.access import SignedIn
from mindyou.web.page.rendering import Answer, PageRoute, fragment, screen

router = APIRouter(route_class=PageRoute)
Name = Annotated[str, Body(embed=True)]
_WORST_FIRST = ("problem", "warning", "ok")


class ChannelForm(BaseModel):
    name: str
    url: str
    kind: str = ""
    secret: str = ""
    default: bool = False


class DigestForm(BaseModel):
    cron: str | None = None
    channel: str = ""


@router.get("/settings")
def settings(scope: SignedIn) -> HTMLResponse:
    return screen(
        scope,
        "settings.html",
        digest=scheduling.current(scope),
        usual_cron=composing.DEFAULT_CRON,
        channels=channels.listing(scope),
        kinds=[kind for kind in KINDS if kind not in ("feishu-app", "wechat")],
    )


@router.post("/settings/set")
def set_own(scope: SignedIn, key: Annotated[str, Body()], value: Annotated[str, Body()]) -> Answer:
    configuring.set_own(scope, key, value)
    # A new scope, since it may be the language that has changed.
    return Answer(scope.runtime.scope(scope.owner).say("page.settings_saved"))


@router.post("/settings/switch")
def switch(scope: SignedIn, on: Annotated[bool, Body(embed=True)]) -> Answer:
    configuring.switch(scope, on)
    return Answer(scope.say("cli.still_off") if on and not scope.is_on else None)


@router.post("/settings/digest/enable")
def enable_digest(scope: SignedIn, form: DigestForm) -> Answer:
    digest = scheduling.enable(scope, form.cron, form.channel or None)
    return Answer(scope.say("page.settings_digest_set", schedule=digest.schedule), digest.warnings)


@router.post("/settings/digest/disable")
def disable_digest(scope: SignedIn) -> Answer:
    scheduling.disable(scope)
    return Answer()


@router.post("/settings/digest/preview")
def preview_digest(scope: SignedIn) -> Answer:
    return Answer(html=fragment(scope, "parts/digest.html", digest=composing.compose(scope)))


@router.post("/settings/channels/add")
def add_channel(scope: SignedIn, form: ChannelForm) -> Answer:
    kind, secret = form.kind or None, form.secret or None
    added = channels.add(scope, form.name.strip(), form.url.strip(), kind=kind, secret=secret, default=form.default)
    return Answer(scope.say("page.added", title=added.name), added.warnings)


@router.post("/settings/channels/test")
def test_channel(scope: SignedIn, name: Name) -> Answer:
    queued = channels.test(scope, name).status == "queued"
    return Answer(scope.say("page.settings_test_queued" if queued else "page.settings_test_accepted", name=name))


@router.post("/settings/channels/remove")
def remove_channel(scope: SignedIn, name: Name) -> Answer:
    return Answer(scope.say("page.did_delete", title=name), channels.remove(scope, name).warnings)


@router.post("/settings/doctor")
def examine(scope: SignedIn) -> Answer:
    """Return `doctor`'s findings, worst first. They load after the page, because checking a large store is slow."""
    findings = sorted(installing.all_findings(scope), key=lambda finding: _WORST_FIRST.index(finding.level))
    return Answer(html=fragment(scope, "parts/findings.html", findings=findings))

"""Routes for an owner's settings. The operator's settings have no route, because some of them name commands."""

from typing import Literal

from fastapi import APIRouter

from mindyou.catalogue import Language
from mindyou.engine import configuring
from mindyou.engine.settings import config
from mindyou.web.access import TokenHolder
from mindyou.web.api.shapes import Body

router = APIRouter(prefix="/settings", tags=["settings"])


class Settings(Body):
    on: bool | None = None
    time_zone: str | None = None
    language: Language | None = None
    day_starts: str | None = None
    capture: Literal["silent", "receipt", "off"] | None = None
    settle: Literal["on", "off"] | None = None
    max_wakes: int | None = None
    quiet_hours: str | None = None
    push_dates_at: str | None = None
    digest_unchanged: Literal["send", "skip"] | None = None
    weather_place: str | None = None
    digest_note: str | None = None


@router.get("")
def get_settings(scope: TokenHolder) -> Settings:
    return Settings.model_validate(
        {"on": scope.is_on, **{key: configuring.setting(scope, key) for key in config.OWNERS_KEYS}}
    )


@router.patch("")
def change_settings(scope: TokenHolder, body: Settings) -> Settings:
    """Change the settings given, and leave the rest. If one value is refused, none is changed."""
    given = body.model_dump(exclude={"on"}, exclude_none=True)
    for key, value in {key: config.read_value(key, value) for key, value in given.items()}.items():
        configuring.set_own(scope, key, value)
    if body.on is not None:
        configuring.switch(scope, body.on)
    return get_settings(scope.runtime.scope(scope.owner))

import codecs

import pytest

from mindyou import Engine, MindyouError
from mindyou.engine import configuring
from mindyou.engine.runtime import Runtime
from tests.support.chats import ids
from tests.support.clock import Clock
from tests.support.commands import mindyou_json

CLEAN = '# 我的设置，请勿删除\ntime_zone = "Europe/London"\nday_starts = "06:30"\nallow_private_channels = false\n'


@pytest.fixture
def config(throw_away_home):
    (throw_away_home / ".mindyou").mkdir(exist_ok=True)
    return throw_away_home / ".mindyou" / "config.toml"


def settings():
    runtime = Runtime()
    try:
        return runtime.scope().settings
    finally:
        runtime.close()


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("gbk"),
        ("\n\n" + CLEAN.strip()).encode(),
        CLEAN.replace("time_zone", "Time-Zone").replace("Europe/London", "europe/london").encode(),
        CLEAN.replace("false", '"false"').encode(),
        CLEAN.replace("06:30", "6：30").encode(),
        CLEAN.replace('"06:30"', "06:30:00").encode(),
    ],
)
def test_file_reads_the_same_however_it_was_saved(config, saved):
    config.write_bytes(saved)
    found = settings()
    assert (found.time_zone, found.day_starts, found.allow_private_channels) == ("Europe/London", "06:30", False)
    assert not found.faults and not found.warnings


def test_zone_comes_from_the_config_then_tz(config, monkeypatch):
    monkeypatch.setenv("TZ", "US/Eastern")
    assert settings().time_zone == "America/New_York"
    config.write_text(CLEAN)
    assert settings().time_zone == "Europe/London"


def test_unknown_key_is_reported_with_the_nearest_in_every_receipt(config):
    config.write_text('timezone = "UTC"')
    with Engine() as engine:
        assert any("did you mean time_zone" in warning for warning in engine.add("x", after=60).warnings)


@pytest.mark.parametrize(
    "text",
    ['time_zone = "Mars/Base"', "time_zone ＝ UTC", "a = " + "[" * 50_000, "a." * 50_000 + "a = 1", "#" * 300_000],
)
def test_unreadable_config_refuses_new_times_but_not_deliveries(config, text):
    clock = Clock()
    with Engine(clock=clock) as engine:
        due = engine.add("stretch", after=60)
        config.write_text(text)
        clock.set("10:01")
        with pytest.raises(MindyouError, match=r"config\.toml"):
            engine.add("x", when="9am")
        assert ids(engine.conversation("a").on_prompt("hello")) == [due.id]
    assert config.read_text() == text


def test_set_keeps_comments_and_other_keys(config):
    config.write_text(CLEAN)
    runtime = Runtime()
    configuring.set_any(runtime.scope(), "time_zone", "Asia/Tokyo")
    assert config.read_text() == CLEAN.replace("Europe/London", "Asia/Tokyo")
    assert runtime.scope().settings.time_zone == "Asia/Tokyo"
    runtime.close()


def test_each_owner_has_their_own_settings_and_switch(runtime):
    configuring.set_own(runtime.scope("other"), "time_zone", "Asia/Tokyo")
    configuring.switch(runtime.scope("other"), on=False)
    assert (runtime.scope().settings.time_zone, runtime.scope().is_on) == ("Asia/Shanghai", True)
    assert (runtime.scope("other").settings.time_zone, runtime.scope("other").is_on) == ("Asia/Tokyo", False)


def test_owner_cannot_set_the_operators_keys(runtime):
    with pytest.raises(MindyouError) as caught:
        configuring.set_own(runtime.scope(), "digest_sections", [{"title": "x", "command": "true"}])
    assert caught.value.code == "not_allowed"


def test_hosts_with_different_locales_and_zones_keep_their_own_cached_settings(config):
    hosts = {"zh Asia/Tokyo": {"LANG": "zh_CN.UTF-8", "TZ": "Asia/Tokyo"}, "en UTC": {"LANG": "C", "TZ": "UTC"}}
    cache, stamps = config.with_name("config-cache.json"), []
    for expected, env in [*hosts.items()] * 2:
        found = mindyou_json("config", "get", env=env)
        assert f"{found['language']} {found['time_zone']}" == expected
        stamps.append((cache.stat().st_ino, cache.stat().st_mtime_ns))
    assert stamps[1] == stamps[2] == stamps[3]
    assert cache.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "damage", [lambda text: text[:40], lambda _: "[]", lambda text: text.replace('"faults"', '"x"')]
)
def test_damaged_cache_is_replaced(config, damage):
    config.write_text(CLEAN)
    mindyou_json("config", "get")
    cache = config.with_name("config-cache.json")
    sound = cache.read_text()
    cache.write_text(damage(sound))
    assert (mindyou_json("config", "get")["time_zone"], cache.read_text()) == ("Europe/London", sound)

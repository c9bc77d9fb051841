import pytest

from mindyou.engine.digest import composing, scheduling
from mindyou.engine.push import dispatcher
from tests.support.chats import ids, turn
from tests.support.commands import mindyou
from tests.support.pushing import loopback_only, post  # noqa: F401
from tests.support.server import serving_here
from tests.support.vendors import Code, WeCom


@pytest.fixture
def talk_past(engine, clock):
    """Add a reminder, have a reply mention it, and talk of something else 15 minutes later. Returns it afterwards."""

    def talk_past(**options):
        reminder, chat = engine.add("call the bank", after=60, **options), engine.conversation("a")
        clock.advance(minutes=1)
        assert ids(turn(chat, "hello", "By the way, call the bank.")) == [reminder.id]
        clock.advance(minutes=15)
        turn(chat, "fix the footer")
        return engine.get(reminder.id)

    return talk_past


def test_important_reminder_stays_open_and_comes_up_again(engine, clock, talk_past):
    reminder = talk_past(important=True)
    assert reminder.status == "active"
    clock.advance(hours=4)
    assert ids(turn(engine.conversation("b"), "hello")) == [reminder.id]


@pytest.mark.parametrize("way", ["command", "file", "rest", "page"])
def test_nothing_settles_once_settling_is_off(engine, runtime, clock, talk_past, throw_away_home, way):
    if way == "command":
        mindyou("config", "set", "settle", "off")
    elif way == "file":
        (throw_away_home / ".mindyou").mkdir(exist_ok=True)
        (throw_away_home / ".mindyou" / "config.toml").write_text("settle = false")
    else:
        with serving_here(runtime) as server:
            if way == "rest":
                assert server.api().patch("/settings", json={"settle": "off"}).json()["settle"] == "off"
            else:
                browser = server.browser()
                browser.post("/settings/set", json={"key": "settle", "value": "off"})
                assert 'id="settle-off" aria-pressed="true"' in browser.get("/settings").text
    reminder = talk_past()
    assert reminder.status == "active"
    clock.advance(hours=4)
    assert ids(turn(engine.conversation("b"), "hello")) == [reminder.id]


def test_digests_name_what_settled_until_one_is_sent(runtime, post, talk_past):  # noqa: F811
    wecom = post.channel("work", WeCom())
    scheduling.enable(runtime.scope())
    post.work("12:00")
    reminder = talk_past()
    wecom.script(Code(93000))
    dispatcher.send_digest(runtime.scope(), composing.compose(runtime.scope()).text)
    for hour in ("14:00", "16:00"):
        post.work(hour)
    (text,) = wecom.texts
    assert f"#{reminder.id} call the bank" in text and f"mindyou reopen {reminder.id}" in text


def test_printed_digest_names_what_settled_for_a_day_unless_it_is_reopened(engine, runtime, clock, talk_past):
    talk_past()
    clock.advance(hours=23)
    assert "call the bank" in composing.compose(runtime.scope()).text
    clock.advance(hours=2)
    assert "call the bank" not in composing.compose(runtime.scope()).text
    engine.reopen(talk_past().id)
    assert "closed without your answer" not in composing.compose(runtime.scope()).text

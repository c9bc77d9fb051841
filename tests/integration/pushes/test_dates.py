"""Reminders that have a date and no clock time."""

import pytest

from mindyou.engine import doctor
from mindyou.engine.digest import scheduling
from mindyou.engine.push import relay
from tests.support.vendors import Code, Webhook, WeCom


@pytest.fixture
def database_url(request):
    """SQLite, unless the test asks for PostgreSQL."""
    return request.getfixturevalue("postgres_url") if getattr(request, "param", None) == "postgres" else None


@pytest.fixture
def wecom(post):
    return post.channel("phone", WeCom(), default=True)


def test_a_date_is_pushed_once_at_nine(engine, post, wecom):
    engine.conversation("c1").on_prompt("明天提醒我给李总打电话")
    post.work("2027-01-05 05:00")
    post.work("2027-01-05 08:59")
    assert wecom.texts == []
    post.work("2027-01-05 09:00")
    post.work("2027-01-06 09:00")
    assert len(wecom.texts) == 1 and wecom.texts[0].startswith("给李总打电话")


@pytest.mark.parametrize(
    ("settings", "hour"),
    [({"push_dates_at": "7:30"}, "07:30"), ({"quiet_hours": "22:00-10:00"}, "10:00"), ({"push_dates_at": "off"}, None)],
)
def test_the_hour_is_the_owners_choice(engine, post, clock, wecom, settings, hour):
    post.configure(**settings)
    engine.add("call Ann", when="tomorrow")
    pushed_at = None
    for time in ("05:00", "07:30", "09:00", "10:00"):
        post.work(f"2027-01-05 {time}")
        pushed_at = pushed_at or (time if wecom.texts else None)
    assert pushed_at == hour


def test_one_that_is_set_on_its_day_is_not_pushed_straight_back(engine, post, wecom):
    engine.add("buy paint", when="today")
    post.work()
    post.work("11:59")
    assert wecom.texts == []
    post.work("12:00")
    assert len(wecom.texts) == 1


@pytest.mark.parametrize(("reply", "pushes"), [("Remember to call Ann today.", 0), ("The footer is fixed.", 1)])
def test_it_is_not_pushed_if_a_conversation_has_shown_it(engine, post, clock, wecom, reply, pushes):
    engine.add("call Ann", when="tomorrow")
    clock.set("2027-01-05 08:00")
    chat = engine.conversation("c1")
    assert "call Ann" in chat.on_prompt("fix the footer").text
    chat.on_output(reply)
    post.work("2027-01-05 09:00")
    assert len(wecom.texts) == pushes


@pytest.mark.parametrize("cron", ["0 8 * * *", "0 9 * * *"])
def test_it_is_not_pushed_if_a_digest_has_listed_it(engine, runtime, post, wecom, cron):
    scheduling.enable(runtime.scope(), cron)
    engine.add("buy paint", when="tomorrow", until_done=True)
    for time in ("08:00", "09:00", "09:01", "09:30"):
        post.work(f"2027-01-05 {time}")
    assert len(wecom.texts) == 1 and "#1 buy paint" in wecom.texts[0]


@pytest.mark.parametrize("database_url", ["sqlite", "postgres"], indirect=True)
def test_a_digest_that_did_not_arrive_has_shown_nothing(engine, runtime, post, wecom):
    scheduling.enable(runtime.scope(), "0 8 * * *")
    engine.add("buy paint", when="tomorrow", until_done=True)
    wecom.script(Code(40058))
    post.work("2027-01-05 08:00")
    post.work("2027-01-05 09:00")
    assert [text.split("\n")[0] for text in wecom.texts] == ["buy paint"]


@pytest.mark.parametrize("database_url", ["sqlite", "postgres"], indirect=True)
def test_a_channel_that_it_names_does_not_ring_before_dawn(engine, runtime, post, wecom):
    program = post.channel("program", Webhook())
    engine.add("call Ann", when="tomorrow", channels=["phone", "program"])
    post.work("2027-01-05 05:00")
    post.work("2027-01-05 08:00")
    assert (len(wecom.texts), len(program.texts)) == (0, 1)
    assert "waiting" not in " ".join(each.message.say("en") for each in doctor.findings(runtime.scope()))
    post.work("2027-01-05 09:00")
    assert len(wecom.texts) == 1


def test_a_relay_gets_it_at_the_same_hour(engine, runtime, clock):
    engine.add("call Ann", when="tomorrow")
    counts, handed = [], []
    for time in ("08:00", "09:00", "09:01"):
        clock.set(f"2027-01-05 {time}")
        relay.relay_due(runtime.scope(), "cron", handed.append)
        counts.append(len(handed))
    assert counts == [0, 1, 1]

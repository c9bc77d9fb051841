import pytest

from mindyou import Engine, MindyouError
from mindyou.engine import configuring
from tests.support.chats import wake
from tests.support.clock import shanghai


def refusal(action, *arguments, **options):
    with pytest.raises(MindyouError) as caught:
        action(*arguments, **options)
    return caught.value


def test_receipt_gives_the_local_time_and_says_that_nothing_is_running(engine):
    reminder = engine.add("check the build in 30 minutes")
    assert (reminder.text, reminder.next_at) == ("check the build", shanghai("10:30"))
    assert (reminder.local_time, reminder.time_zone) == ("Mon 2027-01-04 10:30", "Asia/Shanghai")
    assert any("next prompt" in warning for warning in reminder.warnings)


def test_receipt_has_no_warning_while_its_conversation_can_be_woken(engine):
    wake(engine.conversation("a"))
    assert engine.add("stretch", after=180, conversation="a").warnings == ()
    assert engine.add("stretch", after=180, conversation="b").warnings != ()


def test_receipt_names_the_other_reading_of_tomorrow_after_midnight(engine, clock):
    clock.set("2027-01-05 00:30")
    reminder = engine.add("开会", when="明天早上8点")
    assert reminder.next_at == shanghai("2027-01-06 08:00")
    assert any("5" in warning and "智能体" not in warning for warning in reminder.warnings)


def test_receipt_warns_of_the_wake_limit_for_a_repeating_reminder(engine):
    assert any("48" in warning for warning in engine.add("poll", every=60, conversation="a").warnings)


def test_past_time_is_refused_with_the_present_time(engine):
    error = refusal(engine.add, "too late", at="2024-01-04T10:03:00+08:00")
    assert (error.code, error.field) == ("not_future", "at")
    assert "2027-01-04 10:00" in str(error)
    assert engine.list(all=True) == []


def test_cron_keeps_its_spelling(engine):
    reminder = engine.add("weekly review", cron="0 9,17 * * 1,3")
    assert (reminder.expression, reminder.next_at) == ("0 9,17 * * 1,3", shanghai("17:00"))


def test_date_alone_is_due_from_the_start_of_the_day(engine, runtime):
    assert engine.add("交报告", when="明天").next_at == shanghai("2027-01-05 05:00")
    configuring.set_own(runtime.scope(), "day_starts", "7:30")
    assert engine.add("交报告", when="明天").next_at == shanghai("2027-01-05 07:30")


def test_text_with_no_time_is_kept_and_the_receipt_says_so(engine):
    reminder = engine.add("buy milk")
    assert (reminder.status, reminder.next_at) == ("active", None)
    assert any("no time" in warning for warning in reminder.warnings)


def test_one_shot_in_a_gap_is_refused_unless_shifted(engine):
    options = {"when": "2027-03-14 02:30", "time_zone": "America/New_York"}
    assert refusal(engine.add, "x", **options).code == "invalid_rule"
    assert engine.add("x", on_gap="shift", **options).local_time == "Sun 2027-03-14 03:00"


@pytest.mark.parametrize(
    ("options", "code", "field"),
    [
        ({"text": "  "}, "invalid_prompt", "text"),
        ({"text": "x" * 8001}, "invalid_prompt", "text"),
        ({"title": "t" * 121}, "invalid_prompt", "title"),
        ({"every": 59}, "frequency_too_high", "every"),
        ({"after": 5, "every": 60}, "invalid_selector", "every"),
        ({"weekdays": [1]}, "invalid_selector", "weekdays"),
        ({"when": "every 30 seconds"}, "frequency_too_high", "when"),
        ({"cron": "@reboot"}, "invalid_rule", "cron"),
        ({"daily": "9:00", "time_zone": "CST"}, "invalid_time_zone", "time_zone"),
        ({"when": "2月30号"}, "unreadable_time", "when"),
        ({"conversation": "a"}, "unreadable_time", "when"),
        ({"after": 5, "channels": ["nowhere"]}, "invalid_argument", "channels"),
        ({"after": 5, "nag": 5}, "invalid_argument", "nag"),
        ({"after": 5, "conversation": ""}, "invalid_argument", "conversation"),
    ],
)
def test_bad_input_is_refused_by_code_and_field(engine, options, code, field):
    error = refusal(engine.add, **{"text": "buy milk", **options})
    assert (error.code, error.field) == (code, field)


def test_text_that_databases_refuse_is_cleaned(engine):
    assert engine.get(engine.add("a\0b\ud800c'; DROP TABLE reminders", after=5).id).text.startswith("a\ufffdb\ufffdc';")


def test_secret_is_masked_and_the_receipt_says_so(engine):
    reminder = engine.add("log in, password: hunter2secret", after=60)
    assert "hunter2secret" not in reminder.text + reminder.title
    assert any("masked" in warning for warning in reminder.warnings)


def test_id_is_never_reused(engine):
    first = engine.add("one", after=5)
    engine.delete(first.id)
    assert engine.add("two", after=5).id == first.id + 1


def test_limit_counts_only_open_reminders(engine, runtime):
    configuring.set_any(runtime.scope(), "max_reminders", 2)
    first, _ = engine.add("one", after=5), engine.add("two", after=5)
    assert refusal(engine.add, "three", after=5).code == "limit_exceeded"
    engine.done(first.id)
    engine.add("three", after=5)
    assert refusal(engine.reopen, first.id).code == "limit_exceeded"


def test_another_owner_can_neither_see_nor_touch_it(engine, clock, database_url):
    reminder = engine.add("mine", after=60)
    with Engine(database_url=database_url, owner="other", clock=clock) as other:
        assert other.list(all=True) == []
        for action in (other.get, other.done, other.cancel, other.pause, other.run, other.delete):
            assert refusal(action, reminder.id).code == "schedule_not_found"
    assert engine.get(reminder.id).status == "active"

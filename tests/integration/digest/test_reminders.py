"""Plain reminders in the digest, and digests that have nothing new."""

import pytest

from mindyou.engine.digest import composing, scheduling
from tests.support.vendors import WeCom


def test_the_brief_lists_what_is_due_today_and_then_what_is_overdue(engine, runtime, post, clock):
    engine.conversation("c1").on_prompt("remind me tomorrow to call Ann")
    engine.add("pay the rent", when="11:00")
    engine.add("stretch", daily="15:00")
    engine.add("renew the passport", when="friday")
    engine.add("catch the bus", when="12:00", expires_after=600)
    engine.add("check the build", when="tomorrow 3pm", conversation="c1")
    engine.add("think about the garden")
    engine.pause(engine.add("water the plants", daily="09:00").id)
    post.work("16:00")
    clock.set("2027-01-05 08:00")
    assert composing.compose(runtime.scope()).lines == (
        "Reminders (3):",
        "#1 call Ann",
        "#3 stretch (15:00)",
        "#2 pay the rent (overdue, was due 2027-01-04)",
        'When one is finished, tell your agent, as in "done: 1".',
    )


@pytest.mark.parametrize("database_url", [None])
def test_a_long_backlog_is_counted_and_does_not_hide_todays(engine, runtime, clock):
    for number in range(60):
        engine.add(f"old {number}", after=60)
    engine.add("call Ann", when="tomorrow 3pm")
    clock.set("2027-01-05 08:00")
    lines = composing.compose(runtime.scope()).lines
    assert (*lines[:2], lines[-2]) == ("Reminders (61):", "#61 call Ann (15:00)", "…and 11 more.")


@pytest.mark.parametrize("database_url", [None])
def test_a_reminder_for_later_today_is_no_reason_for_a_progress_check(engine, runtime, clock):
    engine.add("call Ann", when="15:00")
    clock.set("12:00")
    assert composing.compose(runtime.scope()).is_empty
    clock.set("16:00")
    assert not composing.compose(runtime.scope()).is_empty


@pytest.mark.parametrize("database_url", [None])
@pytest.mark.parametrize(("setting", "counts"), [("send", [1, 2, 3, 4, 5, 6]), ("skip", [1, 1, 2, 3, 3, 4])])
def test_an_unchanged_list_is_sent_again_unless_the_owner_skips_it(engine, runtime, post, setting, counts):
    wecom, sent = post.channel("work", WeCom(), default=True), []
    post.configure(digest_unchanged=setting)
    scheduling.enable(runtime.scope())
    engine.add("buy paint", until_done=True)
    changes = {"14:00": lambda: engine.add("fix the gate", until_done=True), "16:00": lambda: engine.done(1)}
    for time in ("12:00", "14:00", "16:00", "18:00", "20:00", "2027-01-05 08:00"):
        post.work(time)
        sent.append(len(wecom.texts))
        post.work(minutes=30)
        changes.get(time, lambda: None)()
    assert sent == counts

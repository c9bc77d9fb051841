from datetime import timedelta

import pytest

from mindyou.engine.push import messages
from mindyou.engine.reminders import lookup
from mindyou.model.channel import Channel
from tests.support import vendors

NTFY = Channel("phone", "ntfy", "ntfy://topic", replies=True)


@pytest.fixture
def buttons_of(runtime, post):
    """The buttons of a reminder's latest push, by label."""
    post.channel("phone", vendors.Webhook(), default=True)

    def buttons(reminder):
        scope, push = runtime.scope(), post.pushes(reminder.id)[-1]
        message = messages.message(scope, push, lookup.get(scope, reminder.id), "", NTFY)
        return {button.label: button for button in message.buttons}

    return buttons


@pytest.mark.parametrize("database_url", ["sqlite", "postgres"], indirect=True)
def test_done_closes_it_and_undo_brings_it_back_with_new_buttons(engine, post, phone, buttons_of):
    reminder = engine.add("call Ann", after=60)
    post.work(minutes=1)
    buttons = buttons_of(reminder)
    assert list(buttons) == ["Done", "In an hour", "Tomorrow"]
    assert all(len(each.value.encode()) <= 64 and each.value not in repr(each) for each in buttons.values())

    done = phone.tap(buttons["Done"])
    assert (done.text, done.outcome, engine.get(1).status) == ("✓ Done: #1 call Ann", "changed", "done")
    undone = phone.tap(done.buttons[0])
    assert (undone.text, engine.get(1).status) == ("Undone: #1 call Ann is open again.", "active")

    assert "already used" in phone.tap(buttons["Done"]).text
    assert engine.get(1).status == "active"
    assert phone.tap(undone.buttons[0]).outcome == "changed"
    assert "already used" in phone.tap(done.buttons[0]).text
    assert engine.get(1).status == "done"


def test_yesterdays_buttons_do_not_touch_todays_occurrence(engine, post, phone, buttons_of):
    reminder = engine.add("吃药", daily="11:00")
    post.work(hours=1)
    yesterdays = buttons_of(reminder)
    post.work(days=1)
    before = engine.get(1)
    assert [phone.tap(each).outcome for each in yesterdays.values()] == ["unchanged"] * 3
    assert engine.get(1) == before
    todays = buttons_of(reminder)
    assert phone.tap(todays["完成"]).text == "✓ 已完成：#1 吃药。下一次是明天11:00。"
    assert phone.tap(todays["明天"]).outcome == "unchanged"


def test_a_snooze_counts_from_the_tap_and_each_round_has_its_own_buttons(engine, post, clock, phone, buttons_of):
    reminder = engine.add("call Ann", after=60)
    post.work(minutes=1)
    tapped_at, first = clock(), buttons_of(reminder)
    clock.advance(minutes=20)
    assert phone.tap(first["In an hour"], tapped_at).text == "Snoozed #1 call Ann. I'll remind you today at 11:01."
    post.work(minutes=40)
    tapped_at, second = clock(), buttons_of(reminder)
    clock.advance(hours=3)
    assert "comes again now" in phone.tap(second["In an hour"], tapped_at).text
    post.work(seconds=1)
    assert len(post.pushes(1)) == 3


def test_a_forged_expired_or_foreign_button_changes_nothing(engine, post, clock, phone, buttons_of):
    reminder = engine.add("call Ann", after=60)
    post.work(minutes=1)
    value, before = buttons_of(reminder)["Done"].value, engine.get(1)
    altered = [value[:at] + ("A" if value[at] != "A" else "B") + value[at + 1 :] for at in range(len(value))]
    for bad in (*altered, "", "done 1", value + "=", value + "\n", value[:-4], "完" * 60, "\0"):
        assert phone.tap(bad).outcome == "invalid"
    assert phone.tap(value, owner="ann").outcome == "invalid"
    sent_at = clock()
    clock.advance(days=7, seconds=1)
    assert "expired" in phone.tap(value, sent_at + timedelta(days=1)).text
    assert (engine.get(1).status, engine.get(1).revision) == ("active", before.revision)

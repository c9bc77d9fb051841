"""mindyou's own export, and Smart Reminder's."""

import json

import pytest

from mindyou import Engine
from mindyou.engine import channels, configuring
from mindyou.engine.digest import scheduling
from mindyou.engine.rules import library
from mindyou.engine.runtime import Runtime
from mindyou.model.conversation import Conversation
from mindyou.model.errors import MindyouError
from mindyou.store import conversations, deliveries
from mindyou.transfer import exporting
from tests.support.chats import turn
from tests.support.firing import fire_all_due

AT = "2027-01-04T02:00:00Z"


@pytest.fixture
def empty(clock, tmp_path, monkeypatch, runtime, engine):
    """Always on SQLite, so that an export from PostgreSQL is moved between kinds of store."""
    monkeypatch.delenv("MINDYOU_DATABASE_URL", raising=False)
    other = Runtime(home=tmp_path / "other", clock=clock)
    yield other
    other.close()


@pytest.fixture
def lived_in(runtime, engine, clock, phone, bring, samples):
    engine.add("pay rent", after=60, channels=["phone"], nag=3600, important=True)
    engine.add("check the build", every=120, conversation="c1", expires_after=900)
    engine.add("赏月", when="每年农历八月十五晚上八点")
    engine.add("打卡", when="每个工作日9点")
    engine.delete(engine.add("gone", after=60).id)
    engine.add("far off", at="9999-12-31T23:00:00Z")
    bring(samples)
    turn(engine.conversation("c1"), "明天提醒我给李总打电话")
    engine.delete(engine.add("gone too", after=60).id)
    clock.advance(minutes=5)
    fire_all_due(runtime)
    engine.conversation("c1").on_prompt("hello")
    library.set_enabled(runtime.scope(), "network_error", False)
    configuring.set_own(runtime.scope(), "quiet_hours", "22:00-08:00")
    scheduling.enable(runtime.scope(), "0 8 * * *")


def exported(runtime):
    return json.loads(exporting.export(runtime.scope(), "json").text)


def test_an_export_restores_exactly_once_its_channel_is_back(lived_in, runtime, empty, bring, stored):
    document = exported(runtime)
    report = bring(document, into=empty)
    assert report.refused == report.renumbered == []
    assert "mindyou channel add phone URL --default --kind webhook" in report.notes[0].say("en")
    assert stored(empty) == stored()
    assert deliveries.of_owner(empty.db, "local") == deliveries.of_owner(runtime.db, "local") != []

    channels.add(empty.scope(), "phone", "http://127.0.0.1:9/new", kind="webhook", default=True)
    assert bring(document, into=empty).reminders == 0
    again = exported(empty)
    assert again.pop("reminders") and document.pop("reminders")
    assert again == document and document["digest"] and document["rules"]


def test_a_snooze_and_a_cancel_can_be_undone_after_a_move(runtime, engine, empty, bring, clock):
    made = engine.add("pills", cron="0 8 * * *")
    snoozed = engine.snooze(made.id, "in 7 days")
    engine.done(engine.add("far off", at="9999-12-31T23:00:00Z").id)
    engine.cancel(engine.snooze(engine.add("call", after=60).id, "in 2 hours").id)
    assert bring(exported(runtime), into=empty).refused == []
    with Engine(home=empty.home, clock=clock) as moved:
        assert moved.reopen(made.id).next_at == made.next_at != snoozed.next_at
        assert moved.reopen(2).next_at.year == 9999
        assert [moved.reopen(3).next_at for _ in range(2)] == [engine.reopen(3).next_at for _ in range(2)]


def test_only_a_cleared_conversation_is_moved_and_it_overwrites_nothing(runtime, empty, bring, clock):
    cleared = Conversation("local", "c1", "claude-code", True, clock.now, ended=True, cleared_at=clock.now)
    conversations.save(runtime.db, cleared._replace(woken_through=7))
    conversations.save(runtime.db, cleared._replace(id="c2", cleared_at=None))
    bring(exported(runtime), into=empty)
    assert conversations.TABLE.select(empty.db, "") == [cleared]
    conversations.save(empty.db, cleared._replace(cleared_at=None))
    bring(exported(runtime), into=empty)
    assert conversations.get(empty.db, "local", "c1").cleared_at is None


def test_no_secret_is_exported(lived_in, runtime):
    document = exported(runtime)
    assert not any(secret in json.dumps(document) for secret in ("tok3n", "s1gn"))


def test_an_export_is_known_again_in_its_own_store(lived_in, runtime, bring, engine):
    document = exported(runtime)
    engine.edit(1, text="pay the rent")
    report = bring(document)
    assert (report.reminders, report.rules, report.settings, report.refused) == (0, 0, 0, [])


def test_in_a_used_store_taken_ids_change_and_history_follows(runtime, engine, empty, bring, clock, stored):
    engine.run(engine.add("theirs", after=60).id)
    clock.advance(seconds=1)
    bring([{"id": "rem_1", "time_parsed": None, "action": "mine"}], into=empty)
    assert bring(exported(runtime), into=empty).renumbered == [(1, 2, "theirs")]
    assert bring(exported(runtime), into=empty).present == 1
    assert [each.reminder_id for each in deliveries.of_owner(empty.db, "local")] == [2]


def test_an_old_backup_pushes_nothing_that_fell_due_meanwhile(lived_in, runtime, empty, bring, clock, stored):
    document = exported(runtime)
    channels.add(empty.scope(), "phone", "http://127.0.0.1:9/new", kind="webhook", default=True)
    clock.advance(days=40)
    assert bring(document, into=empty).refused == []
    fire_all_due(empty)
    assert not [each for each in deliveries.of_owner(empty.db, "local") if each.send_at or each.escalate_at]
    assert stored(empty)[0].raise_at == clock.now


def test_a_setting_that_the_owner_chose_is_kept(runtime, empty, bring):
    configuring.set_own(empty.scope(), "time_zone", "Europe/Paris")
    assert "Asia/Shanghai" in bring(exported(runtime), into=empty).notes[0].say("en")
    assert empty.scope().settings.time_zone == "Europe/Paris"


def test_an_export_cannot_set_the_operators_keys(runtime, empty, bring):
    document = exported(runtime) | {"settings": {"digest_sections": [{"title": "x", "command": "true"}]}}
    assert len(bring(document, into=empty).refused) == 1
    assert not empty.scope().settings.digest_sections


@pytest.mark.parametrize(
    "change",
    [
        {"owner": "someone else"},
        {"id": -1},
        {"status": "asleep"},
        {"text": ""},
        {"title": "x" * 121},
        {"nag": 1},
        {"bound": True},
        {"channels": "phone"},
        {"created_at": "9999-12-31T23:59:59Z"},
        {"scheduled_at": "2027-01-05 09:00"},
        {"schedule": {"kind": "every", "zone": "UTC", "start": "2027-01-01T00:00:00Z", "seconds": 1}},
        {"schedule": {"kind": "daily", "zone": "UTC"}},
        {"schedule": {"kind": "cron", "zone": "../etc", "expression": "* * * * *"}},
        {"deliveries": [{"destination": "anywhere"}]},
        {"undo": {"action": "delete", "at": AT}},
        {"undo": {"action": "done", "at": AT, "scheduled_at": AT}},
        {"undo": {"action": "done", "at": AT, "schedule": {"kind": "daily", "zone": "UTC"}}},
        {"undo": {"action": "done", "at": AT, "earlier": {"action": "cancel", "at": AT}}},
        {"untill_done": True},
    ],
    ids=str,
)
def test_a_reminder_that_mindyou_could_not_have_made_is_refused(change, runtime, engine, empty, bring):
    engine.add("one", after=60)
    engine.add("two", after=60)
    document = exported(runtime)
    document["reminders"][0] |= change
    report = bring(document, into=empty)
    assert (report.reminders, len(report.refused)) == (1, 1)


@pytest.mark.parametrize(("change", "cause"), [({"version": 3}, "upgrade"), ({"remindrs": []}, "nearest is reminders")])
def test_an_export_that_is_not_understood_is_refused_whole(change, cause, runtime, bring):
    with pytest.raises(MindyouError, match=cause):
        bring(exported(runtime) | change)


def test_smart_reminders_files_come_back_as_they_went(runtime, bring, samples):
    for name in ("pending.json", "history.json"):
        bring(samples / name)
    for name, text in exporting.export(runtime.scope(), "smart-reminder").files.items():
        originals = sorted(json.loads((samples / name).read_text("utf-8")), key=lambda each: each["created_at"])
        assert json.loads(text) == [each | {"created_at": each["created_at"][:-3] + "000"} for each in originals]


def test_smart_reminders_format_says_what_it_cannot_hold(runtime, engine, bring):
    engine.add("bound", after=60, conversation="c1")
    engine.add("daily", cron="0 9 * * *")
    made = exporting.export(runtime.scope(), "smart-reminder")
    assert [each["time_raw"] for each in json.loads(made.text)["pending"]] == ["2027-01-05 09:00"]
    assert [note.key for note in made.notes] == [
        f"transfer.{key}" for key in ("bound_left_out", "repeats_lost", "clocks_lost")
    ]
    assert bring(made.text).present == 1

"""What holds for every format."""

import json
import os
import shutil

import pytest

from mindyou.engine import configuring
from mindyou.engine.digest import composing
from mindyou.engine.rules import library
from mindyou.model.errors import MindyouError
from mindyou.store import deliveries, reminders
from mindyou.transfer import exporting
from tests.support.chats import ids
from tests.support.firing import fire_all_due

SAMPLES = ["pending.json", "history.json", "reminders.json", "schedule.json", "calendar.ics", "careful_push.md"]
SAVED_AS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "GBK": lambda text: text.encode("gbk"),
    "blank lines first": lambda text: f"\n\n{text}".encode(),
    "no final newline": lambda text: text.rstrip().encode(),
}


def record(number, **changes):
    fields = {"id": f"rem_{number}", "time_raw": "", "time_parsed": "2027-02-01", "action": f"errand {number}"}
    return fields | changes


def said(comments):
    return "\n".join(comment.say("en") for comment in comments)


def contents(runtime, stored):
    scope = runtime.scope()
    rules = [rule._replace(path=None) for rule in library.listing(scope).rules if rule.origin == "personal"]
    return stored(), rules, deliveries.of_owner(scope.db, scope.owner)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_second_import_adds_nothing(name, bring, samples, runtime, stored, clock):
    first = bring(samples / name)
    before = contents(runtime, stored)
    clock.advance(days=3)
    second = bring(samples / name)
    assert first.refused == second.refused == []
    assert (second.reminders, second.rules, second.present) == (0, 0, first.reminders + first.rules)
    assert second.present > 0
    assert contents(runtime, stored) == before


def test_a_dry_run_reports_the_same_and_writes_nothing(bring, samples, runtime, stored, engine):
    preview = bring(samples, dry_run=True)
    assert contents(runtime, stored) == ([], [], [])
    assert reminders.last_id(runtime.db, runtime.owner) == 0
    assert preview == bring(samples)
    assert (preview.reminders, preview.rules) == (16, 5)


def test_everything_is_marked_as_imported(bring, samples, stored):
    bring(samples)
    assert {reminder.author for reminder in stored()} == {"import"}


def test_what_is_overdue_comes_up_in_conversation_and_is_not_pushed(bring, samples, runtime, engine, phone):
    bring(samples)
    fire_all_due(runtime)
    written = deliveries.of_owner(runtime.db, runtime.owner)
    assert not [each for each in written if each.channel or each.escalate_at or each.send_at]
    assert "File taxes" in engine.conversation("new").on_start().text
    assert "Ask whether the rent is paid" in engine.conversation("s2").on_start().text


def test_finished_items_never_come_up(bring, samples, engine, clock):
    bring(samples / "history.json")
    clock.advance(days=1)
    assert ids(engine.conversation("c").on_start()) == []


def completed_todo(summary, stamp=""):
    return f"BEGIN:VTODO\nUID:{summary}\nSUMMARY:{summary}\nSTATUS:COMPLETED\nCOMPLETED:{stamp}\nEND:VTODO\n"


def test_the_digest_lists_as_done_today_only_what_the_source_says_was(bring, life_log, runtime, clock):
    clock.advance(hours=3)
    bring(life_log((1, "undated task", None, "completed"), (2, "dated task", "2027-01-04", "completed")))
    stamps = {"unstamped": "", "damaged": "soon", "future": "20270301T000000Z", "old": "20261201T000000Z"}
    bring("".join(completed_todo(*each) for each in (stamps | {"lunch": "20270104T040000Z"}).items()))
    assert [line for line in composing.compose(runtime.scope()).lines if "✓" in line] == ["✓ #7 lunch"]


@pytest.mark.parametrize("form", ["json", "ics", "smart-reminder"])
def test_an_unknown_time_of_closing_stays_unknown_through_an_export(form, bring, runtime, stored, engine):
    bring([record(1, status="done")])
    text = exporting.export(runtime.scope(), form).text
    engine.delete(1)
    bring(text)
    assert [(each.status, each.closed_at) for each in stored()] == [("done", None)]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_reads_the_same_however_it_was_saved(name, bring, samples, runtime, stored):
    bring(samples / name)
    clean = contents(runtime, stored)
    for how, save in SAVED_AS.items():
        other = type(runtime)(home=f"home {how}", clock=runtime.now, owner=None if not runtime.db.shared else how)
        assert bring(save((samples / name).read_text("utf-8")), into=other, name=name).refused == []
        found = contents(other, lambda other=other: stored(other))
        other.close()
        assert [each._replace(owner="local") for each in found[0]] == clean[0], how
        assert found[1] == clean[1], how


def test_full_width_punctuation_between_json_values_is_read(bring, stored):
    bring(
        '[{"ID"："rem_1"，"Time_Raw"："明天"，"TIME_PARSED"：null，"action"："买菜，做饭：两人份"，"status"："DONE"}]'
    )
    assert [(each.text, each.status) for each in stored()] == [("买菜，做饭：两人份", "done")]


def test_comments_and_trailing_commas_are_read_but_not_inside_text(bring, stored):
    bring('// mine\n[{"id": "rem_1", "time_parsed": null, "action": "see http://a.test/ [1,]",}，\n]')
    assert [each.text for each in stored()] == ["see http://a.test/ [1,]"]


@pytest.mark.parametrize(
    "spelling",
    [
        *("2027/2/13", "2027.02.13", "2027年2月13日", "２０２７－０２－１３", "20270213", "13/02/2027", "2/13/2027"),
        *("13 Feb 2027", "Saturday, February 13th, 2027", "2027-02-13 00:00:00", "2027-02-12T16:00:00Z"),
    ],
)
def test_other_spellings_of_a_date_are_read(spelling, bring, engine):
    bring([record(1, time_parsed=spelling)])
    assert engine.get(1).local_time == "Sat 2027-02-13"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (record(2, time_parsed="01/02/2027"), "could be 2027-01-02 or 2027-02-01"),
        (record(2, time_parsed="2027-13-05"), "not a date"),
        (record(2, time_parsed="1/2/27"), "not a date"),
        (record(2, status="maybe"), "must be one of: pending, done"),
        (record(2, action="x" * 9000), "8000"),
        (record(2, action=["a"]), "action cannot be"),
        ({"id": "rem_2", "time_prased": "2027-02-01", "action": "a"}, "time_parsed is missing"),
        (7, "expected an object"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_are_taken(row, cause, bring, stored):
    report = bring([record(1), row, record(3)])
    assert [each.text for each in stored()] == ["errand 1", "errand 3"]
    assert ", #2" in said(report.refused) and cause in said(report.refused)


def test_secrets_are_masked_in_what_is_stored_and_said(bring, stored):
    secret = "password is hunter2abc"
    report = bring([record(1, action=f"wifi {secret}", time_raw=secret), record(2, status=secret)])
    assert len(stored()) == len(report.refused) == 1
    assert "hunter2abc" not in repr(stored()) + said(report.refused)


def test_the_limit_on_open_reminders_is_kept_and_finished_ones_still_fit(bring, runtime, engine):
    configuring.set_any(runtime.scope(), "max_reminders", 250)
    engine.add("mine")
    report = bring([*map(record, range(300)), record(300, status="done")])
    assert (report.reminders, len(report.refused), len(engine.list())) == (250, 51, 250)
    assert "limit of 250" in said(report.refused)


def test_others_can_write_between_batches(runtime, bring, engine, stored):
    rows = iter(range(450))
    bring([*map(record, range(450))], on_row=lambda: next(rows) == 300 and engine.add("from a hook"))
    assert len(stored()) == 451
    assert 1 < next(each.id for each in stored() if each.text == "from a hook") < 451


@pytest.mark.parametrize(
    ("content", "code", "cause"),
    [
        ("[" * 1_000_000, "limit_exceeded", "nested"),
        ("[" * 21 + "]" * 21, "limit_exceeded", "nested"),
        ("BEGIN:VCALENDAR\n" + "BEGIN:X\n" * 100, "limit_exceeded", "nested"),
        ('[{"id": "rem_1", "action": "cut sho', "invalid_file", "line 1"),
        ('{"a": 1, "a": 2}', "invalid_file", "twice"),
        ('{"name": "something else"}', "invalid_file", "is not a file of"),
        ("", "invalid_file", "is not a file of"),
        (b"SQLite format 3\0" + b"\xff" * 2000, "invalid_file", "damaged database"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(content, code, cause, bring):
    with pytest.raises(MindyouError, match=cause) as refusal:
        bring(content)
    assert refusal.value.code == code


@pytest.mark.parametrize("head", [b"[", b"SQLite format 3\0"])
def test_a_file_over_the_limit_is_refused(head, bring, tmp_path):
    path = tmp_path / "huge"
    path.write_bytes(head)
    os.truncate(path, 256 * 2**20 + 1)
    with pytest.raises(MindyouError, match="256 MB"):
        bring(path)


def test_one_bad_file_in_a_folder_does_not_stop_the_rest(bring, samples, tmp_path):
    shutil.copy(samples / "history.json", tmp_path)
    (tmp_path / "pending.json").write_text("")
    (tmp_path / "settings.json").write_text(json.dumps({"theme": "dark"}))
    report = bring(tmp_path)
    assert report.reminders == 1
    assert "pending.json is empty" in said(report.refused)
    assert "settings.json is in no format" in said(report.notes)

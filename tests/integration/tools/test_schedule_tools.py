import json

from mindyou import Engine
from mindyou.engine import heartbeat
from mindyou.engine.tools import toolbox
from mindyou.engine.tools.tool import Caller
from mindyou.model.event import Host
from tests.support.requirements import reference_data

WORDS = {"title": "Kiln", "prompt": "Check the kiln"}
NINE = {"time": "09:00:00", "time_zone": "Asia/Shanghai"}


def without_extras(view):
    return {key: value for key, value in view.items() if key not in ("warnings", "localTime", "url")}


def test_each_selector_gives_dshs_view(call):
    nine = {"time": "09:00:00.000", "timeZone": "Asia/Shanghai"}
    cases = [
        ({"after_seconds": 90.0}, "01-04T02:01:30.000", {"kind": "after", "afterSeconds": 90}),
        ({"at": "2027-01-04T12:00:00.5+08:00"}, "01-04T04:00:00.500", {"kind": "at"}),
        ({"at": {"date": "2027-01-05", **NINE}}, "01-05T01:00:00.000", {"kind": "at"}),
        ({"every_seconds": 60}, "01-04T02:01:00.000", {"kind": "every", "everySeconds": 60}),
        ({"daily": NINE}, "01-05T01:00:00.000", {"kind": "daily", **nine}),
        (
            {"weekly": {**NINE, "weekdays": [7, 3]}},
            "01-06T01:00:00.000",
            {"kind": "weekly", **nine, "weekdays": [3, 7]},
        ),
        (
            {"cron": {"expression": "0 9,17 * * 1,3", "time_zone": "US/Eastern"}},
            "01-04T14:00:00.000",
            {"kind": "cron", "expression": "0 9,17 * * 1,3", "timeZone": "America/New_York"},
        ),
        (
            {"rrule": "FREQ=DAILY;BYHOUR=9"},
            "01-05T01:00:00.000",
            {"kind": "rrule", "rrule": "FREQ=DAILY;BYHOUR=9", "timeZone": "Asia/Shanghai"},
        ),
        ({"when": "明天下午三点", "at": None}, "01-05T07:00:00.000", {"kind": "at"}),
    ]
    common = {**WORDS, "state": "scheduled", "deliveryMode": "host"}
    expected = [
        {"id": str(number), **common, **rule, "scheduledAt": f"2027-{at}Z"}
        for number, (_, at, rule) in enumerate(cases, 1)
    ]
    made = [call("schedule_create", title=" Kiln ", prompt="Check the kiln\n", **selector) for selector, _, _ in cases]
    assert [without_extras(view) for view in made] == expected
    assert [without_extras(view) for view in call("schedule_list")] == expected


def test_receipt_gives_local_time_warnings_and_the_running_pages_link(call, engine, runtime):
    view = call("schedule_create", **WORDS, when="in 30 minutes")
    assert view["localTime"] == "Mon 2027-01-04 10:30 Asia/Shanghai"
    assert "next prompt" in view["warnings"][0]
    assert "url" not in view
    assert engine.get(1).author == "agent"
    heartbeat.announce_page(runtime, "http://127.0.0.1:8123")
    assert call("schedule_create", **WORDS, after_seconds=5)["url"] == "http://127.0.0.1:8123/reminders/2"


def test_rule_that_dshs_fields_would_misreport_is_put_in_words(call):
    assert "working day" in call("schedule_create", **WORDS, when="每个工作日9点")["repeats"]


def test_creation_is_refused_with_dshs_codes_in_dshs_order(call, engine):
    new_york_gap = {"date": "2027-03-14", "time": "02:30:00", "time_zone": "America/New_York"}
    cases = [
        ("invalid_selector", WORDS),
        ("invalid_selector", {"title": "", "prompt": "", "after_seconds": 5, "every_seconds": 5}),
        ("invalid_selector", {**WORDS, "after_seconds": 5, "colour": "red"}),
        ("invalid_selector", {**WORDS, "after_seconds": 5, "_session": "B"}),
        ("invalid_prompt", {"title": "Kiln", "prompt": " ", "after_seconds": -1}),
        ("invalid_prompt", {"prompt": "Check", "after_seconds": -1}),
        ("invalid_prompt", {**WORDS, "title": "🔥" * 61, "after_seconds": 5}),
        ("invalid_prompt", {**WORDS, "prompt": ["Check"], "after_seconds": 5}),
        ("invalid_rule", {**WORDS, "after_seconds": "5"}),
        ("invalid_rule", {**WORDS, "after_seconds": 0}),
        ("invalid_rule", {**WORDS, "every_seconds": 60.5}),
        ("invalid_rule", {**WORDS, "at": "2027-01-05T09:00:00"}),
        ("invalid_rule", {**WORDS, "at": "2027-01-05T09:00:00.1234Z"}),
        ("invalid_rule", {**WORDS, "at": new_york_gap}),
        ("invalid_rule", {**WORDS, "daily": {**NINE, "time": "09:00"}}),
        ("invalid_rule", {**WORDS, "daily": {"time": "09:00:00"}}),
        ("invalid_rule", {**WORDS, "daily": {**NINE, "weekdays": [1]}}),
        ("invalid_rule", {**WORDS, "weekly": {**NINE, "weekdays": [1, 1]}}),
        ("invalid_rule", {**WORDS, "cron": "0 9 * * 1"}),
        ("invalid_rule", {**WORDS, "when": "whenever it suits"}),
        ("invalid_rule", {**WORDS, "when": 5}),
        ("invalid_time_zone", {**WORDS, "daily": {**NINE, "time_zone": "CST"}}),
        ("not_future", {**WORDS, "at": "2027-01-04T02:00:00Z"}),
        ("time_out_of_range", {**WORDS, "cron": {"expression": "0 0 30 2 *", "time_zone": "UTC"}}),
        ("frequency_too_high", {**WORDS, "every_seconds": 0}),
    ]
    for code, arguments in cases:
        refusal = call("schedule_create", **arguments)
        assert (refusal["code"], set(refusal)) == (code, {"code", "message"}), arguments
    assert engine.list(all=True) == []


def test_reference_vectors_hold_through_the_tool(call, clock):
    def selector(rule):
        zoned = {name: rule[name] for name in ("date", "time", "weekdays", "expression") if name in rule}
        if rule["kind"] in ("after", "every"):
            return {f"{rule['kind']}_seconds": rule["seconds"]}
        return {rule["kind"]: rule["instant"] if "instant" in rule else {**zoned, "time_zone": rule["zone"]}}

    cases = [json.loads(line) for line in reference_data("schedule_vectors.jsonl").read_text().splitlines()]
    for case in (case for case in cases if case["check"] in ("next", "refused")):
        clock.now = clock.now.fromisoformat(case["after"])
        view = call("schedule_create", **WORDS, **selector(case["rule"]))
        assert (view.get("scheduledAt"), view.get("code")) == (case.get("next"), case.get("error")), case


def test_it_is_overdue_from_its_instant_until_it_is_delivered(call, engine, clock):
    call("schedule_create", **WORDS, every_seconds=600)
    clock.set("10:10")
    for _fired in (False, True):
        (view,) = call("schedule_list")
        assert (view["state"], view["scheduledAt"]) == ("overdue", "2027-01-04T02:10:00.000Z")
        engine.conversation("B").on_prompt("hello")
    engine.conversation("A").on_prompt("hello")
    (view,) = call("schedule_list")
    assert (view["state"], view["scheduledAt"]) == ("scheduled", "2027-01-04T02:20:00.000Z")


def test_update_moves_the_time_only_when_the_rule_changes(call, clock):
    made = call("schedule_create", **WORDS, every_seconds=600)
    clock.set("10:05")
    assert call("schedule_update", id="1", prompt="Open it")["scheduledAt"] == made["scheduledAt"]
    assert call("schedule_update", id="1", every_seconds=600)["scheduledAt"] == made["scheduledAt"]
    assert call("schedule_update", id="1", every_seconds=60)["scheduledAt"] == "2027-01-04T02:06:00.000Z"
    switched = call("schedule_update", id=1, daily=NINE)
    assert [switched[key] for key in ("id", "kind", "title", "prompt")] == ["1", "daily", "Kiln", "Open it"]


def test_overdue_instant_given_again_is_no_change(call, clock):
    call("schedule_create", **WORDS, at="2027-01-04T02:05:00Z")
    clock.set("10:06")
    assert call("schedule_update", id="1", at="2027-01-04T10:05:00+08:00")["state"] == "overdue"


def test_update_is_refused_in_dshs_order(call):
    cases = [
        ("invalid_selector", {"id": "", "daily": NINE, "every_seconds": 60}),
        ("invalid_selector", {"id": "9", "after_seconds": 5}),
        ("invalid_rule", {"id": " 9"}),
        ("invalid_selector", {"id": "9"}),
        ("invalid_prompt", {"id": "9", "title": "", "every_seconds": 1}),
        ("frequency_too_high", {"id": "9", "every_seconds": 1}),
    ]
    assert [call("schedule_update", **arguments)["code"] for _, arguments in cases] == [code for code, _ in cases]


def test_misses_echo_the_id_and_a_finished_one_can_still_be_deleted(call, engine, clock):
    for odd in ("9", "schedule-9", "9" * 150, "9" * 5000, "٣", "a\0b"):
        assert call("schedule_delete", id=odd)["code"] == "schedule_not_found"
    assert call("schedule_update", id="x", title="T") == {"id": "x", "updated": False, "code": "schedule_not_found"}
    call("schedule_create", **WORDS, after_seconds=5)
    clock.set("10:01")
    engine.conversation("A").on_prompt("hello")
    assert call("schedule_list") == []
    assert call("schedule_update", id="1", title="T") == {"id": "1", "updated": False, "code": "schedule_ended"}
    assert call("schedule_delete", id="1") == {"id": "1", "deleted": True}
    assert call("schedule_delete", id="1") == {"id": "1", "deleted": False, "code": "schedule_not_found"}


def test_other_conversations_and_owners_neither_see_nor_get_it(call, caller, engine, clock, database_url):
    engine.conversation("A").on_prompt("hello")
    call("schedule_create", **WORDS, after_seconds=5)
    clock.advance(seconds=10)
    other = caller("B")
    assert other("schedule_list") == []
    assert other("schedule_update", id="1", title="Mine")["code"] == "schedule_not_found"
    assert other("schedule_delete", id="1")["code"] == "schedule_not_found"
    assert "iln" not in engine.conversation("B").on_prompt("hello").text
    with Engine(database_url=database_url, owner="guest", clock=clock) as guest:
        assert guest.conversation("A").call_tool("schedule_list") == "[]"
        assert json.loads(guest.conversation("A").call_tool("reminder_list"))["items"] == []
    assert "Check the kiln" in engine.conversation("A").on_prompt("hello").text


def test_what_was_captured_is_listed_and_taken_over_rather_than_doubled(call, engine):
    engine.conversation("A").on_prompt("remind me in 30 minutes to check the kiln")
    assert [view["prompt"] for view in call("schedule_list")] == ["check the kiln"]
    assert call("schedule_create", **WORDS, after_seconds=1800)["id"] == "1"
    assert [(reminder.id, reminder.bound) for reminder in engine.list()] == [(1, True)]


def test_sub_agent_is_refused_by_every_tool(runtime):
    caller = Caller("A", Host("any", frozenset()), sub_agent="explorer")
    codes = {json.loads(toolbox.call(runtime.scope(), caller, tool.name, {}))["code"] for tool in toolbox.TOOLS}
    assert codes == {"subagent_session"}


def test_store_fault_is_an_internal_error_whose_cause_goes_to_the_log(call, runtime, throw_away_home):
    runtime.db.run("ALTER TABLE reminders RENAME TO mislaid")
    refusal = call("schedule_list")
    runtime.db.run("ALTER TABLE mislaid RENAME TO reminders")
    assert refusal["code"] == "internal_error"
    assert "reminders" not in refusal["message"]
    assert "schedule_list" in (throw_away_home / ".mindyou/faults.log").read_text()

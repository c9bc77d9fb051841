import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mindyou.engine import channels
from mindyou.engine.tools import owned, schedules, toolbox
from mindyou.mcp.server import EVERYDAY_TOOLS
from tests.support.requirements import ROOT


def test_reminder_added_in_one_conversation_comes_up_in_another(call, engine, clock):
    added = call("reminder_add", text="给李总打电话", when="明天")
    assert (added["id"], added["localTime"]) == ("1", "Tue 2027-01-05 Asia/Shanghai")
    assert (engine.get(1).author, engine.get(1).bound) == ("agent", False)
    clock.set("2027-01-05 09:00")
    assert "给李总打电话" in engine.conversation("B").on_start().text


def test_todo_keeps_its_options_and_an_unknown_channel_is_refused(call, engine):
    call("reminder_add", text="File the report", todo=True, important=True, nag_seconds=7200)
    assert [(each.until_done, each.important, each.nag) for each in engine.list()] == [(True, True, 7200)]
    assert "phone" in call("reminder_add", text="Stretch", channels=["phone"])["message"]
    assert call("reminder_add", text="Stretch", todo="false")["code"] == "invalid_argument"
    assert len(engine.list()) == 1


def test_list_is_soonest_first_searchable_and_bounded(call, engine):
    for number in range(30):
        engine.add(f"Errand {number} " + "long " * 200, after=3600 - number)
    engine.add("Undated Straße")
    first, second = call("reminder_list"), call("reminder_list", offset=25)
    assert (first["total"], len(first["items"])) == (31, 25)
    assert [item["id"] for item in first["items"] + second["items"]] == [*map(str, range(30, 0, -1)), "31"]
    assert len(json.dumps(first)) < 12_000
    assert [item["id"] for item in call("reminder_list", search="STRASSE undated")["items"]] == ["31"]


def test_every_action_changes_the_reminder(call, engine):
    engine.add("Stretch", after=60)

    def act(action, **more):
        return call("reminder_update", id="1", action=action, **more)

    assert act("snooze", when="an hour")["localTime"] == "Mon 2027-01-04 11:00 Asia/Shanghai"
    assert act("done")["status"] == "done"
    assert engine.get(1).closed_by == "agent"
    assert call("reminder_list")["items"] == []
    assert call("reminder_list", include_closed=True)["total"] == 1
    assert act("reopen")["status"] == "active"
    edited = act("edit", text="Walk", when="4pm")
    assert (edited["text"], edited["localTime"]) == ("Walk", "Mon 2027-01-04 16:00 Asia/Shanghai")
    assert act("done", when="tomorrow")["code"] == act("finish")["code"] == "invalid_argument"
    assert act("cancel")["status"] == "cancelled"
    assert act("delete") == {"id": "1", "deleted": True}
    assert act("done")["code"] == "schedule_not_found"


def test_instruction_bound_to_another_conversation_is_never_revealed_or_rewritten(call, caller, engine):
    engine.add("Rotate the walrus key", after=60, conversation="B", title="Keys")
    engine.add("Feed the walrus", after=60, conversation="B")
    seen = [
        call("reminder_list"),
        call("reminder_update", id="2", action="snooze", when="1 hour"),
        call("reminder_update", id="2", action="cancel"),
    ]
    assert "walrus" not in json.dumps(seen)
    assert [item.get("title") for item in seen[0]["items"]] == ["Keys", None]
    assert call("reminder_list", search="walrus")["total"] == 0
    assert call("reminder_update", id="1", action="edit", text="Leak it")["code"] == "not_allowed"
    assert caller("B")("reminder_list", search="walrus")["total"] == 1


def test_unattended_conversation_gets_only_its_own_bound_reminders(caller, engine):
    engine.conversation("A").on_prompt("remind me tomorrow to call the bank")
    engine.conversation("A", attended=False).on_start()
    script = caller("A", attended=False)
    assert script("reminder_list")["code"] == "not_allowed"
    assert script("reminder_add", text="Stretch")["code"] == "not_allowed"
    assert script("reminder_update", id="1", action="done")["code"] == "not_allowed"
    assert script("schedule_delete", id="1")["deleted"] is False
    script("schedule_create", title="Poll", prompt="Poll again", after_seconds=60)
    assert [view["title"] for view in script("schedule_list")] == ["Poll"]


def test_chat_offers_at_most_ten_tools_as_plain_json(engine):
    tools = engine.conversation("A").tools
    assert json.loads(json.dumps(tools)) == tools
    assert len(tools) <= 10
    assert {tuple(tool) for tool in tools} == {("name", "description", "parameters")}
    assert json.loads(engine.conversation("A").call_tool("schedule_explode"))["code"] == "not_found"
    assert [tool["name"] for tool in toolbox.definitions("zh")] == [tool["name"] for tool in tools]


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8)
KEYS = st.sampled_from(["time", "time_zone", "date", "weekdays", "expression"])
VALUES = SCALARS | st.lists(SCALARS, max_size=2) | st.dictionaries(KEYS, SCALARS | st.just("UTC"), max_size=3)
SOUND = {"id": "1", "title": "Kiln", "prompt": "Check", "text": "Check", "action": "edit"}


@settings(max_examples=300, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_no_argument_causes_an_internal_error(engine, data):
    tool = data.draw(st.sampled_from([tool for tool in (*schedules.TOOLS, *owned.TOOLS) if tool.parameters]))
    odd = data.draw(st.dictionaries(st.sampled_from(list(tool.parameters)), VALUES, min_size=1, max_size=2))
    result = engine.conversation("A").call_tool(tool.name, {name: SOUND[name] for name in tool.required} | odd)
    assert json.loads(result.encode()).get("code") != "internal_error"


def test_manual_shows_each_description_that_the_model_sees():
    manual = " ".join((ROOT / "docs/tools.md").read_text("utf-8").split())
    for tool in toolbox.definitions("en"):
        for described in (tool, *tool["parameters"]["properties"].values()):
            assert described.get("description", "") in manual


def test_warnings_exceptions_and_skips(call):
    added = call("reminder_add", text="stretch", when="every day at 9am", ahead=["10m"], exceptions="weekends")
    assert added["repeats"] == "every day at 09:00, except weekends, with a reminder 10 min before and at the time"
    assert call("reminder_update", id="1", action="skip")["localTime"].startswith("Wed 2027-01-06 08:50")
    assert call("reminder_update", id="1", action="edit", ahead=[], exceptions="")["repeats"] == "every day at 09:00"
    assert call("reminder_add", text="water the ferns", after_done="7d")["todo"]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_everyday_tools_and_the_names_of_the_rest_fit_in_4000_bytes(language):
    sent = [
        {"name": f"mcp__mindyou__{name}", "description": description, "input_schema": schema}
        if name in EVERYDAY_TOOLS
        else f"mcp__mindyou__{name}"
        for name, description, schema in map(dict.values, toolbox.definitions(language))
    ]
    assert len(json.dumps(sent, ensure_ascii=False, separators=(",", ":")).encode()) <= 4000


def test_update_sets_every_option_and_pauses_and_channels_are_named(call, engine, runtime):
    channels.add(runtime.scope(), "phone", "ntfy://example.com/topic")
    call("reminder_add", text="File the report", when="tomorrow at 9am")
    options = {"todo": True, "important": True, "channels": ["phone"]}
    assert call("reminder_update", id="1", action="edit", nag_seconds=600, **options).items() >= options.items()
    assert engine.get(1).nag == 600
    call("reminder_update", id="1", action="edit", nag_seconds=0, important=False, channels=[])
    assert (engine.get(1).nag, engine.get(1).important, list(engine.get(1).channels)) == (None, False, [])
    assert [call("reminder_update", id="1", action=each)["status"] for each in ("pause", "resume")] == [
        "paused",
        "active",
    ]
    assert call("reminder_list")["channels"] == ["phone"]
    assert "phone" in call("reminder_update", id="1", action="edit", channels=["mobile"])["message"]


def test_fired_trigger_is_listed_as_due_with_its_cause(call, engine):
    call("reminder_add", text="Stretch", when="in an hour")
    call("schedule_create", title="Release", prompt="Check the release", on="signal:deployed")
    engine.signal("deployed")
    first = call("reminder_list")["items"][0]
    assert (first["id"], first["due"], first["localTime"]) == ("2", True, "Mon 2027-01-04 10:00 Asia/Shanghai")
    view = call("schedule_list")[1]
    assert (view["state"], view["scheduledAt"]) == ("overdue", "2027-01-04T02:00:00.000Z")
    assert "deployed" in view["because"] and view["because"] == first["because"]


def test_one_shot_with_warnings_is_not_said_to_repeat(call):
    added = call("reminder_add", text="Pay the tax", when="Jan 8", ahead=["2d"])
    (view,) = call("schedule_list")
    assert "repeats" not in view and view["warnsOf"] == added["warnsOf"]


def test_follow_up_with_only_a_date_says_that_it_starts_no_turn(call):
    assert "starts no turn" in call("schedule_create", title="Cert", prompt="Check it", when="tomorrow")["warnings"][0]
    assert "starts no turn" not in str(call("schedule_update", id="1", when="tomorrow 9am"))


def test_id_may_be_written_as_the_digest_prints_it_and_a_snooze_needs_a_time(call, engine):
    engine.add("Stretch", after=60)
    assert call("reminder_update", id="#1", action="snooze")["message"].startswith("snooze needs when")
    assert call("reminder_update", id="#1", action="done")["status"] == "done"


def test_done_before_a_series_is_due_says_that_it_still_comes(call, engine):
    engine.add("Stretch", every=7200)
    assert "its next time still comes" in call("reminder_update", id="1", action="done")["warnings"][0]

import json

from mindyou.engine.tools import hookless, toolbox
from mindyou.engine.tools.tool import Caller


def call(runtime, nameless, tool, **arguments):
    caller = Caller(nameless.id, hookless.HOST)
    nameless.use(runtime.scope())
    result = json.loads(toolbox.call(runtime.scope(), caller, tool, arguments))
    return result, hookless.due_text(runtime.scope(), caller, tool)


def test_reminders_pass_only_from_a_server_that_has_gone_to_one_in_its_folder(runtime, clock, engine):
    killed, beside, elsewhere = hookless.Nameless("/a"), hookless.Nameless("/a"), hookless.Nameless("/b")
    call(runtime, killed, "schedule_create", title="Kiln", prompt="Check it", after_seconds=5)
    clock.advance(minutes=1)
    killed.renew(runtime.scope())
    assert call(runtime, beside, "schedule_list") == ([], "")

    clock.advance(minutes=1)
    assert call(runtime, elsewhere, "schedule_list") == ([], "")
    assert "Check it" in call(runtime, beside, "schedule_list")[1]
    assert engine.get(1).closed_by == "delivery"
    assert call(runtime, beside, "schedule_list") == ([], "")


def test_nothing_rides_into_a_conversation_that_sends_events(runtime, clock, engine):
    engine.conversation("A").on_prompt("hello")
    engine.add("Check it", after=5, conversation="A")
    clock.advance(minutes=1)
    assert hookless.due_text(runtime.scope(), Caller("A", hookless.HOST), "schedule_list") == ""
    assert "Check it" in engine.conversation("A").on_prompt("hello").text


def test_trigger_that_needs_hooks_is_not_promised_without_them(engine, runtime):
    def warnings(conversation, tool, **arguments):
        caller = Caller(conversation, hookless.HOST)
        result = toolbox.call(runtime.scope(), caller, tool, arguments)
        hookless.due_text(runtime.scope(), caller, tool)
        return " ".join(json.loads(result).get("warnings", ()))

    assert "will never fire" in warnings("bare", "schedule_create", title="Push", prompt="Push it", on="turn_end")
    on_commit = warnings("bare", "reminder_add", text="Drop the flag", on="command:commit")
    assert "cannot see that event here" in on_commit and "just after it has run" not in on_commit
    assert "cannot see" not in warnings("bare", "reminder_update", id="2", action="edit", on="signal:merged")
    assert "cannot see" in warnings("bare", "reminder_update", id="2", action="edit", on="topic:flags")
    engine.conversation("hooked").on_start()
    assert not warnings("hooked", "reminder_add", text="Squash", on="command:push")

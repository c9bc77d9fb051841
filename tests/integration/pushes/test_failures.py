import pytest

from mindyou.engine import channels, doctor
from tests.support.commands import mindyou
from tests.support.vendors import Code, Drop, Normal, Status, Webhook, WeCom

THREE_PARTS = "\n".join(f"{number:02}" + "字" * 38 for number in range(45))


def troubles(runtime):
    found = [each for each in doctor.findings(runtime.scope()) if each.topic == "pushes"]
    return [(each.level, each.message.say("en")) for each in found]


def test_a_refusal_in_the_body_fails_the_push_and_is_mentioned_once(engine, runtime, post):
    wecom = post.channel("work", WeCom())
    wecom.script(Code(40058))
    rent = engine.add("Rent", after=60, channels=["work"])
    post.work(seconds=60)
    post.work(hours=1)
    [push] = post.pushes(rent.id)
    assert (push.state, len(wecom.requests), engine.get(rent.id).status) == ("failed", 1, "active")
    chat = engine.conversation("c1")
    assert "40058" in push.cause and "40058" in chat.on_prompt("hello").text
    chat.on_output("Your rent push failed.")
    assert "40058" not in chat.on_prompt("thanks").text
    [(level, message)] = troubles(runtime)
    assert level == "problem" and "40058" in message


def test_a_failure_is_only_a_warning_once_the_channel_works_again(engine, runtime, post, clock):
    post.channel("work", WeCom()).script(Code(40058))
    engine.add("Rent", after=60, channels=["work"])
    post.work(seconds=60)
    clock.advance(minutes=1)
    channels.test(runtime.scope(), "work")
    assert [level for level, _ in troubles(runtime)] == ["warning"]


def test_a_retry_resumes_at_the_part_that_failed(engine, post):
    wecom = post.channel("work", WeCom())
    wecom.script(Normal(), Status(503))
    long = engine.add(THREE_PARTS, after=60, channels=["work"])
    post.work(seconds=60)
    assert (len(wecom.texts), post.states(long.id)) == (1, [("work", "waiting")])
    post.work(minutes=10)
    assert [text.split("\n")[0] for text in wecom.texts] == ["提醒 (1/3)", "提醒 (2/3)", "提醒 (3/3)"]
    assert "\n".join(line for text in wecom.texts for line in text.split("\n") if "字" in line) == THREE_PARTS


def test_an_edit_between_parts_starts_the_push_again(engine, post, clock):
    wecom = post.channel("work", WeCom())
    wecom.script(Normal(), Status(503))
    long = engine.add(THREE_PARTS, after=60, channels=["work"])
    post.work(seconds=60)
    clock.advance(seconds=1)
    engine.edit(long.id, title="清单")
    post.work(seconds=4)
    assert [text.split("\n")[0] for text in wecom.texts] == ["提醒 (1/3)", "清单 (1/3)", "清单 (2/3)", "清单 (3/3)"]


def test_no_answer_is_unknown_goes_to_the_fallback_and_is_mentioned(engine, post):
    spare = post.channel("spare", Webhook())
    wecom = post.channel("work", WeCom(), fallback="spare")
    wecom.script(Drop())
    rent = engine.add("Rent", after=60, channels=["work"])
    post.work(seconds=60)
    post.work(hours=1)
    assert post.states(rent.id) == [("work", "unknown"), ("spare", "sent")]
    assert (len(wecom.requests), len(spare.texts)) == (1, 1)
    assert "may or may not have arrived" in engine.conversation("c1").on_prompt("hello").text


def test_a_permanent_refusal_goes_to_the_fallback_once(engine, post):
    spare = post.channel("spare", Webhook())
    wecom = post.channel("work", WeCom(), fallback="spare")
    wecom.always(Code(93000))
    alone, both = (engine.add("Rent", after=60, channels=names) for names in (["work"], ["work", "spare"]))
    post.work(seconds=60)
    post.work(hours=1)
    assert post.states(alone.id) == post.states(both.id) == [("work", "failed"), ("spare", "sent")]
    assert (len(wecom.requests), len(spare.texts)) == (2, 2)


def test_a_circle_of_fallbacks_ends(engine, runtime, post):
    first = post.channel("first", Webhook())
    second = post.channel("second", Webhook(), fallback="first")
    channels.add(runtime.scope(), "first", first.url, fallback="second", replace=True)
    first.always(Status(404)), second.always(Status(404))
    rent = engine.add("Rent", after=60, channels=["first"])
    post.work(seconds=60)
    assert post.states(rent.id) == [("first", "failed"), ("second", "failed")]


def test_retries_back_off_and_end(engine, post, clock):
    hook = post.channel("hook", Webhook())
    hook.always(Status(503))
    rent = engine.add("Rent", after=60, channels=["hook"])
    post.work(seconds=60)
    waits = []
    while send_at := post.pushes(rent.id)[0].send_at:
        waits.append((send_at - clock.now).total_seconds())
        post.work(seconds=waits[-1] - 1)
        assert len(hook.requests) == len(waits)
        post.work(seconds=1)
    assert waits == [5, 15, 60, 300, 900, 1800, 3600, 7200, 14_400]
    assert post.states(rent.id) == [("hook", "failed")]


def test_a_channel_that_stays_down_gives_way_to_its_fallback_within_two_minutes(engine, post):
    spare = post.channel("spare", Webhook())
    post.channel("hook", Webhook(), fallback="spare").always(Status(503))
    engine.add("Rent", after=60, channels=["hook"])
    for seconds in (60, 5, 15):
        post.work(seconds=seconds)
    assert spare.texts == []
    post.work(seconds=60)
    assert len(spare.texts) == 1


def test_a_stated_wait_holds_the_whole_channel(engine, post):
    wecom = post.channel("work", WeCom())
    wecom.script(Status(429, retry_after=120))
    engine.add("Rent", after=60, channels=["work"])
    engine.add("Bins", after=90, channels=["work"])
    for seconds in (60, 30, 89):
        post.work(seconds=seconds)
    assert len(wecom.requests) == 1
    post.work(seconds=1)
    assert [text[:4] for text in wecom.texts] == ["Rent", "Bins"]


def test_a_long_stated_wait_sends_everything_to_the_fallback(engine, post):
    spare = post.channel("spare", Webhook())
    wecom = post.channel("work", WeCom(), fallback="spare")
    wecom.script(Status(429, retry_after=86_400))
    engine.add("Rent", after=60, channels=["work"])
    engine.add("Bins", after=3600, channels=["work"])
    post.work(seconds=60)
    post.work(hours=1)
    assert (len(wecom.requests), len(spare.texts)) == (1, 2)


def test_quiet_hours_hold_a_retry_but_not_a_first_attempt(engine, runtime, post):
    post.configure(quiet_hours="22:00-08:00")
    hook = post.channel("hook", Webhook())
    hook.script(Status(503))
    engine.add("Lock up", at="2027-01-04T23:00:00+08:00", channels=["hook"])
    post.work("23:00")
    post.work("2027-01-05 07:59")
    assert (len(hook.requests), hook.texts) == (1, [])
    assert "503" in troubles(runtime)[0][1]
    post.work("2027-01-05 08:00")
    assert len(hook.texts) == 1


def test_a_push_to_a_removed_channel_fails_and_says_why(engine, runtime, post):
    post.channel("hook", Webhook())
    rent = engine.add("Rent", after=60, channels=["hook"])
    [warning] = channels.remove(runtime.scope(), "hook").warnings
    assert warning.endswith(f": {rent.id}.")
    post.work(seconds=60)
    [push] = post.pushes(rent.id)
    assert push.state == "failed" and "has been removed" in push.cause


def test_a_new_address_gets_the_waiting_pushes_at_once(engine, runtime, post):
    post.channel("hook", Webhook()).always(Status(429, retry_after=3600))
    engine.add("Rent", after=60, channels=["hook"])
    post.work(seconds=60)
    mended = post.channel("hook", Webhook(), replace=True)
    post.work()
    assert len(mended.texts) == 1


def test_a_damaged_row_does_not_block_its_channel(engine, runtime, post):
    hook = post.channel("hook", Webhook())
    for text in ("Damaged push", "Damaged reminder", "Sound"):
        engine.run(engine.add(text, after=3600, channels=["hook"]).id)
    runtime.db.run("UPDATE deliveries SET created_at = ? WHERE reminder_id = 1", (2**62,))
    runtime.db.run("UPDATE reminders SET schedule = '{' WHERE id = 2")
    post.work()
    assert sorted(text.split("\n")[0] for text in hook.texts) == ["Damaged reminder", "Sound"]
    assert runtime.db.rows("SELECT 1 FROM deliveries WHERE send_at IS NOT NULL") == []


def test_a_push_that_is_replaced_while_being_retried_keeps_its_attempts_and_error(engine, runtime, post):
    post.channel("hook", Webhook()).script(*[Status(500)] * 20)
    ping = engine.add("Ping", every=60, channels=["hook"])
    for moment in ("10:01:00", "10:01:10", "10:02:00", "10:02:10", "10:03:00"):
        post.work(moment)
    replaced = [each for each in engine.deliveries(ping.id) if each.destination == "channel:hook"][1:]
    assert [(each.state, each.attempts, "500" in each.cause) for each in replaced] == [("failed", 2, True)] * 2
    shown = mindyou("show", ping.id, env={"COLUMNS": "300"}).stdout
    assert "failed attempts: 2" in shown and "500" in shown
    assert "500" in troubles(runtime)[0][1]
    chat = engine.conversation("c1")
    assert chat.on_prompt("hello").text.count('"channel": "hook"') == 1
    chat.on_output("A push failed.")
    assert '"channel": "hook"' not in chat.on_prompt("thanks").text


def test_a_tried_push_of_a_reminder_that_is_done_keeps_its_error_and_is_not_mentioned(engine, post):
    post.channel("hook", Webhook()).script(Status(500))
    rent = engine.add("Rent", after=60, channels=["hook"])
    post.work(seconds=60)
    engine.done(rent.id)
    [push] = post.pushes(rent.id)
    assert (push.state, push.attempts, "500" in push.cause) == ("failed", 1, True)
    assert '"channel"' not in engine.conversation("c1").on_prompt("hello").text


def test_a_push_that_gets_through_at_last_keeps_its_failed_attempts(engine, post):
    post.channel("hook", Webhook()).script(Status(500))
    rent = engine.add("Rent", after=60, channels=["hook"])
    post.work(seconds=60)
    post.work(seconds=10)
    assert [(push.state, push.attempts, push.cause) for push in post.pushes(rent.id)] == [("sent", 1, None)]


@pytest.mark.parametrize("timing", [{"every": 60}, {"after": 60, "nag": 60}])
def test_a_push_that_would_be_replaced_before_its_next_attempt_goes_to_the_fallback(engine, post, timing):
    spare = post.channel("spare", Webhook())
    post.channel("main", Webhook(), fallback="spare").always(Status(500))
    engine.add("stand up", channels=["main"], **timing)
    for _ in range(2):
        for seconds in (40 if spare.texts else 60, 5, 15):
            post.work(seconds=seconds)
    assert post.states(1) == [("main", "failed"), ("spare", "sent")] * 2


def test_doctor_warns_when_a_default_channel_has_no_worker_to_send_to_it(engine, runtime, post):
    def level():
        return next(each.level for each in doctor.findings(runtime.scope()) if each.topic == "worker")

    engine.add("Rent", after=60)
    assert level() == "ok"
    post.channel("phone", WeCom(), default=True)
    assert level() == "warning"

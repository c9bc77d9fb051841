from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from mindyou.engine import channels
from mindyou.engine.digest import scheduling
from mindyou.engine.runtime import Runtime
from mindyou.engine.worker.loop import Worker
from tests.support.vendors import Status, Webhook, WeCom


def test_workers_share_a_services_rate(engine, post, clock, database_url):
    wecom = post.channel("work", WeCom())
    for number in range(30):
        engine.add(f"Errand {number}", after=60, channels=["work"])

    def work(_):
        with closing(Runtime(database_url=database_url, clock=clock)) as runtime:
            Worker(runtime).once()

    clock.advance(seconds=60)
    with ThreadPoolExecutor() as pool:
        list(pool.map(work, range(3)))
    assert len(wecom.requests) == 20
    post.work(seconds=50)
    assert len(wecom.requests) == 20
    post.work(seconds=11)
    assert len(wecom.texts) == len(set(wecom.texts)) == 30


def test_a_chat_gets_its_pushes_in_order(engine, post):
    wecom = post.channel("work", WeCom())
    for number in range(9):
        engine.add(f"{number}", after=60 + number, channels=["work"])
    post.work(seconds=70)
    assert "".join(text[0] for text in wecom.texts) == "012345678"


def test_digests_leave_two_of_the_quota_for_timed_reminders(engine, runtime, post, clock):
    clock.set("07:00")
    hook = post.channel("hook", Webhook(), default=True, daily_quota=5)
    engine.add("Paint the hall", until_done=True)
    for minute in (1, 2, 3):
        engine.add(f"Pill {minute}", at=f"2027-01-04T21:0{minute}:00+08:00")
    assert "room for 3 digests" in scheduling.enable(runtime.scope()).warnings[-1]
    for time in ("08:00", "10:00", "12:00", "14:00", "16:00", "21:01", "21:02", "21:03", "23:59"):
        post.work(time)
    assert [text[:6] for text in hook.texts] == ["Mornin", "Progre", "Progre", "Pill 1", "Pill 2"]
    assert {state for _, state in post.states(0)} == {"sent", "missed"}
    assert channels.listing(runtime.scope())[0].sent_today == 5
    post.work("2027-01-05 00:00")
    assert hook.texts[-1].startswith("Pill 3") and "late" in hook.texts[-1]


def test_a_spent_quota_sends_to_the_fallback(engine, post):
    spare = post.channel("spare", Webhook())
    hook = post.channel("hook", Webhook(), daily_quota=1, fallback="spare")
    for _ in range(3):
        engine.add("Pill", after=60, channels=["hook"])
    post.work(seconds=60)
    assert (len(hook.texts), len(spare.texts)) == (1, 2)


def test_an_attempt_that_did_not_arrive_costs_no_quota(engine, post):
    hook = post.channel("hook", Webhook(), daily_quota=1)
    hook.script(Status(503))
    engine.add("Pill", after=60, channels=["hook"])
    post.work(seconds=60)
    post.work(seconds=5)
    assert len(hook.texts) == 1


def test_sends_from_before_the_clock_was_set_back_hold_nothing_up(engine, post, clock):
    wecom = post.channel("work", WeCom())
    for _ in range(21):
        engine.add("Errand", after=86_400, channels=["work"])
    post.work(days=1)
    clock.set("10:00")
    engine.add("Rent", after=60, channels=["work"])
    post.work(seconds=60)
    assert wecom.texts[-1].startswith("Rent")

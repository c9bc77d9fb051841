"""The lifecycle's invariants, under any mix of actions, time, events and lost acknowledgements."""

import itertools
from contextlib import suppress
from datetime import timedelta

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from mindyou import Engine, MindyouError
from mindyou.engine import channels
from mindyou.engine.conversations import events, injection, waking
from mindyou.engine.reminders import firing, lookup, saving
from mindyou.engine.runtime import Runtime
from mindyou.model import lifecycle
from mindyou.model.event import Event, Host
from mindyou.schedule import build
from mindyou.store import reminders
from tests.support.chats import ids
from tests.support.clock import Clock
from tests.support.recording import ERRANDS, MINUTES, OPTIONS, PROMPTS, SNOOZES, TIMINGS

HOST = Host("test", frozenset({"start", "prompt", "output"}), wakes=True)
TRIGGERS = ("signal:built", "topic:footer", "turn_end")
COMBINED = (
    {"when": "in 3 days", "ahead": ["2d", "1d@09:00"]},
    {"daily": "12:00", "ahead": ["30m", "26h"]},
    {"every": 7200, "exceptions": "11pm to 8am"},
    {"when": "in 1 hour and in 2 days"},
    {"after_done": "1d"},
    {"after": 600, "after_done": "3h"},
)
EDITS = (
    *filter(None, TIMINGS),
    *COMBINED,
    *({name: value} for name in ("ahead", "after_done") for value in (0, "1d")),
    *({"exceptions": words} for words in ("", "tuesdays")),
    *({name: value} for name in ("until_done", "important") for value in (True, False)),
    *({name: value} for name in ("nag", "expires_after") for value in (0, 600)),
    {"conversation": "a"},
    {"conversation": "b"},
    {"text": "feed the cat"},
    *({"on": on} for on in (*TRIGGERS, "none")),
)
conversations = st.sampled_from("ab")
numbers = st.integers(0, 3)
fates = st.sampled_from(["acknowledged", "acknowledged", "lost", "late"])
new_reminders = {
    "text": st.sampled_from(ERRANDS),
    "timing": st.sampled_from(
        (*TIMINGS, *COMBINED, *({"on": on} for on in TRIGGERS), {"on": "signal:built", "after": 600})
    ),
    "options": st.sampled_from((*OPTIONS, {"channels": ["phone"]})),
    "home": st.sampled_from([None, None, "a", "b"]),
}
_owners = itertools.count()


def assert_sound(state, scope):
    """Check one reminder's invariants, and return its state as it would be loaded again."""
    reminder, deliveries = state.reminder, tuple(each for each in state.deliveries if each.is_outstanding)
    on_its_way = [delivery for delivery in deliveries if delivery.channel is None]
    is_delivered_todo = reminder.bound and reminder.until_done and reminder.due_since
    if reminder.status == "active":
        assert reminder.next_at or reminder.armed or reminder.raise_at or on_its_way or is_delivered_todo, (
            "it can never come up"
        )
    due_times = [reminder.due_since, *(delivery.occurrence_at for delivery in deliveries)]
    assert all(at <= scope.now for at in due_times if at), "it is due in the future"
    assert len({delivery.destination for delivery in deliveries}) == len(deliveries), "it comes twice"
    assert len(on_its_way) <= reminder.is_open, "it is closed or has moved, and is still on its way"
    return state._replace(deliveries=deliveries)


def next_actions(scope):
    soon = scope.now + timedelta(minutes=5)
    return (
        lambda state: lifecycle.done(state, scope, "user"),
        lambda state: lifecycle.cancelled(state, scope, "user"),
        lambda state: lifecycle.snoozed(state, scope, soon, build.at(soon, scope.settings.time_zone), None),
        lambda state: lifecycle.resumed(lifecycle.paused(state), scope),
        lambda state: lifecycle.run(state, scope, escalates=True),
        lambda state: lifecycle.bound_to(state, scope, "b"),
    )


class Life(RuleBasedStateMachine):
    def __init__(self, database_url):
        super().__init__()
        self.clock = Clock()
        where = (None, database_url, f"owner-{next(_owners)}", self.clock)
        self.engine, self.runtime = Engine(*where), Runtime(*where)
        channels.add(self.scope, "phone", "http://127.0.0.1:9/never-contacted")
        self.handed, self.late_tokens = set(), []

    def teardown(self):
        self.engine.close()
        self.runtime.close()

    @property
    def scope(self):
        return self.runtime.scope()

    def states(self):
        return saving.load(self.scope, reminders.of_owner(self.scope.db, self.scope.owner, closed_too=True))

    def pick(self, number):
        found = self.engine.list(all=True)
        return found[number % len(found)].id if found else 1

    def take(self, answer, fate):
        if fate != "lost":
            self.handed.update(ids(answer.injection))
        if fate == "late":
            self.late_tokens.append(answer.token)
        elif fate == "acknowledged":
            injection.acknowledge(self.scope, answer.token)

    @initialize(news=st.lists(st.fixed_dictionaries(new_reminders), min_size=3, max_size=3))
    def first(self, news):
        for new in news:
            self.add(**new)

    @rule(**new_reminders)
    def add(self, text, timing, options, home):
        with suppress(MindyouError):
            self.engine.add(text, **timing, **options, conversation=home if timing else None)

    @rule(number=numbers, action=st.sampled_from(["done", "cancel", "reopen", "pause", "resume", "run", "skip"]))
    def act(self, number, action):
        with suppress(MindyouError):
            getattr(self.engine, action)(self.pick(number))

    @rule(number=numbers, when=st.sampled_from(SNOOZES))
    def snooze(self, number, when):
        with suppress(MindyouError):
            self.engine.snooze(self.pick(number), when)

    @rule(number=numbers, when=st.sampled_from(["today", "tomorrow", "this week"]), to=st.sampled_from([None, "3pm"]))
    def skip(self, number, when, to):
        with suppress(MindyouError):
            self.engine.skip(self.pick(number), when, to=to)

    @rule(number=numbers, changes=st.sampled_from(EDITS))
    def edit(self, number, changes):
        with suppress(MindyouError):
            self.engine.edit(self.pick(number), **changes)

    @rule(minutes=st.sampled_from(MINUTES), with_worker=st.booleans())
    def wait(self, minutes, with_worker):
        self.clock.advance(minutes=minutes)
        if with_worker:
            firing.fire_batch(self.runtime, self.runtime.owner)

    @rule(conversation=conversations, kind=st.sampled_from(["start", "end"]), cleared=st.booleans(), fate=fates)
    def open_or_close(self, conversation, kind, cleared, fate):
        self.take(events.handle(self.scope, conversation, Event(kind, cleared=cleared), HOST), fate)

    @rule(
        conversation=conversations,
        prompt=st.sampled_from(PROMPTS),
        reply=st.sampled_from([None, "ok", ". ".join(ERRANDS)]),
        fate=fates,
    )
    def turn(self, conversation, prompt, reply, fate):
        self.take(events.handle(self.scope, conversation, Event("prompt", prompt), HOST), fate)
        if reply:
            events.handle(self.scope, conversation, Event("output", reply), HOST)

    @rule(conversation=conversations, fate=fates, comes_back=st.booleans())
    def wake(self, conversation, fate, comes_back):
        if woken := waking.next_wake(self.scope, conversation, HOST):
            self.take(woken, fate)
            if comes_back and fate != "lost":
                self.turn(conversation, woken.injection.text, "ok", "acknowledged")

    @rule()
    def signal(self):
        self.engine.signal("built")

    @rule()
    def acknowledge_late(self):
        while self.late_tokens:
            injection.acknowledge(self.scope, self.late_tokens.pop())

    @rule(number=numbers, action=st.sampled_from(["done", "cancel", "pause", "skip", *SNOOZES]))
    def undoing_restores_what_was_there(self, number, action):
        firing.fire_batch(self.runtime, self.runtime.owner)
        with suppress(MindyouError):
            before = lookup.get_open(self.scope, self.pick(number))
            changed = (
                self.engine.snooze(before.id, action) if action in SNOOZES else getattr(self.engine, action)(before.id)
            )
            if changed.revision == before.revision:
                return
            (self.engine.resume if action == "pause" else self.engine.reopen)(before.id)
            # A series that was cancelled or paused goes on from now, even if it had been snoozed.
            if not (before.repeats and before.is_snoozed and action in ("cancel", "pause")):
                after = lookup.get(self.scope, before.id)
                facts = ("status", "schedule", "due_since", "is_snoozed", "next_at", "armed")
                assert {name: getattr(after, name) for name in facts} == {name: getattr(before, name) for name in facts}

    @invariant()
    def lifecycle_holds_now_and_after_each_next_action(self):
        """A random run takes only one action from each state. Being pure, `next_actions` can all be tried."""
        scope = self.scope
        for state in self.states():
            assert_sound(state, scope)
            for act in next_actions(scope):
                with suppress(MindyouError):
                    after = assert_sound(act(state), scope)
                    assert_sound(lifecycle.reopened(after, scope), scope)
                    if after.reminder.status == "active" and after.reminder.next_at:
                        then = scope.at(max(after.reminder.next_at, scope.now))
                        assert_sound(lifecycle.fired(after, then, escalates=True), then)

    @invariant()
    def nothing_is_sent_that_no_host_had(self):
        for reminder in self.engine.list(all=True):
            if reminder.id not in self.handed:
                assert {each.state for each in self.engine.deliveries(reminder.id)} <= {"waiting", "missed"}


def test_lifecycle_keeps_its_invariants(database_url, throw_away_home):
    (throw_away_home / ".mindyou").mkdir()
    (throw_away_home / ".mindyou/config.toml").write_text("allow_private_channels = true\n")
    runs = 12 if database_url else 50
    run_state_machine_as_test(lambda: Life(database_url), settings=settings(max_examples=runs, stateful_step_count=30))

"""Printing reminders as they fall due, and the outcomes of pushes, whichever process fired or sent them."""

import contextlib
import threading
from datetime import timedelta
from typing import Self

import click

from mindyou.engine.faults import FaultLog
from mindyou.engine.reminders.views import cause_in_words
from mindyou.engine.runtime import Runtime, Scope
from mindyou.engine.worker.delivery_feed import DeliveryFeed
from mindyou.model.delivery import Delivery
from mindyou.model.reminder import Reminder, title_from
from mindyou.model.text import one_line
from mindyou.schedule.moments import local_time

_POLL_SECONDS = 0.3
_LATE = timedelta(minutes=2)


class DeliveryPrinter:
    """Prints the owner's deliveries that change after it is created. In a `with` block, it polls on a thread."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._feed = DeliveryFeed(runtime.scope())
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._follow, name="mindyou-printer", daemon=True)

    def __enter__(self) -> Self:
        scope = self._runtime.scope()
        for line in (scope.say("setup.worker_started"), *scope.settings.faults):
            _print(line)
        if not scope.is_on:
            _print(scope.say("reminders.receipt_switched_off"))
        if self._feed.is_store_empty:
            _print(scope.say("setup.worker_empty"))
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()

    def print_new(self) -> None:
        scope = self._runtime.scope()
        for delivery, reminder in self._feed.take(scope):
            line = _push_line(scope, delivery) if delivery.channel else _due_line(scope, delivery, reminder)
            _print(f"{scope.local(scope.now):%H:%M:%S}  {line}")

    def _follow(self) -> None:
        faults, is_last = FaultLog(self._runtime.home), False
        while not is_last:
            is_last = self._stopping.wait(_POLL_SECONDS)
            try:
                self.print_new()
            except Exception as error:
                faults.record("watching", error)


def _print(line: str) -> None:
    # Ignore a closed terminal, so that the worker keeps sending pushes.
    with contextlib.suppress(OSError):
        click.echo(line)


def _due_line(scope: Scope, delivery: Delivery, reminder: Reminder | None) -> str:
    key = (
        "setup.worker_expired"
        if delivery.cause == "expired"
        else "setup.worker_nag"
        if delivery.reason == "nag"
        else "setup.worker_due"
    )
    words = [scope.say(key, id=delivery.reminder_id, title=reminder.title if reminder else title_from(delivery.text))]
    if delivery.reason == "due" and not delivery.quiet and scope.now - delivery.occurrence_at >= _LATE:
        when = local_time(delivery.occurrence_at, scope.settings.time_zone, scope.settings.language)
        words.append(scope.say("setup.worker_was_due", when=when))
    if delivery.missed:
        words.append(scope.say("setup.worker_missed_before", count=delivery.missed))
    return one_line(" ".join(words))


def _push_line(scope: Scope, push: Delivery) -> str:
    line = scope.say(
        "setup.worker_push_explained" if push.cause else "setup.worker_push",
        what=f"#{push.reminder_id}" if push.reminder_id else scope.say("setup.worker_the_digest"),
        channel=push.channel,
        state=scope.say("setup.worker_will_retry" if push.state == "waiting" else f"deliveries.state_{push.state}"),
        cause=cause_in_words(push.cause or "", scope.settings.language),
    )
    return one_line(line)

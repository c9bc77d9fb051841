"""Sending a listener's answers. They wait in the store, so a slow service holds up no reply and a crash loses none."""

import threading
import time
from collections import deque
from datetime import timedelta
from itertools import takewhile

from mindyou.channels.splitting import split
from mindyou.engine.faults import FaultLog
from mindyou.engine.push import retry_policy, sending
from mindyou.engine.runtime import Runtime, Scope
from mindyou.model.channel import Channel, Message, Outcome
from mindyou.model.errors import MindyouError
from mindyou.model.listener import Listener
from mindyou.store import channels, listeners
from mindyou.store.listeners import Unsent

# Answers share the service's rate with pushes. Past this many in a minute, they are joined and spaced out.
_SINGLY_PER_MINUTE = 12
_SPACING_SECONDS = 5
_HURRIED_SPACING_SECONDS = 1
_MOST_JOINED = 100
_LONGEST_RETRY_SECONDS = 60
_WORTH_SENDING = timedelta(hours=6)


class Answerer:
    """Sends in order, in a thread that ends when nothing waits. Without `waits`, it leaves a retry to the next run."""

    def __init__(
        self, runtime: Runtime, held: Listener, faults: FaultLog, closing: threading.Event, waits: bool
    ) -> None:
        self._runtime = runtime
        self._held = held
        self._faults = faults
        self._closing = closing
        self._waits = waits
        self._changed = threading.Condition()
        self._is_running = self._has_news = False
        self._sent_at: deque[float] = deque(maxlen=_SINGLY_PER_MINUTE)

    def start(self) -> None:
        """Send whatever waits. Call it after storing an answer."""
        with self._changed:
            self._has_news = True
            if not self._is_running:
                threading.Thread(target=self._run, name="mindyou-answerer", daemon=True).start()
                self._is_running = True

    def wait(self, seconds: float) -> bool:
        """Return whether it falls idle within this time."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._is_running, seconds)

    def _run(self) -> None:
        while self._take_news():
            failures = 0
            while not self._closing.is_set():
                try:
                    outcome = self._send_next()
                except Exception as error:
                    self._faults.record("answering a reply", error)
                    outcome = Outcome("retry")
                if outcome is None or (outcome.status == "retry" and not self._waits):
                    break
                failures = failures + 1 if outcome.status == "retry" else 0
                if failures:
                    self._closing.wait(outcome.wait_seconds or min(2 ** (failures - 1), _LONGEST_RETRY_SECONDS))
                elif self._is_crowded():
                    self._closing.wait(_SPACING_SECONDS if self._waits else _HURRIED_SPACING_SECONDS)

    def _take_news(self) -> bool:
        with self._changed:
            self._is_running, self._has_news = self._has_news, False
            self._changed.notify_all()
            return self._is_running

    def _is_crowded(self) -> bool:
        return len(self._sent_at) == _SINGLY_PER_MINUTE and time.monotonic() - self._sent_at[0] < 60

    def _send_next(self) -> Outcome | None:
        """Attempt the oldest answer or, in a crowd, several as one. Returns None if none waits."""
        scope = self._runtime.scope(self._held.owner)
        waiting = listeners.unsent(scope.db, self._held, _MOST_JOINED if self._is_crowded() else 1)
        channel = channels.get(scope.db, scope.owner, self._held.channel)
        if not waiting or channel is None:
            return None
        answers = list(takewhile(lambda each: each.chat == waiting[0].chat, waiting))
        outcome = _send(scope, channel, answers)
        if outcome.status in retry_policy.TAKEN:
            self._sent_at.append(time.monotonic())
        elif outcome.status == "retry" and scope.now - answers[-1].heard_at < _WORTH_SENDING:
            return outcome
        else:
            lost = MindyouError("push_failed", "listeners.answer_failed", name=channel.name, cause=outcome.cause)
            self._faults.record("answering a reply", lost)
        listeners.drop_answers(scope.db, self._held, answers)
        return outcome


def _send(scope: Scope, channel: Channel, answers: list[Unsent]) -> Outcome:
    """Send the answers as one message, to where they were asked for. Returns the outcome of the last part tried."""
    first, last = answers[0], answers[-1]
    lines = tuple(line for each in answers for line in each.text.split("\n"))
    message = Message(
        first.event_id[:16] + last.event_id[:16], "", lines, buttons=first.buttons if first is last else ()
    )
    channel = channel._replace(chat=last.chat or channel.chat)
    for part in split(channel, message):
        outcome = sending.sender_for(scope).send(channel, part)
        if outcome.status not in retry_policy.TAKEN:
            break
    return outcome

"""One leased listener at work: connecting, backing off, and committing each reply exactly once."""

import hashlib
import random
import threading
import time
from contextlib import suppress
from datetime import timedelta

from mindyou.catalogue import Phrase, phrase
from mindyou.channels import bots
from mindyou.channels.bots import Incoming
from mindyou.channels.registry import BOTS
from mindyou.engine.faults import FaultLog, log
from mindyou.engine.listeners import pairing
from mindyou.engine.listeners.answerer import Answerer
from mindyou.engine.push import sending
from mindyou.engine.replies import answering, buttons
from mindyou.engine.runtime import Runtime, Scope
from mindyou.language.detect import understand
from mindyou.model.channel import Channel
from mindyou.model.errors import MindyouError, is_store_failure
from mindyou.model.listener import Health, Listener
from mindyou.model.reply import Answer, Tapped, Typed
from mindyou.store import channels, listeners
from mindyou.store.listeners import Unsent

# Telegram keeps a tap for 150 seconds, so the usual waits stay well below that.
_RETRY_SECONDS = (1, 2, 5, 15, 30, 60)
_LEAST_WAIT_SECONDS: dict[Health, float] = {"refused": 300, "contested": 30}
_STEADY_SECONDS = 60
_REHEARSED_CHARACTERS = 200
_CURSOR_SECONDS = 5
_REMEMBERED = timedelta(days=30)


class _ClosedError(Exception):
    """The listener was stopped or has lost its lease, so it must not acknowledge what it is holding."""


class RunningListener:
    """Listens in a thread from when it is made. It is the `Inbox` of its service's listener."""

    def __init__(self, runtime: Runtime, held: Listener, faults: FaultLog, waits: bool) -> None:
        self.held = held
        self.cursor = held.resume_from
        self.waits = waits
        self._runtime = runtime
        self._faults = faults
        self._closing = threading.Event()
        self._confirmed_at = time.time()
        self._saved_cursor, self._save_at = self.cursor, 0.0
        self._is_listening = False
        self._answerer = Answerer(runtime, held, faults, self._closing, waits)
        self._thread = threading.Thread(target=self._run, name="mindyou-listener", daemon=True)
        self._thread.start()

    def confirm_lease(self) -> None:
        self._confirmed_at = time.time()

    def is_open(self) -> bool:
        # By the wall clock, which runs on while a laptop sleeps. The supervisor then starts a fresh connection.
        if time.time() - self._confirmed_at > listeners.LEASE.total_seconds():
            self.close()
        return not self._closing.is_set()

    def close(self) -> None:
        self._closing.set()

    def wait(self, seconds: float) -> bool:
        """Return whether it ends, with its answers sent, within this time."""
        self._thread.join(seconds)
        return not self._thread.is_alive() and self._answerer.wait(seconds)

    def wait_for_answers(self, seconds: float) -> None:
        self._answerer.wait(seconds)

    def take(self, incoming: Incoming, cursor: str | None = None) -> str | None:
        if not self.is_open():
            raise _ClosedError
        scope, cursor = self._runtime.scope(self.held.owner), self.cursor if cursor is None else cursor
        event_id, answer = _event_id(incoming), None
        # A stranger takes no lock and leaves no row.
        is_heard = _may_be_heard(scope, self._channel(scope), incoming)
        if is_heard and not listeners.has_heard(scope.db, self.held, event_id):
            _load_grammar(scope, incoming.text)
            with scope.db.transaction(scope.owner):
                if not listeners.advance(scope.db, self.held, cursor, scope.now):
                    raise _ClosedError
                answer = self._answer(scope, incoming)
                unsent = Unsent(event_id, scope.now, answer.text, answer.buttons, incoming.chat)
                listeners.record(scope.db, self.held, unsent, scope.now - _REMEMBERED)
            self._saved_cursor = cursor
            self._answerer.start()
            log.info("reply on %s: %s", self.held.channel, answer.outcome, extra=self._facts(answer.outcome))
        self.cursor = cursor
        return answer.text if answer else None

    def caught_up(self, cursor: str | None = None) -> None:
        self.cursor = self.cursor if cursor is None else cursor
        if not self._is_listening:
            self._report("listening", None)
        # This passes only what was ignored, which is harmless to read again. So a flood need not cost a write each.
        if self.cursor != self._saved_cursor and (time.monotonic() >= self._save_at or not self.waits):
            listeners.advance(self._runtime.db, self.held, self.cursor)
            self._saved_cursor, self._save_at = self.cursor, time.monotonic() + _CURSOR_SECONDS

    def _run(self) -> None:
        self._answerer.start()
        failures = 0
        while self.is_open():
            started, wait = time.monotonic(), 0.0
            try:
                wait = self._listen()
            except _ClosedError:
                return self.close()
            except Exception as error:
                self._faults.record("listening", error)
            if not self.waits:
                return None
            failures = 0 if time.monotonic() - started > _STEADY_SECONDS else failures
            back_off = _RETRY_SECONDS[min(failures, len(_RETRY_SECONDS) - 1)] * random.uniform(0.8, 1.0)
            failures += 1
            self._closing.wait(max(wait, back_off))
        return None

    def _listen(self) -> float:
        """Listen until the connection ends, record why it did, and return the least seconds to wait before the next."""
        scope = self._runtime.scope(self.held.owner)
        channel = self._channel(scope)
        try:
            with sending.sender_for(scope).client_for(channel) as client:
                BOTS[channel.kind].listen(client, channel, self)
        except _ClosedError:
            raise
        except bots.RivalError as error:
            return self._report("contested", error.outcome.cause)
        except bots.ServiceError as error:
            least = self._report("refused" if error.outcome.status == "refused" else "cut_off", error.outcome.cause)
            return max(least, error.outcome.wait_seconds or 0)
        except MindyouError as error:
            if is_store_failure(error):
                raise
            return self._report("refused", error.phrase)
        except Exception as error:  # Its words could quote the address, so it does not go to the fault log.
            detail = bots.scrubbed(channel, f"{type(error).__name__}: {error}")
            return self._report("cut_off", phrase("listeners.unexpected", detail=detail))
        return 0.0

    def _report(self, health: Health, cause: Phrase | None) -> float:
        """Store how the listener is doing, and return the least seconds to wait in that state."""
        if not self.is_open():
            raise _ClosedError
        scope = self._runtime.scope(self.held.owner)
        listeners.set_health(scope.db, self.held, health, cause and cause.say(scope.settings.language), scope.now)
        self._is_listening = health == "listening"
        (log.warning if cause else log.info)("listener of %s: %s", self.held.channel, health, extra=self._facts(health))
        return _LEAST_WAIT_SECONDS.get(health, 0.0)

    def _answer(self, scope: Scope, incoming: Incoming) -> Answer:
        """Carry out a reply. One that meets a bug is undone and answered, so that it cannot block those behind it."""
        channel, sent_at = self._channel(scope), incoming.sent_at or scope.now
        if incoming.sender and pairing.redeem(scope, channel.name, incoming.text):
            chat = None if BOTS[channel.kind].has_chat(channel) else incoming.chat
            channels.save(scope.db, scope.owner, channel._replace(paired=incoming.sender, chat=chat))
            return Answer(scope.say("listeners.paired"), "changed")
        if incoming.sender not in (None, channel.paired):
            raise _ClosedError  # The pairing changed while this waited for the lock. Start again with the new one.
        reply = (
            Typed(incoming.text, sent_at, incoming.quoted_id, incoming.quoted_text)
            if incoming.button is None
            else Tapped(incoming.button, sent_at)
        )
        try:
            return answering.answer(scope, channel.name if BOTS[channel.kind].takes_pushes else None, reply)
        except Exception as error:
            if is_store_failure(error):
                raise
            self._faults.record("answering a reply", error)
            return Answer(scope.say("listeners.reply_failed"))

    def _channel(self, scope: Scope) -> Channel:
        channel = channels.get(scope.db, scope.owner, self.held.channel)
        if channel is None or not channel.replies:
            raise _ClosedError
        return channel

    def _facts(self, outcome: str) -> dict[str, str]:
        return {"owner": self.held.owner, "channel": self.held.channel, "outcome": outcome}


def _event_id(incoming: Incoming) -> str:
    # With no sender to trust, a button is its own event, so that a flood of copies costs one answer.
    name = incoming.button if incoming.sender is None else incoming.id
    return hashlib.sha256((name or "").encode()).hexdigest()


def _load_grammar(scope: Scope, text: str) -> None:
    """Read the text once with no lock held. A first reading compiles patterns, and hooks and pushes must not wait."""
    with suppress(Exception):  # The real reading meets the same fault, and reports it.
        understand(text[:_REHEARSED_CHARACTERS], now=scope.local(scope.now))


def _may_be_heard(scope: Scope, channel: Channel, incoming: Incoming) -> bool:
    """Whether it is the paired sender's, holds the pairing code or, where nobody has a name, is a button of ours."""
    if incoming.sender is None:
        return buttons.grant_of(scope, incoming.button or "") is not None
    return incoming.sender == channel.paired or bool(
        incoming.sender and pairing.is_code(scope, channel.name, incoming.text)
    )

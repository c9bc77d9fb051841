"""One conversation of an agent that uses the Python interface."""

import asyncio
import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from mindyou.engine.conversations import events, injection, outage, presence, waking
from mindyou.engine.reminders import lookup
from mindyou.engine.reminders.views import reminder_view
from mindyou.engine.runtime import Runtime
from mindyou.engine.tools import toolbox
from mindyou.engine.tools.tool import Caller
from mindyou.model.errors import StoreBusyError, StoreUnavailableError
from mindyou.model.event import Answer, Event, EventKind, Host, Injection, tool_names
from mindyou.model.text import given_text
from mindyou.store.database import UNLIMITED, time_limit

_INJECTABLE_EVENTS: frozenset[EventKind] = frozenset(
    {"start", "prompt", "before_tool", "tool_success", "tool_error", "output"}
)
_LOCK_WAIT_SECONDS = 0.02


class Chat:
    """Tell it each event, and put the injection that it returns before the model."""

    def __init__(self, runtime: Runtime, conversation_id: str, attended: bool, folder: str | None = None) -> None:
        self.id = conversation_id
        self._runtime = runtime
        self._folder = folder
        self._declared = Host("python", _INJECTABLE_EVENTS, attended, takes_assistant_role=True, holds=True)

    def on_start(self, *, compacted: bool = False) -> Injection:
        """At the start, on resuming, and with `compacted` after the model's context was cut down."""
        return self._handle(Event("start", compacted=compacted))

    def on_prompt(self, text: str) -> Injection:
        """Marks the conversation busy."""
        return self._handle(Event("prompt", given_text(text, "text")))

    def on_before_tool(self, name: str, arguments: Mapping[str, object] | None = None) -> Injection:
        """If the injection's `hold` is true, do not run the call, and give its `text` as the call's result."""
        return self._handle(Event("before_tool", "", tool_names(given_text(name, "name")), arguments))

    def on_tool(
        self, name: str, output: str, arguments: Mapping[str, object] | None = None, failed: bool = False
    ) -> Injection:
        names = tool_names(given_text(name, "name"))
        return self._handle(Event("tool_error" if failed else "tool_success", str(output), names, arguments))

    def on_output(self, text: str) -> Injection:
        """Marks the conversation idle. An injection here asks for the turn to go on."""
        return self._handle(Event("output", given_text(text or "", "text")))

    def on_end(self) -> Injection:
        return self._handle(Event("end"))

    @property
    def tools(self) -> list[dict[str, Any]]:
        """The tools to offer the model: each has a `name`, a `description` and a JSON schema in `parameters`."""
        return toolbox.definitions(self._runtime.scope().settings.language)

    def call_tool(self, name: str, arguments: Mapping[str, object] | None = None) -> str:
        """Run one of `tools` in this conversation. The JSON that it returns is for the model, a refusal included."""
        return toolbox.call(self._runtime.scope(), Caller(self.id, self._host), name, arguments or {})

    async def next_due(self) -> str:
        """Wait until the conversation is idle and a reminder is due. Pass the text to `on_prompt` to confirm it."""
        while (wake := self._next_wake()) is None:
            await asyncio.sleep(waking.POLL_SECONDS)
        return wake.injection.text

    @property
    def _host(self) -> Host:
        return presence.with_attendance_override(self._declared)

    def _next_wake(self) -> Answer | None:
        """Look once. This runs on the event loop, so a locked store is left for the next look."""
        wake = None
        with suppress(StoreBusyError), time_limit(UNLIMITED, lock_seconds=_LOCK_WAIT_SECONDS):
            if wake := waking.next_wake(self._runtime.scope(), self.id, self._host):
                injection.acknowledge(self._runtime.scope(), wake.token)
        return wake

    def _handle(self, event: Event) -> Injection:
        answer = events.handle_or_keep(
            self._runtime, self.id, event._replace(folder=self._folder or os.getcwd()), self._host
        )
        scope = self._runtime.scope()
        try:
            answer.injection.captured = [reminder_view(lookup.get(scope, each)) for each in answer.captured]
            injection.acknowledge(scope, answer.token, arrived=True)
        except StoreUnavailableError as error:
            # The event is stored, so the caller gets its answer. What that carries will come again.
            outage.note_failure(self._runtime, error)
        return answer.injection

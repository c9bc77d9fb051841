"""How our plugins, which cannot import mindyou, talk to `mindyou hook HOST`.

One JSON object goes in, and lines of JSON come out; after a fault, none do. An installed plugin outlives upgrades, so
this may only grow. Events have Claude Code's shape, and are answered with `{"text"}`. Anything else has a `request`:

    tools                                           {"tools", "failure"}: the definitions, and a failed call's result
    call   session_id, tool_name, tool_input        {"text"}: the tool's result
    wait   conversations                            {"session_id", "text"} for each wake, and {} as a sign of life
    due, digest                                     {"text"}: what a cron job is to send

Each may also hold `attended`, `wakes`, `agent_id` (a sub-agent) and `sender` (`platform:id`, on a chat platform).
A plugin that sends `holds` refuses a tool call whose answer has `hold`. Today's plugins send their tool events to
`plugin_child`, which also takes the place of `wait`.
"""

from __future__ import annotations

import gc
import json
from typing import TYPE_CHECKING

from mindyou.engine.conversations import presence
from mindyou.engine.runtime import Runtime, checked_owner, home_folder
from mindyou.engine.settings import loading
from mindyou.hosts import pipes
from mindyou.model.errors import MindyouError
from mindyou.model.event import EventKind, Host, Injection

if TYPE_CHECKING:
    from mindyou.hosts.adapter import Payload

_CRON_CHANNEL = "hermes-cron"


def serve(host_name: str, payload: Payload) -> None:
    """Answer a payload that has a `request`."""
    request = payload.get("request")
    if request in ("tools", "call"):
        pipes.write_line(_tools(payload) if request == "tools" else _call(host_name, payload))
    elif request == "wait":
        from mindyou.hosts import plugin_waiter

        # The hook starts with collection off, which suits only a process that ends at once.
        gc.enable()
        plugin_waiter.wait(_runtime_of(payload), host_of(host_name, payload), payload["conversations"])
    elif request in ("due", "digest"):
        from mindyou.engine.push import relay

        relay_it = relay.relay_due if request == "due" else relay.relay_digest
        relay_it(_runtime_of(payload).scope(), _CRON_CHANNEL, _write_text)
    else:
        raise MindyouError("invalid_argument", "hosts.payload_unknown")


def host_of(host_name: str, payload: Payload, injectable_events: frozenset[EventKind] = frozenset()) -> Host:
    """The plugins put a wake behind a running turn, but also report every turn's end, so none need be guessed."""
    host = Host(
        host_name,
        injectable_events,
        attended=payload.get("attended") is not False,
        wakes=bool(payload.get("wakes")),
        holds=payload.get("holds") is True,
        gives_reply=isinstance(payload.get("last_assistant_message"), str),
    )
    return presence.with_attendance_override(host)


def answer(payload: Payload, injection: Injection) -> dict[str, object] | None:
    if injection.stale_wake:
        return {"stale_wake": True}
    if injection.hold:
        return {"text": injection.text, "hold": True}
    return {"text": injection.text} if injection.text else None


def owner_of(payload: Payload) -> str | None:
    """Return the owner that a chat platform's sender is, or None for the machine's own. This needs no store."""
    sender = payload.get("sender")
    if sender is None:
        return None
    if ":" not in sender:
        raise MindyouError("invalid_argument", "hosts.hermes_bad_sender")
    return None if sender in loading.from_file(home_folder()).local_senders else checked_owner(sender)


def _runtime_of(payload: Payload) -> Runtime:
    return Runtime(owner=owner_of(payload))


def _tools(payload: Payload) -> dict[str, object]:
    from mindyou.engine.tools import toolbox

    scope = _runtime_of(payload).scope()
    failure = {"code": "internal_error", "message": scope.say("tools.internal_error")}
    return {"tools": toolbox.definitions(scope.settings.language), "failure": json.dumps(failure, ensure_ascii=False)}


def _call(host_name: str, payload: Payload) -> dict[str, object]:
    from mindyou.engine.tools import toolbox
    from mindyou.engine.tools.tool import Caller

    caller = Caller(payload["session_id"], host_of(host_name, payload), payload.get("agent_id") or None)
    arguments = payload.get("tool_input") or {}
    return {"text": toolbox.call(_runtime_of(payload).scope(), caller, payload["tool_name"], arguments)}


def _write_text(text: str) -> None:
    pipes.write_line({"text": text})

"""`mindyou mcp`: the server that a host starts, with the worker and the wake timer that run in its process."""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any, TextIO, cast

import anyio
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from mindyou.catalogue import Language
from mindyou.engine import faults
from mindyou.engine.conversations import presence, waking
from mindyou.engine.runtime import Runtime
from mindyou.engine.server import health
from mindyou.engine.tools import hookless
from mindyou.engine.tools.tool import Caller
from mindyou.engine.worker.loop import Worker
from mindyou.hosts import registry, served_hooks
from mindyou.mcp import server
from mindyou.mcp.timer import Timer
from mindyou.mcp.tool_events import ToolEventStream
from mindyou.model.errors import MindyouError

_REST_AFTER_FAULT_SECONDS = 5


def serve(runtime: Runtime, host_name: str | None, conversation_id: str | None, language: Language) -> None:
    """Serve until the host closes the input. A signal, or a store upgraded by a later mindyou, ends the process."""
    host = registry.server(host_name) if host_name else None
    stream = ToolEventStream(runtime, host_name, host) if host_name and host else None
    nameless = hookless.Nameless(os.getcwd())
    timer = Timer(runtime, host) if host else None

    def identify(context: server.Context) -> server.Identity:
        scope, declared = runtime.scope(), presence.with_attendance_override(host.declared() if host else hookless.HOST)
        named = server.named_caller(context, declared)
        caller = named or Caller(conversation_id or nameless.id, declared)
        if context.method == "tools/list" and host_name and host and (client := context.session.client_params):
            served_hooks.note_version(host_name, client.client_info.version)
        if context.method == "tools/call":
            with _recording_faults(runtime):
                # The stamp is missing if its hook failed. The host's process then still says whose call this is.
                if not named and declared.process and (current := presence.current_in(scope, declared.process)):
                    caller = Caller(current.id, declared)
                if caller.conversation == nameless.id:
                    nameless.use(scope)
                elif timer and hookless.sends_events(scope, caller.conversation):
                    timer.note_caller(caller.conversation)
        return server.Identity(runtime.scope(), caller)

    with contextlib.ExitStack() as running:
        worker = Worker(runtime, runtime.owner, heartbeat=False)
        worker.start()
        running.callback(worker.stop)
        running.enter_context(
            _repeating(
                runtime,
                hookless.RENEW_SECONDS,
                lambda: nameless.renew(runtime.scope()),
                lambda: nameless.leave(runtime.scope()),
            )
        )
        if timer:
            running.enter_context(_repeating(runtime, waking.POLL_SECONDS, timer.tick, timer.release))
        _exit_on_signals(running.close)

        def exit_with(error: MindyouError) -> None:
            print(f"mindyou: {error.explain(language)}", file=sys.stderr, flush=True)
            _exit(running.close, 1)

        with health.stop_on_newer_format(runtime, exit_with):
            anyio.run(_serve_stdio, server.build(identify), stream)


async def _serve_stdio(mcp: Server[Any], stream: ToolEventStream | None) -> None:
    """Serve over `stream`, or with None over the SDK's own standard input and output."""
    both = anyio.wrap_file(cast(TextIO, stream)) if stream else None
    async with stdio_server(both, both) as (incoming, outgoing):
        await mcp.run(incoming, outgoing, mcp.create_initialization_options())


def _exit_on_signals(clean_up: Callable[[], None]) -> None:
    def leave(*_: object) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        _exit(clean_up, 0)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, leave)


def _exit(clean_up: Callable[[], None], status: int) -> None:
    try:
        clean_up()
    finally:
        # The SDK's reader blocks on stdin in a thread that nothing can cancel, and an orderly exit would wait for it.
        os._exit(status)


@contextlib.contextmanager
def _repeating(
    runtime: Runtime, seconds: float, step: Callable[[], None], finish: Callable[[], None]
) -> Iterator[None]:
    """Run `step` in a thread until the block ends, whatever it raises, and then `finish`."""
    stopped = threading.Event()

    def loop() -> None:
        pause = 0.0
        while not stopped.wait(pause):
            pause = _REST_AFTER_FAULT_SECONDS
            with _recording_faults(runtime):
                step()
                pause = seconds
        with _recording_faults(runtime):
            finish()

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


@contextlib.contextmanager
def _recording_faults(runtime: Runtime) -> Iterator[None]:
    """Write any exception in the block to the fault log, and suppress it."""
    try:
        yield
    except Exception as error:
        faults.record(runtime.home, "mcp", error)

"""Starting a watch: checking it, storing its reminder, and leaving a detached watcher.

Only the command line calls this. The watcher is the caller's own child, with the caller's environment and sandbox.
"""

import json
import math
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any, NamedTuple

from mindyou.catalogue import Language, Phrase, phrase, say
from mindyou.engine import watch_files
from mindyou.engine.reminders import creating, fields, lookup
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.receipts import Receipt
from mindyou.engine.runtime import Scope
from mindyou.engine.watches import targets, watcher
from mindyou.engine.watches.targets import Watch
from mindyou.language.secrets import mask
from mindyou.model import lifecycle
from mindyou.model.conversation import Conversation
from mindyou.model.errors import MindyouError, QuotaError
from mindyou.model.limits import NAME_CHARACTERS, RUNNING_WATCHES
from mindyou.model.reminder import Reminder
from mindyou.model.text import clean, language_of, one_line, shorten
from mindyou.model.trigger import Trigger
from mindyou.schedule.moments import duration
from mindyou.store import agenda, conversations, reminders

_TIMEOUT_SECONDS = 86_400
_EVERY_SECONDS = 30
_LONGEST_SECONDS = 366 * 86_400


class Shell(NamedTuple):
    """What the environment says of the shell that starts a watch."""

    environment: Mapping[str, str]
    conversations: Sequence[str] = ()
    """The ids that agents have exported. One agent may run inside another, and an id may be stale."""
    silent_host: str | None = None
    """An agent whose shell this is, and that exports no id."""
    is_confined: bool = False
    """It is in a sandbox that hides other processes, and ends every process when the command returns."""


class Started(NamedTuple):
    receipt: Receipt
    watcher: "subprocess.Popen[bytes]"
    command_pid: int | None

    def wait(self) -> None:
        """Wait for the watcher, and then for a command that it has left running."""
        import psutil

        processes = []
        with suppress(psutil.NoSuchProcess):
            processes = [psutil.Process(self.command_pid)] if self.command_pid else []
        self.watcher.wait()
        psutil.wait_procs(processes)


def start(scope: Scope, new: NewReminder, watch: Watch, shell: Shell) -> Started:
    """Store the reminder and leave its watcher running. A refusal stores nothing, and starts nothing of the user's."""
    language = language_of(fields.text(new.text))
    watch = _checked(watch, shell)
    words, notes = _described(watch, language)
    if new.conversation is None and (shell.conversations or shell.silent_host):
        home = _conversation_of(scope, shell)
        new = new._replace(conversation=home and home.id, author="agent")
        notes += [] if home else [phrase("watches.receipt_unbound")]
    new = new._replace(on=Trigger("watch", words), bound=new.conversation is not None)
    planned = creating.preview(scope, new)
    _require_room(scope)
    _require_folder(scope)
    watch_files.prune(scope)

    token, runtime = watch_files.new_token(), scope.runtime
    order = watcher.Order(
        watch, runtime.home, token, scope.owner, runtime.database_url, language, not shell.is_confined
    )
    # -P stops Python from importing a module of the user's project in place of one of ours.
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", watcher.__name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=shell.environment,
        bufsize=0,
        **targets.DETACHED,
    )
    assert process.stdin and process.stdout
    with process.stdin, process.stdout:
        _ask(process, order._asdict())
        reminder, command_pid = _commit(scope, planned.reminder, order, process)
    warnings = (*(note.say(language) for note in notes), *planned.warnings)
    return Started(Receipt(reminder, warnings), process, command_pid)


def _commit(
    scope: Scope, planned: Reminder, order: watcher.Order, process: "subprocess.Popen[bytes]"
) -> tuple[Reminder, int | None]:
    """Store the reminder, and have the watcher start. Returns the reminder, and the process id of a command.

    The watcher starts inside the transaction, which takes a moment, so a command that cannot start leaves no reminder.
    """
    command_pid, timeout = None, timedelta(seconds=order.watch.timeout or 0)
    try:
        with scope.db.transaction(scope.owner):
            _require_room(scope)
            reminder = creating.keep(scope, lifecycle.watched(planned, order.token, timeout, scope.now))
            command_pid = _ask(process, reminder.id).get("pid")
    except MindyouError as error:
        if command_pid:
            raise MindyouError(
                error.code, "watches.not_stored", field="command", pid=command_pid, cause=error.phrase
            ) from error
        raise
    return reminder, command_pid


def _checked(watch: Watch, shell: Shell) -> Watch:
    """Return the watch with its defaults and an absolute path, or refuse one whose options do not fit."""
    if bool(watch.command) + (watch.pid is not None) + (watch.file is not None) != 1:
        raise MindyouError("invalid_selector", "watches.one_target")
    needs = {"match": ("--file", watch.file), "until": ("-- COMMAND", watch.command), "every": ("--until", watch.until)}
    for name, (other, value) in needs.items():
        if getattr(watch, name) is not None and not value:
            raise MindyouError("invalid_selector", "watches.needs", field=name, option=f"--{name}", other=other)
    for name, seconds in (("timeout", watch.timeout), ("every", watch.every)):
        if seconds is not None and not (math.isfinite(seconds) and 1 <= seconds <= _LONGEST_SECONDS):
            raise MindyouError("invalid_argument", "watches.bad_seconds", field=name, name=name, most=_LONGEST_SECONDS)
    if watch.file == "":
        raise MindyouError("invalid_argument", "watches.no_path", field="file")
    if watch.pid is not None and shell.is_confined:
        raise MindyouError("not_allowed", "watches.sandbox_hides_processes", field="pid")
    return watch._replace(
        file=watch.file and os.path.abspath(os.path.expanduser(watch.file)),
        every=watch.every or _EVERY_SECONDS,
        timeout=watch.timeout or _TIMEOUT_SECONDS,
    )


def _described(watch: Watch, language: Language) -> tuple[str, list[Phrase]]:
    """Return the watch in words, and any warning. Refuses a process, file or pattern that cannot be watched."""
    notes = []
    if watch.pid is not None:
        words = say(language, "watches.process", pid=watch.pid, name=_short(targets.OtherProcess(watch.pid).name))
    elif watch.file is None:
        command, every = _short(shlex.join(watch.command)), duration(watch.every or 0, language)
        words = say(language, f"watches.until_{watch.until or 'ends'}", command=command, every=every)
    elif watch.match is None:
        words = say(language, "watches.file", path=_short(watch.file, end=True))
        notes += [phrase("watches.receipt_file_exists")] if targets.NewFile(watch.file).look() else []
    else:
        words = say(language, "watches.line", path=_short(watch.file, end=True), pattern=_short(watch.match))
        lines = targets.NewLine(watch.file, watch.match)
        lines.stop()
        notes += [phrase("watches.receipt_line_exists")] if lines.matched_already() else []
    return words, notes


def _short(text: str, end: bool = False) -> str:
    """Return the text masked, on one line, and cut to its start or its `end`."""
    text, length = one_line(mask(clean(text))), NAME_CHARACTERS // 2
    return shorten(text[::-1], length)[::-1] if end else shorten(text, length)


def _conversation_of(scope: Scope, shell: Shell) -> Conversation | None:
    """Return the open conversation whose agent runs this shell, or None if that is not certain."""
    named = (conversations.get(scope.db, scope.owner, clean(each)) for each in shell.conversations)
    found = [each for each in named if each and not each.ended]
    if shell.silent_host:
        live = conversations.live_and_attended(scope.db, scope.owner, scope.now)
        busy = [each for each in live if each.host == shell.silent_host and each.turn]
        found += busy if len(busy) == 1 else []
    # The innermost agent is the one whose hook ran last, just before this command.
    return max(found, key=lambda each: each.seen_at, default=None)


def _require_room(scope: Scope) -> None:
    waiting = reminders.by_id(scope.db, scope.owner, agenda.waiting_of_kind(scope.db, scope.owner, "watch"))
    if sum(each.has_watcher for each in lookup.as_of_now(scope, list(waiting.values()))) >= RUNNING_WATCHES:
        raise QuotaError("limit_exceeded", "watches.too_many", limit=RUNNING_WATCHES)


def _require_folder(scope: Scope) -> None:
    folder = watch_files.folder(scope.runtime.home)
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise MindyouError("file_unavailable", "store.file_unwritable", path=folder, cause=error.strerror) from error


def _ask(process: "subprocess.Popen[bytes]", message: object) -> dict[str, Any]:
    """Send the watcher a line, and return its answer. Raises its refusal."""
    assert process.stdin and process.stdout
    with suppress(BrokenPipeError):
        process.stdin.write(json.dumps(message).encode() + b"\n")
    if not (line := process.stdout.readline()):
        raise MindyouError("internal_error", "watches.no_watcher")
    answer: dict[str, Any] = json.loads(line)
    if "refusal" in answer:
        code, key, field, values = answer["refusal"]
        raise MindyouError(code, key, field=field, **values)
    return answer

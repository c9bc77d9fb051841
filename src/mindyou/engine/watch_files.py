"""A watcher's private files, in the folder `watches`: its lock, and its command's output.

A watcher holds its lock for as long as it lives, and the system frees it however the watcher dies. So the lock tells a
dead watcher from one that was asleep, or cut off from the store. The watcher writes its outcome into the lock's file
before it tries the store, so an outcome outlives the watcher too.
"""

import json
import os
import re
import sys
from contextlib import suppress
from datetime import timedelta
from typing import BinaryIO, Literal, NamedTuple

from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.lifecycle import UNWATCHED
from mindyou.model.limits import DETAIL_BYTES
from mindyou.model.reminder import Reminder
from mindyou.model.trigger import Outcome

OUTPUT_BYTES = 4 * 2**20
"""The size past which output is moved to a second file, in place of what that held."""

_TOKEN = "[0-9a-f]{16}"
_KEPT = timedelta(days=7)
_MOST_KEPT = 100
_JUST_MADE = timedelta(minutes=1)
_LATE_REPORT = timedelta(minutes=1)
# More is read than is reported, so that a secret is not cut in two before it is masked.
_READ_BYTES = 8 * DETAIL_BYTES
_TERMINAL_CODES = r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]"


class WatchFiles(NamedTuple):
    home: str
    token: str

    @property
    def lock(self) -> str:
        return os.path.join(folder(self.home), f"{self.token}.lock")

    @property
    def output(self) -> str:
        return os.path.join(folder(self.home), f"{self.token}.log")

    @property
    def earlier_output(self) -> str:
        return f"{self.output}.1"

    def hold(self) -> BinaryIO:
        """Create the lock and take it, until the file that is returned is closed."""
        os.makedirs(folder(self.home), mode=0o700, exist_ok=True)
        file = _create(self.lock)
        _lock(file, shared=False)
        return file

    def is_held(self) -> bool:
        """Whether the watcher lives. Raises FileNotFoundError if it has no lock here."""
        with _open(self.lock, "rb") as file:
            try:
                _lock(file, shared=True)
            except (BlockingIOError, PermissionError):
                return True
        return False

    def left_outcome(self) -> Outcome | None:
        """Return the outcome that the watcher wrote with `leave_outcome`, if it got that far."""
        with suppress(OSError, ValueError, TypeError), _open(self.lock, "rb") as file:
            return Outcome(**json.loads(file.read(_READ_BYTES)))
        return None

    def new_output(self) -> BinaryIO:
        """Open the output, emptied, for a command to write to. Unlike a pipe, a file needs no watcher to read it."""
        _remove(self.earlier_output)
        return _create(self.output)

    def outputs(self) -> list[str]:
        """Return the files of output that exist, the earlier first."""
        return [path for path in (self.earlier_output, self.output) if os.path.exists(path)]

    def last_output(self) -> str | None:
        data = b""
        for path in self.outputs():
            with suppress(OSError), _open(path, "rb") as file:
                data = (data + _end_of(file, _READ_BYTES))[-_READ_BYTES:]
        # The first line may have been cut, even inside a character.
        return as_detail(text_of(data if len(data) < _READ_BYTES else data.partition(b"\n")[2] or data))

    def trim_output(self) -> None:
        """Keep the output within `OUTPUT_BYTES`, while the command may be writing to it."""
        with suppress(OSError):
            if os.path.getsize(self.output) <= OUTPUT_BYTES:
                return
            with _open(self.output, "r+b") as file, _create(self.earlier_output) as earlier:
                # What is written between the last read and the truncation is lost, so that read is a short one.
                kept, latest = _end_of(file, OUTPUT_BYTES), file.read(_READ_BYTES)
                file.truncate(0)
                earlier.write(kept + latest)

    def erase(self) -> None:
        for path in (self.output, self.earlier_output, self.lock):
            _remove(path)


def new_token() -> str:
    return os.urandom(8).hex()


def folder(home: str) -> str:
    return os.path.join(home, "watches")


def of(scope: Scope, reminder: Reminder) -> WatchFiles | None:
    token = reminder.watcher.token if reminder.watcher else ""
    return WatchFiles(scope.runtime.home, token) if re.fullmatch(_TOKEN, token) else None


def leave_outcome(lock: BinaryIO, outcome: Outcome) -> None:
    """Write the outcome into the held lock's file. A full disk is ignored: the store may still take it."""
    with suppress(OSError):
        lock.write(json.dumps(outcome._asdict()).encode())
        os.fsync(lock.fileno())


def outcome_if_gone(scope: Scope, reminder: Reminder) -> Outcome | None:
    """Return what to report of a running watch whose watcher is gone, or None if the watcher may be alive.

    A watcher on another machine of a shared store may only be asleep, so it has until its timeout.
    """
    files = of(scope, reminder)
    if not (files and reminder.watcher and reminder.has_watcher):
        return UNWATCHED
    try:
        if files.is_held():
            return None
    except OSError as error:
        is_erased = isinstance(error, FileNotFoundError) and not scope.db.shared
        if not is_erased and scope.now < reminder.watcher.until + _LATE_REPORT:
            return None
    return files.left_outcome() or Outcome("trigger", files.last_output(), "lost")


def prune(scope: Scope) -> None:
    """Erase the files of watches that ended a week ago or a hundred watches ago, and trim the output of the rest."""
    changed_at: dict[str, float] = {}
    with suppress(OSError), os.scandir(folder(scope.runtime.home)) as entries:
        for entry in entries:
            if re.fullmatch(_TOKEN, token := entry.name.partition(".")[0]):
                changed_at[token] = max(changed_at.get(token, 0.0), entry.stat(follow_symlinks=False).st_mtime)
    for place, token in enumerate(sorted(changed_at, key=changed_at.__getitem__, reverse=True)):
        files, age = WatchFiles(scope.runtime.home, token), timedelta(seconds=scope.now.timestamp() - changed_at[token])
        with suppress(OSError):
            if os.path.exists(files.lock) and files.is_held():
                continue
            if age > (_KEPT if place < _MOST_KEPT else _JUST_MADE):
                files.erase()
            else:
                files.trim_output()


def text_of(data: bytes) -> str:
    """Decode a program's output, whatever it holds, and drop its colours and other terminal codes."""
    try:
        text = data.decode()
    except UnicodeDecodeError:
        from mindyou import files

        text = data.decode(errors="replace")
        with suppress(MindyouError, UnicodeError):
            # Stray bytes can pass for UTF-16, which would swallow the lines around them.
            guessed = files.decode(data, "output")
            text = guessed if guessed.count("\n") >= text.count("\n") else text
    return re.sub(_TERMINAL_CODES, "", text)


def as_detail(text: str) -> str | None:
    """Return the last lines of some output, masked and within `DETAIL_BYTES`. A redrawn line is given as it ended."""
    from mindyou.language.secrets import mask

    lines = (line.rstrip().rpartition("\r")[2] for line in text[-_READ_BYTES:].split("\n"))
    data = mask("\n".join(lines).strip("\n")).encode(errors="replace")
    if len(data) > DETAIL_BYTES:
        end = data[-DETAIL_BYTES:]
        whole_lines = end.partition(b"\n")[2]
        data = whole_lines if len(whole_lines) >= DETAIL_BYTES // 2 else end
    return data.decode(errors="ignore") or None


def _end_of(file: BinaryIO, size: int) -> bytes:
    file.seek(max(0, file.seek(0, os.SEEK_END) - size))
    return file.read(size)


def _create(path: str) -> BinaryIO:
    return _open(path, "ab", os.O_TRUNC)


def _open(path: str, mode: Literal["rb", "r+b", "ab"], flags: int = 0) -> BinaryIO:
    """Open a private file, but never through a link: a sandboxed command may be allowed to write in the folder."""
    flags |= getattr(os, "O_NOFOLLOW", 0)
    return open(path, mode, buffering=0, opener=lambda name, usual: os.open(name, usual | flags, 0o600))


def _remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


def _lock(file: BinaryIO, shared: bool) -> None:
    """Lock the file until it is closed. A shared lock only probes, so it raises where the other would wait."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK if shared else msvcrt.LK_LOCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB if shared else fcntl.LOCK_EX)

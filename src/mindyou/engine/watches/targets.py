"""The four things that a watcher can wait for. None of them blocks: the watcher looks at its target again and again."""

import os
import signal
import stat
import subprocess
import sys
import time
from binascii import crc32
from contextlib import suppress
from typing import Any, BinaryIO, Literal, NamedTuple, Protocol

from mindyou.engine.watch_files import WatchFiles, as_detail, text_of
from mindyou.model.errors import MindyouError
from mindyou.model.trigger import Ending, Outcome
from mindyou.rules.patterns import PATTERN_SECONDS, PATTERN_SIZE, unrolled_size

Until = Literal["succeeds", "fails", "changes"]

DETACHED: dict[str, Any] = {"start_new_session": True}
"""The arguments of `Popen` for a process that outlives its parent and its terminal."""
if sys.platform == "win32":
    DETACHED = {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}

# What a shell exits with for a command that it cannot run or find.
_NOT_STARTED = (126, 127)
_PIECE_BYTES = 2**18
_LINE_BYTES = 2**16
_REMEMBERED_BYTES = 256
_READING_SECONDS = 0.2
_UNENDED_LINE_SECONDS = 1.0


class Watch(NamedTuple):
    """What to wait for. It goes to the watcher through a pipe, and is never stored."""

    command: tuple[str, ...] = ()
    pid: int | None = None
    file: str | None = None
    match: str | None = None
    until: Until | None = None
    every: float | None = None
    timeout: float | None = None


class Target(Protocol):
    def look(self) -> Outcome | None:
        """Return the outcome once there is one. Raises MindyouError if the check cannot be made."""

    def so_far(self, ended: Ending) -> Outcome:
        """Return the outcome of a watch that ends early, with whatever has been seen."""

    def stop(self) -> None:
        """End what the watcher runs for its own sake. The user's command goes on."""


def start(watch: Watch, files: WatchFiles) -> Target:
    """Start waiting. Raises MindyouError if that is not possible."""
    if watch.pid is not None:
        return OtherProcess(watch.pid)
    if watch.file is not None:
        return NewFile(watch.file) if watch.match is None else NewLine(watch.file, watch.match)
    return Poll(watch, files) if watch.until else Command(watch.command, files)


class Command:
    """A command that the watcher starts."""

    def __init__(self, command: tuple[str, ...], files: WatchFiles) -> None:
        self._files = files
        self.process = _run(command, files)

    def look(self) -> Outcome | None:
        if self.process.poll() is None:
            self._files.trim_output()
            return None
        outcome = self.so_far("exited")
        self._files.trim_output()
        return outcome

    def so_far(self, ended: Ending) -> Outcome:
        return Outcome("trigger", self._files.last_output(), ended, self.process.returncode)

    def stop(self) -> None:
        pass


class OtherProcess:
    """A process that something else started. Its start time tells it from a later one with the same id."""

    def __init__(self, pid: int) -> None:
        import psutil

        try:
            self._process = psutil.Process(pid)
            self.name = self._process.name()
        except (psutil.NoSuchProcess, ValueError, OverflowError):
            raise MindyouError("not_found", "watches.no_process", field="pid", pid=pid) from None
        except psutil.AccessDenied:
            raise MindyouError("not_allowed", "watches.hidden_process", field="pid", pid=pid) from None

    def look(self) -> Outcome | None:
        import psutil

        with suppress(psutil.NoSuchProcess):
            if self._process.is_running() and self._process.status() != psutil.STATUS_ZOMBIE:
                return None
        return self.so_far("exited")

    def so_far(self, ended: Ending) -> Outcome:
        return Outcome("trigger", ended=ended)

    def stop(self) -> None:
        pass


class NewFile:
    """A file or folder that is to appear."""

    def __init__(self, path: str) -> None:
        self._path = path
        _status(path)

    def look(self) -> Outcome | None:
        return self.so_far("met") if _status(self._path) else None

    def so_far(self, ended: Ending) -> Outcome:
        return Outcome("trigger", ended=ended)

    def stop(self) -> None:
        pass


class NewLine:
    """A matching line that a file is to gain. A file that is truncated, replaced or new is read from its start."""

    def __init__(self, path: str, pattern: str) -> None:
        import regex

        if len(pattern) + unrolled_size(pattern) > PATTERN_SIZE:
            raise MindyouError("limit_exceeded", "watches.large_pattern", field="match")
        try:
            self._pattern = regex.compile(pattern, regex.VERSION0)
        except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
            raise MindyouError("invalid_argument", "watches.bad_pattern", field="match", cause=error) from None
        if self._matches("") and self._matches("\0"):
            raise MindyouError("invalid_argument", "watches.empty_pattern", field="match")
        self._path = path
        self._last_line = ""
        self._grew_at: float | None = None
        """When a line that has no end yet last grew. None once it has been tried as it is."""
        self._file = self._open()
        self._read = self._unended = b""
        """The last bytes that were read, and those of them that no line end has followed."""
        self._old = b""
        if self._file:
            self._file.seek(max(0, self._file.seek(0, os.SEEK_END) - _LINE_BYTES))
            self._old = self._file.read(_LINE_BYTES)
            self._read, self._unended = self._old[-_REMEMBERED_BYTES:], _split(self._old)[1]

    def matched_already(self) -> bool:
        """Whether the end of the file had a matching line at the start. Such a line does not count."""
        return any(map(self._matches, text_of(self._old).splitlines()))

    def look(self) -> Outcome | None:
        try:
            is_met = self._read_on() or self._follow_rotation() or self._unended_line_matches()
        except OSError as error:
            raise _unreadable(self._path, error) from error
        return self.so_far("met") if is_met else None

    def so_far(self, ended: Ending) -> Outcome:
        return Outcome("trigger", as_detail(self._last_line), ended)

    def stop(self) -> None:
        if self._file:
            self._file.close()

    def _open(self) -> BinaryIO | None:
        status = _status(self._path)
        if status and not stat.S_ISREG(status.st_mode):
            raise MindyouError("invalid_argument", "watches.not_a_file", field="file", path=self._path)
        try:
            return open(self._path, "rb", buffering=0) if status else None
        except FileNotFoundError:
            return None
        except OSError as error:
            raise _unreadable(self._path, error) from error

    def _read_on(self) -> bool:
        """Read what has been added, for a moment at most. Returns whether a line matches."""
        if self._file is None:
            return False
        # Comparing what was last read also finds a file that was truncated and has grown past its old size.
        self._file.seek(-len(self._read), os.SEEK_CUR)
        if self._file.read(len(self._read)) != self._read:
            self._file.seek(0)
            self._read = self._unended = b""
        until = time.monotonic() + _READING_SECONDS
        while time.monotonic() < until and (piece := self._file.read(_PIECE_BYTES)):
            self._read = (self._read + piece)[-_REMEMBERED_BYTES:]
            ended, self._unended = _split(self._unended + piece)
            self._grew_at = time.monotonic()
            if self._has_match(ended):
                return True
        return False

    def _follow_rotation(self) -> bool:
        """Go on to the file that now has the path, once the old one is read. Returns whether a line matches."""
        status = _status(self._path)
        if status is None:
            return False
        if self._file:
            old = os.fstat(self._file.fileno())
            if os.path.samestat(old, status) or self._file.tell() < old.st_size:
                return False
            if self._grew_at and self._has_match(self._unended):
                return True
            self._file.close()
        self._file, self._read, self._unended = self._open(), b"", b""
        return self._read_on()

    def _unended_line_matches(self) -> bool:
        """Try a last line that has no line end, once it has stopped growing."""
        if self._grew_at is None or time.monotonic() - self._grew_at < _UNENDED_LINE_SECONDS:
            return False
        self._grew_at = None
        return self._has_match(self._unended)

    def _has_match(self, data: bytes) -> bool:
        for line in text_of(data).splitlines():
            self._last_line = line or self._last_line
            if self._matches(line):
                return True
        return False

    def _matches(self, line: str) -> bool:
        try:
            return self._pattern.search(line, timeout=PATTERN_SECONDS) is not None
        except (TimeoutError, MemoryError):
            raise MindyouError("invalid_argument", "watches.slow_pattern", field="match") from None


class Poll:
    """A check that is run again and again, one at a time, with a pause between."""

    def __init__(self, watch: Watch, files: WatchFiles) -> None:
        self._watch, self._files = watch, files
        self._check: subprocess.Popen[bytes] | None = _run(watch.command, files)
        self._next_at = 0.0
        self._first: tuple[int, int] | None = None
        self._last: Outcome | None = None

    def look(self) -> Outcome | None:
        if self._check is None:
            # The wall clock, so that a machine that has slept checks at once.
            if not 0 < self._next_at - time.time() <= (self._watch.every or 0):
                self._check = _run(self._watch.command, self._files)
            return None
        if (code := self._check.poll()) is None:
            self._files.trim_output()
            return None
        self._check, self._next_at = None, time.time() + (self._watch.every or 0)
        self._last = Outcome("trigger", self._files.last_output(), exit_code=code)
        if code in _NOT_STARTED:
            return self.so_far("check_failed")
        is_met = (
            self._has_changed(code)
            if self._watch.until == "changes"
            else (code == 0) == (self._watch.until == "succeeds")
        )
        self._files.trim_output()
        return self.so_far("met") if is_met else None

    def so_far(self, ended: Ending) -> Outcome:
        outcome = self._last or Outcome("trigger", self._files.last_output())
        return outcome._replace(ended=ended)

    def stop(self) -> None:
        if self._check is None or self._check.poll() is not None:
            return
        with suppress(OSError):
            if sys.platform == "win32":
                self._check.kill()
            else:
                os.killpg(self._check.pid, signal.SIGKILL)
            self._check.wait()

    def _has_changed(self, code: int) -> bool:
        """Whether the exit code or the output differs from the first check's."""
        checksum = 0
        for path in self._files.outputs():
            with open(path, "rb") as file:
                while piece := file.read(_PIECE_BYTES):
                    checksum = crc32(piece, checksum)
        self._first = self._first or (code, checksum)
        return self._first != (code, checksum)


def _run(command: tuple[str, ...], files: WatchFiles) -> "subprocess.Popen[bytes]":
    try:
        with files.new_output() as output:
            return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **DETACHED)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        key = "watches.shell_line" if len(command[0].split()) > 1 else "watches.cannot_start"
        program = as_detail(command[0]) or "''"
        raise MindyouError("invalid_argument", key, field="command", program=program, cause=cause) from None


def _split(data: bytes) -> tuple[bytes, bytes]:
    """Return the lines that have ended, and the rest. A line that is too long to keep counts as ended."""
    end = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
    return (data, b"") if len(data) - end > _LINE_BYTES else (data[:end], data[end:])


def _status(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise _unreadable(path, error) from error


def _unreadable(path: str, error: OSError) -> MindyouError:
    return MindyouError("file_unavailable", "store.file_unreadable", field="file", path=path, cause=error.strerror)

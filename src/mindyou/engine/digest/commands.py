"""Running a command that the config file names for a section of the brief."""

import contextlib
import locale
import os
import signal
import subprocess
import sys
import threading
import time

from mindyou.model.errors import MindyouError

TIMEOUT_SECONDS = 10.0
_MOST_BYTES = 4_000


def output_of(command: str, folder: str) -> str:
    """Through the shell, with nothing on its input. One that prints too much is stopped, and its start is kept."""
    deadline, timeout = time.monotonic() + TIMEOUT_SECONDS, f"{TIMEOUT_SECONDS:g}"
    process = subprocess.Popen(
        command,
        shell=True,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        output = _read(process)
        if len(output) > _MOST_BYTES:
            return _decoded(output[:_MOST_BYTES]).rstrip("\ufffd") + "…"
        status = process.wait(max(0.0, deadline - time.monotonic()))
    except subprocess.TimeoutExpired:
        raise MindyouError("limit_exceeded", "digest.command_too_slow", seconds=timeout) from None
    finally:
        _end(process)
    if status:
        raise MindyouError("invalid_config", "digest.command_failed", status=status)
    return _decoded(output)


def _read(process: "subprocess.Popen[bytes]") -> bytes:
    """In a thread, because on Windows a pipe cannot be read with a time limit."""
    output: list[bytes] = []

    def read() -> None:
        assert process.stdout
        with process.stdout:
            output.append(process.stdout.read(_MOST_BYTES + 1))

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    reader.join(TIMEOUT_SECONDS)
    if not output:
        raise subprocess.TimeoutExpired(process.args, TIMEOUT_SECONDS)
    return output[0]


def _end(process: "subprocess.Popen[bytes]") -> None:
    if process.returncode is None:
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _decoded(output: bytes) -> str:
    return output.decode(locale.getencoding() if sys.platform == "win32" else "utf-8", "replace")

"""What a brief has before its list: the weather, and the owner's own sections. One that fails says so in a line."""

import contextlib
import locale
import os
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from mindyou.catalogue import Language, say
from mindyou.engine import faults
from mindyou.engine.runtime import LOCAL, Scope
from mindyou.engine.settings.loading import OWN_SETTINGS
from mindyou.language.secrets import mask
from mindyou.model.errors import MindyouError
from mindyou.model.text import clean, one_line
from mindyou.store import state

_COORDINATES = re.compile(r"(-?\d{1,2}(?:\.\d+)?) *[,，] *(-?\d{1,3}(?:\.\d+)?)")
_AT_ONCE = 8

TIMEOUT_SECONDS = 10.0
_MOST_BYTES = 4_000


def of_brief(scope: Scope, language: Language) -> list[str]:
    """The lines that open a brief. The sections are fetched in parallel, so that slow ones do not add up."""
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        found = pool.map(lambda section: _lines(scope, language, *section), _sections(scope, language))
        return [line for lines in found for line in lines]


def _sections(scope: Scope, language: Language) -> list[tuple[str, Callable[[], str]]]:
    """Each section's title, and a function that fetches its text."""
    # The config file's weather place and note are the operator's own, so other owners do not inherit them.
    own = scope.settings._asdict() if scope.owner == LOCAL else state.read(scope.db, scope.owner, OWN_SETTINGS) or {}
    sections: list[tuple[str, Callable[[], str]]] = []
    if own.get("weather_place"):
        sections.append(("", partial(_weather, scope, own["weather_place"], language)))
    sections.append(("", partial(str, own.get("digest_note", ""))))
    for section in scope.settings.digest_sections if scope.owner == LOCAL else ():
        sections.append((section.get("title", ""), partial(_configured, scope, section)))
    return sections


def _configured(scope: Scope, section: Mapping[str, str]) -> str:
    return output_of(section["command"], scope.runtime.home) if "command" in section else section["note"]


def _lines(scope: Scope, language: Language, title: str, read: Callable[[], str]) -> list[str]:
    """One section's lines, with secrets masked, or a line that says why it failed."""
    try:
        text = read()
    except MindyouError as error:
        text = say(language, "digest.section_failed", cause=error.phrase)
    except Exception as error:
        faults.record(scope.runtime.home, "digest", error)
        text = say(language, "digest.section_failed", cause=type(error).__name__)
    lines = [line for line in map(one_line, mask(clean(text)).splitlines()) if line]
    return [say(language, "digest.section", title=one_line(title)), *lines] if title and lines else lines


def _weather(scope: Scope, name: str, language: Language) -> str:
    from mindyou.channels import weather

    own_server = scope.settings.weather_url.rstrip("/")
    if point := _COORDINATES.fullmatch(name):
        place = weather.Place(say(language, "digest.weather"), float(point[1]), float(point[2]))
    else:
        place = weather.find_place(name, language, base_url=own_server or weather.GEOCODING_URL)
    today = scope.local(scope.now).date()
    return weather.forecast(place, today, base_url=own_server or weather.FORECAST_URL).describe().say(language)


def output_of(command: str, folder: str) -> str:
    """Run the command through the shell, with no input, and return its output.

    Raises if it fails or takes too long. One that prints too much is stopped, and the start of its output is returned.
    """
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
    """Read the output up to the limit. This uses a thread, because Windows cannot read a pipe with a timeout."""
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
    """Kill the command and its children, if it is still running."""
    if process.returncode is None:
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _decoded(output: bytes) -> str:
    return output.decode(locale.getencoding() if sys.platform == "win32" else "utf-8", "replace")

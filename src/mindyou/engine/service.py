"""Installing the worker as a user service, with systemd on Linux and launchd on macOS."""

import contextlib
import os
import plistlib
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence

from mindyou import files
from mindyou.model.errors import MindyouError
from mindyou.model.text import one_line, shorten

CONNECTION_VARIABLES = (
    *("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "all_proxy", "no_proxy"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"),
    *("PGHOST", "PGHOSTADDR", "PGPORT", "PGDATABASE", "PGUSER", "PGPASSWORD", "PGPASSFILE", "PGOPTIONS"),
    *("PGSERVICE", "PGSERVICEFILE", "PGSSLMODE", "PGSSLROOTCERT", "PGSSLCERT", "PGSSLKEY", "PGCHANNELBINDING"),
)
"""What a process needs from the user's environment to send pushes and to sign in to PostgreSQL."""

# A service starts with almost no environment. These also decide its store, zone, language and programs.
_INHERITED_VARIABLES = (
    *("MINDYOU_DATABASE_URL", "MINDYOU_OWNER", "TZ", "LANG", "LC_ALL", "LC_MESSAGES", "PATH"),
    *CONNECTION_VARIABLES,
)
_UNIT = "mindyou.service"
_LABEL = "mindyou.worker"
_UNLOADING_SECONDS = 25
_TIMEOUT_SECONDS = 60


def install(home: str, platform: str = sys.platform) -> str:
    """Install and start the service, and return the file written. Installing again restarts the worker.

    On Windows, or without a service manager, raises a MindyouError that gives the command to run instead.
    """
    # -P stops Python from importing a folder named mindyou in the working directory.
    command = [sys.executable, "-P", "-m", "mindyou", "worker"]
    if platform == "win32":
        raise MindyouError("not_allowed", "setup.service_windows_install", command=subprocess.list2cmdline(command))
    system = _Launchd() if platform == "darwin" else _Systemd()
    if not shutil.which(system.program):
        raise MindyouError("not_found", "setup.service_no_program", program=system.program, command=shlex.join(command))
    inherited = {name: os.environ[name] for name in _INHERITED_VARIABLES if os.environ.get(name)}
    system.install(command, {"MINDYOU_HOME": home, **inherited})
    return system.path()


def uninstall(platform: str = sys.platform) -> str | None:
    """Stop and remove the service. Returns the file removed, or None if it was not installed."""
    if platform == "win32":
        raise MindyouError("not_allowed", "setup.service_windows_uninstall")
    system = _Launchd() if platform == "darwin" else _Systemd()
    path = system.path()
    if not os.path.exists(path):
        return None
    system.stop()
    try:
        os.unlink(path)
    except OSError as error:
        raise MindyouError("file_unavailable", "store.file_unwritable", path=path, cause=error.strerror) from error
    return path


class _Systemd:
    """A systemd user unit."""

    program = "systemctl"

    def path(self) -> str:
        folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        return os.path.join(folder, "systemd", "user", _UNIT)

    def install(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        files.write_text(self.path(), _unit(command, environment))
        _run(self.program, "--user", "daemon-reload")
        _run(self.program, "--user", "enable", _UNIT)
        # Not `start`, which would leave a running worker with its old settings.
        _run(self.program, "--user", "restart", _UNIT)

    def stop(self) -> None:
        _run(self.program, "--user", "disable", "--now", _UNIT)


def _unit(command: Sequence[str], environment: Mapping[str, str]) -> str:
    lines = [
        "[Unit]",
        "Description=mindyou worker",
        "StartLimitIntervalSec=0",
        "",
        "[Service]",
        f"ExecStart={' '.join(map(_quoted, command))}",
        *(f"Environment={_quoted(f'{name}={value}')}" for name, value in environment.items()),
        "Restart=always",
        "RestartSec=5",
        # The worker prints reminders' text, which must stay out of the journal. Faults go to stderr.
        "StandardOutput=null",
        "StandardError=journal",
        "",
        "[Install]",
        "WantedBy=default.target",
    ]
    return "\n".join(lines) + "\n"


def _quoted(word: str) -> str:
    """Quote one word for a unit file."""
    escapes = {"\\": "\\\\", '"': '\\"', "%": "%%", "\n": "\\n", "\r": "\\r"}
    return '"' + word.translate(str.maketrans(escapes)) + '"'


class _Launchd:
    """A launchd agent."""

    program = "launchctl"

    def path(self) -> str:
        return os.path.expanduser(f"~/Library/LaunchAgents/{_LABEL}.plist")

    def install(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        agent = {
            "Label": _LABEL,
            "ProgramArguments": list(command),
            "EnvironmentVariables": dict(environment),
            "RunAtLoad": True,
            "KeepAlive": True,
        }
        files.write_text(self.path(), plistlib.dumps(agent).decode())
        self.stop()
        _run(self.program, "enable", _target())
        _run(self.program, "bootstrap", _domain(), self.path())

    def stop(self) -> None:
        if not _is_loaded():
            return
        # bootout may fail or return while the worker is still stopping, so poll until the agent is unloaded.
        with contextlib.suppress(MindyouError):
            _run(self.program, "bootout", _target())
        deadline = time.monotonic() + _UNLOADING_SECONDS
        while _is_loaded():
            if time.monotonic() > deadline:
                _run(self.program, "bootout", _target())
                return
            time.sleep(0.2)


def _is_loaded() -> bool:
    try:
        _run(_Launchd.program, "print", _target())
    except MindyouError:
        return False
    return True


def _domain() -> str:
    return f"gui/{os.getuid()}"


def _target() -> str:
    return f"{_domain()}/{_LABEL}"


def _run(*command: str) -> None:
    """Run a service manager's command. Raises MindyouError, with its stderr, if it fails."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=_TIMEOUT_SECONDS
        )
        cause = done.returncode and (shorten(one_line(done.stderr), 300) or f"exit {done.returncode}")
    except (OSError, subprocess.TimeoutExpired) as error:
        cause = str(error)
    if cause:
        raise MindyouError("not_allowed", "setup.service_refused", command=shlex.join(command), cause=cause)

"""Where hosts and mindyou run: a throw-away home, a fresh environment, only loopback, and private process ids.

The test itself stays outside. It sees the sandbox's files at the same paths, and serves it through `listen`.
"""

import functools
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support import requirements
from tests.support.hosts import install
from tests.support.hosts.waiting import PATIENCE

MINDYOU = Path(sys.executable).with_name("mindyou")
SYSTEM_PATH = "/usr/bin:/bin"
UNSHARE = ["unshare", "--map-root-user", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
HOST_CONFIGURATION = ["/etc/claude-code", "/etc/codex", "/etc/gemini-cli", "/etc/hermes", "/etc/opencode"]
HOST_PROGRAMS = [f"/usr/bin/{name}" for name in ("claude", "codebuddy", "codex", "dsh", "gemini", "hermes", "opencode")]


class Sandbox:
    def __init__(self, visible=()):
        """`visible` names more folders to show, of those that lie in /tmp or the real home."""
        if problem := _namespace_problem():
            requirements.missing(f"hosts run only in Linux namespaces, which are unavailable: {problem}")
        # Not under tmp_path: hosts keep Unix sockets in their home, and such a path has only 108 bytes.
        self.root = Path(tempfile.mkdtemp(prefix="sandbox-", dir="/tmp")).resolve()
        self.home = self.root / "home"
        self.project = self.home / "project"
        self.logs = self.root / "logs"
        for folder in (self.project, self.logs, self.root / "bin", self.root / "tmp"):
            folder.mkdir(parents=True)
        self.env = {
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "PATH": f"{self.root / 'bin'}:{SYSTEM_PATH}",
            "SHELL": "/bin/bash",
            "TERM": "xterm-256color",
            "TMPDIR": str(self.root / "tmp"),
            "TZ": "Asia/Shanghai",
        }
        self._visible = [self.root, *visible]
        self._started = []

    def __enter__(self):
        self._control, inside = socket.socketpair()
        self._control.settimeout(PATIENCE)
        mounts = json.dumps({"paths": _hidden(), "kept": _kept(self._visible)})
        command = [*UNSHARE, sys.executable, "-I", Path(__file__).with_name("sandbox_init.py"), mounts]
        with inside:
            self._init = subprocess.Popen(command, stdin=inside, env=self.env, cwd="/")
        if not self._control.recv(1):
            self.__exit__()
            raise RuntimeError("The sandbox did not start; its error is on stderr.")
        return self

    def __exit__(self, *error):
        self._control.close()
        self._init.wait(PATIENCE)
        for process in self._started:
            process.communicate(timeout=PATIENCE)
        shutil.rmtree(self.root)

    def run(self, program, *arguments, input="", env=None, check=True):
        """Run a command in the project folder to its end. "mindyou" is the program under test."""
        # Files, not pipes: a daemon that the command leaves behind would keep a pipe open.
        with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
            process = self._popen([program, *arguments], env, stdout=stdout, stderr=stderr)
            try:
                process.communicate(input, timeout=PATIENCE)
            except subprocess.TimeoutExpired:
                self._started.append(process)
            stdout.seek(0)
            stderr.seek(0)
            result = subprocess.CompletedProcess([program, *arguments], process.poll(), stdout.read(), stderr.read())
        if result.returncode is None or (check and result.returncode != 0):
            ending = "did not end" if result.returncode is None else f"exited with {result.returncode}"
            raise AssertionError(f"{result.args} {ending}.\n{result.stdout}\n{result.stderr}")
        return result

    def start(self, program, *arguments, env=None, **streams):
        """Start a command that ends with the sandbox at the latest. `Process` wraps this."""
        self._started.append(self._popen([program, *arguments], env, **streams))
        return self._started[-1]

    def kill(self, pid):
        """SIGKILL one process, by its id inside the sandbox."""
        self.run("sh", "-c", 'kill -KILL "$0"', pid)

    def listen(self):
        """A socket that listens on the sandbox's loopback, for a server that runs in the test."""
        self._control.sendall(b".")
        _, (handle,), _, _ = socket.recv_fds(self._control, 1, 1)
        os.set_inheritable(handle, False)
        return socket.socket(fileno=handle)

    def put_on_path(self, name, program):
        link = self.root / "bin" / name
        link.unlink(missing_ok=True)
        link.symlink_to(program)

    def seed(self, path, content):
        """Write a file below the home unless it is there already. Content that is not text is written as JSON."""
        file = self.home / path
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
        return file

    def _popen(self, command, env, **streams):
        namespaces = f"/proc/{self._init.pid}/ns"
        enter = [
            shutil.which("nsenter"),
            "--preserve-credentials",
            f"--user={namespaces}/user",
            f"--net={namespaces}/net",
            f"--mount={namespaces}/mnt",
            f"--pid={namespaces}/pid_for_children",
        ]
        program = MINDYOU if command[0] == "mindyou" else command[0]
        command = [*enter, "env", f"--chdir={self.project}", program, *map(str, command[1:])]
        return subprocess.Popen(
            command, env=self.env | (env or {}), stdin=subprocess.PIPE, text=True, start_new_session=True, **streams
        )


@functools.cache
def _namespace_problem():
    if not all(shutil.which(name, path=SYSTEM_PATH) for name in ("unshare", "nsenter", "mount")):
        return "unshare, nsenter and mount (util-linux) are needed"
    attempt = subprocess.run([*UNSHARE, "true"], env={"PATH": SYSTEM_PATH}, capture_output=True, text=True)
    return (attempt.stderr.strip() or "unshare failed") if attempt.returncode else None


def _hidden():
    import pwd  # absent on Windows, where this module must still import

    homes = [user.pw_dir for user in pwd.getpwall() if user.pw_uid == os.getuid() and user.pw_dir != "/"]
    return [*HOST_PROGRAMS, *HOST_CONFIGURATION, *homes, "/run", "/tmp"]


def _kept(visible):
    folders = [*visible, requirements.ROOT, sys.prefix, sys.base_prefix, Path(sys._base_executable).parent]
    if install.FOLDER.exists():
        folders.append(install.FOLDER)
    if node := shutil.which("node"):
        folders.append(Path(node).resolve().parents[1])
    return sorted({spelling for folder in folders for spelling in (str(folder), os.path.realpath(folder))})

"""A throw-away PostgreSQL cluster, reached only through a socket in its own folder."""

import contextlib
import glob
import itertools
import os
import select
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from urllib.parse import quote, urlsplit

import psycopg

from mindyou.store.opening import connect

HINT = "install PostgreSQL's server (Debian: apt-get install postgresql)"
QUICK = ("fsync=off", "full_page_writes=off", "shared_buffers=32MB")
"""What is committed still survives a crash of the server, though not of the machine."""

_TEMPLATE = "migrated"


def programs():
    """The folder of the server's programs, or None. Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


class Cluster:
    def __init__(self, settings=QUICK):
        self._settings = settings
        self._numbers = itertools.count()
        self._server = None
        self._has_template = False
        # The server refuses to run as root.
        self._account = {"user": "postgres", "group": "postgres", "extra_groups": []} if os.geteuid() == 0 else {}

    def __enter__(self):
        # A socket's path may be only about 100 bytes long, which rules out pytest's folders.
        self.folder = Path(tempfile.mkdtemp(prefix="mindyou-pg-", dir="/tmp"))
        try:
            if self._account:
                shutil.chown(self.folder, "postgres")
            options = ("--no-sync", "--auth=trust", "--username=mindyou", "--encoding=UTF8", "--locale=C")
            assert self._launch("initdb", *options).wait() == 0, self.log()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        settings = ("listen_addresses=", f"unix_socket_directories={self.folder}", *self._settings)
        self._server = self._launch("postgres", *(f"--{setting}" for setting in settings))
        deadline = time.monotonic() + 60
        while True:
            with contextlib.suppress(psycopg.OperationalError):
                return self.run("SELECT 1")
            assert self._server.poll() is None and time.monotonic() < deadline, self.log()
            time.sleep(0.05)

    def crash(self):
        """Stop with no checkpoint, so that the next start recovers from the log."""
        if self._server:
            self._server.send_signal(signal.SIGQUIT)
            self._server.wait()
            self._server = None

    def url(self, name):
        return f"postgresql://mindyou@/{name}?host={quote(str(self.folder))}"

    def run(self, sql):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(sql)

    def log(self):
        return (self.folder / "log").read_text()

    @contextlib.contextmanager
    def database(self, options=""):
        """The URL of a database with no tables."""
        name = f"store{next(self._numbers)}"
        self.run(f"CREATE DATABASE {name} {options}")
        yield self.url(name)
        self.run(f"DROP DATABASE {name} WITH (FORCE)")

    def store(self):
        """The URL of an empty store. Copying one is quicker than migrating."""
        if not self._has_template:
            self.run(f"CREATE DATABASE {_TEMPLATE}")
            self._has_template = True
            connect("", self.url(_TEMPLATE)).close()
        # Since version 15 the default is to copy through the log, which is slower for a small database.
        is_recent = int((self.folder / "data/PG_VERSION").read_text()) >= 15
        return self.database(f"TEMPLATE {_TEMPLATE} {'STRATEGY FILE_COPY' if is_recent else ''}")

    def _launch(self, program, *arguments):
        with open(self.folder / "log", "a") as log:
            return subprocess.Popen(
                [programs() / program, "-D", self.folder / "data", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.folder,
                env={"PATH": os.defpath, "LC_ALL": "C"},
                **self._account,
            )


class Proxy:
    """A loopback port that passes traffic on to a cluster, and drops it while `silent` is true."""

    def __init__(self, cluster):
        self.silent = False
        self._path = str(cluster.folder / ".s.PGSQL.5432")
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._relay, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._thread.join()
        self._listener.close()

    def url(self, direct_url):
        """The address of the same database through the proxy."""
        return f"postgresql://mindyou@127.0.0.1:{self._listener.getsockname()[1]}{urlsplit(direct_url).path}"

    def _relay(self):
        peers = {}
        while not self._closed.is_set():
            for ready in select.select([self._listener, *peers], [], [], 0.05)[0]:
                if ready is self._listener:
                    client, server = ready.accept()[0], socket.socket(socket.AF_UNIX)
                    server.connect(self._path)
                    peers |= {client: server, server: client}
                elif ready in peers and not self._pass_on(ready, peers[ready]):
                    other = peers.pop(ready)
                    peers.pop(other).close()
                    other.close()
        for each in peers:
            each.close()

    def _pass_on(self, source, target):
        """Returns whether the connection is still open."""
        try:
            data = source.recv(65536)
            if not self.silent:
                target.sendall(data)
        except OSError:
            return False
        return bool(data)

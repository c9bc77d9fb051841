"""Process 1 of a sandbox, run as a script. When it exits, the kernel ends every other process there.

Its standard input is a socket to the test. It hands over loopback listeners on request, and exits when that
socket closes, so a sandbox cannot outlive even a test run that was killed.
"""

import fcntl
import json
import os
import signal
import socket
import struct
import subprocess
import sys
from pathlib import Path

SIOCSIFFLAGS = 0x8914
IFF_UP = 0x1


def raise_loopback():
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))


def hide(paths, kept):
    """Cover the paths with empty ones, then bring back the kept folders that lay below them."""
    handles = {folder: os.open(folder, os.O_PATH) for folder in sorted(kept)}
    for path in paths:
        if os.path.isdir(path):
            mount("-t", "tmpfs", "hidden", path)
        elif os.path.exists(path):
            mount("--bind", os.devnull, os.path.realpath(path))
    for folder, handle in handles.items():
        if not os.path.exists(folder):
            Path(folder).mkdir(parents=True)
            mount("--rbind", f"/proc/self/fd/{handle}", folder, pass_fds=[handle])


def mount(*arguments, pass_fds=()):
    subprocess.run(["mount", "--no-mtab", "--no-canonicalize", *arguments], check=True, pass_fds=pass_fds)


def main():
    raise_loopback()
    hide(**json.loads(sys.argv[1]))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # reaps orphans, which would otherwise look alive
    test = socket.socket(fileno=0)
    test.sendall(b".")
    while test.recv(1):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            socket.send_fds(test, [b"."], [listener.fileno()])


if __name__ == "__main__":
    main()

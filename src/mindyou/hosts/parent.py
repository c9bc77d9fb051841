"""Inspecting the parent process. For some hosts, only their command line shows that a run is scripted."""

import os
import sys


def arguments() -> list[str]:
    """Return the parent's command line, with the program first, or [] if the system does not tell."""
    try:
        with open(f"/proc/{os.getppid()}/cmdline", "rb") as file:
            return os.fsdecode(file.read(1 << 16)).rstrip("\0").split("\0")
    except OSError:
        return [] if sys.platform == "win32" else _listed_by_ps()


def is_piped() -> bool:
    """Whether the parent's stdin or stdout is known not to be a terminal."""
    try:
        ends = [os.readlink(f"/proc/{os.getppid()}/fd/{number}") for number in (0, 1)]
    except OSError:
        return False
    return not all(end.startswith(("/dev/pts/", "/dev/tty")) for end in ends)


def _listed_by_ps() -> list[str]:
    import subprocess

    try:
        listing = subprocess.run(["/bin/ps", "-ww", "-o", "args=", "-p", str(os.getppid())], capture_output=True)
    except OSError:
        return []
    return os.fsdecode(listing.stdout).split()

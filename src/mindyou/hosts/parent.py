"""Inspecting the parent process. For some hosts, only their command line shows that a run is scripted.

Linux's /proc is read directly, since importing psutil would slow every hook. Other systems use psutil.
"""

import os
import sys


def arguments() -> list[str]:
    """Return the parent's command line, with the program first, or [] if the system does not tell."""
    try:
        if sys.platform == "linux":
            with open(f"/proc/{os.getppid()}/cmdline", "rb") as file:
                return os.fsdecode(file.read(1 << 16)).rstrip("\0").split("\0")
    except OSError:
        return []
    import psutil

    try:
        return psutil.Process(os.getppid()).cmdline()
    except psutil.Error:
        return []


def ancestor_programs() -> list[str]:
    """Return the programs of the parent, its parent and so on, as far as the system tells."""
    import contextlib

    import psutil

    programs: list[str] = []
    with contextlib.suppress(psutil.Error):
        programs.extend(each.exe() for each in psutil.Process().parents())
    return programs


def is_piped() -> bool:
    """Whether the parent is known not to be talking to a terminal."""
    try:
        if sys.platform == "linux":
            ends = [os.readlink(f"/proc/{os.getppid()}/fd/{number}") for number in (0, 1)]
            return not all(end.startswith(("/dev/pts/", "/dev/tty")) for end in ends)
        return _leaves_terminal_alone()
    except OSError:
        return False


def _leaves_terminal_alone() -> bool:
    """Whether the parent has no terminal, or one that still reads whole lines. An interactive host reads each key."""
    if sys.platform == "win32":
        return False
    import termios

    import psutil

    try:
        if (terminal := psutil.Process(os.getppid()).terminal()) is None:
            return True
        handle = os.open(terminal, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
        try:
            return bool(termios.tcgetattr(handle)[3] & termios.ICANON)
        finally:
            os.close(handle)
    except (psutil.Error, termios.error):
        return False

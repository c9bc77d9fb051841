"""Finding rule files, and telling whether any has changed. The idle hook loads this, so it imports little."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable
from operator import attrgetter
from typing import TYPE_CHECKING

from mindyou.catalogue import Language

if TYPE_CHECKING:
    from mindyou.model.rule import Origin

FORMAT = 5
"""Part of the fingerprint. Raise it whenever the form of a cached rule or index changes."""
_ENDINGS = (".md", ".MD", ".Md", ".mD", ".mdc", ".MDC")
# The change time also catches a copy that keeps its modification time, and a change of permissions.
_VERSION = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size")
_COARSEST_TICK_NANOSECONDS = 2 * 10**9

_listings: dict[str, tuple[tuple[int, ...], tuple[list[bytes], int]]] = {}


class Folder:
    """A folder of rule files, and the origin that its rules get.

    It is not a NamedTuple, because defining one would cost the idle hook more than the rest of this module.
    """

    def __init__(self, origin: Origin, path: str) -> None:
        self.origin = origin
        self.path = path


def rule_folders(
    language: Language, *, project: str | None = None, home: str | None = None, extra: str | None = None
) -> list[Folder]:
    """Return the folders to read. A later one overrides an earlier one.

    `project` is the project's root, and `home` is mindyou's home folder.
    """
    folders = [Folder("built-in", os.path.join(os.path.dirname(__file__), "builtin", language))]
    personal = os.path.join(home, "rules") if home else None
    shared = os.path.join(project, ".mindyou", "rules") if project else None
    # For a conversation in the user's home directory, the two are one folder.
    if shared and shared != personal:
        folders.append(Folder("project", shared))
    if personal:
        folders.append(Folder("personal", personal))
    if extra:
        folders.append(Folder("extra", extra))
    return folders


def project_root(folder: str, user_home: str) -> str | None:
    """Return the folder whose `.mindyou/rules` apply in `folder`, or None if that is not an absolute path.

    An agent moves about as it works. So in a Git repository this is the nearest parent that has rules, or else the
    repository's top. Elsewhere it is `folder` itself. The search stops below `user_home`.
    """
    if not os.path.isabs(folder):
        return None
    start = here = os.path.normpath(folder)
    nearest = None
    while here != user_home and here != os.path.dirname(here):
        if nearest is None and os.access(os.path.join(here, ".mindyou", "rules"), os.F_OK):
            nearest = here
        if os.access(os.path.join(here, ".git"), os.F_OK):
            return nearest or here
        here = os.path.dirname(here)
    return start


def is_in_repository(folder: str) -> bool:
    """Whether the folder, or one above it, is the top of a Git repository."""
    return is_in_or_above(folder, ".git")


def is_in_or_above(folder: str, path: str) -> bool:
    """Whether the relative path exists in the folder, or in one of its parents."""
    while not os.path.exists(os.path.join(folder, path)):
        if folder == os.path.dirname(folder):
            return False
        folder = os.path.dirname(folder)
    return True


def rule_files(folder: Folder) -> list[str]:
    """Return the names of the rule files, sorted. A missing folder has none; an unreadable one raises OSError."""
    return sorted(_names(folder))


def fingerprint(folders: Iterable[Folder]) -> str:
    """Return a text that changes whenever a rule file is added, edited, renamed or removed.

    Take it before reading the files, so that an edit made meanwhile shows as a change at the next event.
    """
    parts = [str(FORMAT)]
    for folder in folders:
        try:
            names, listing = _listing(folder)
            if names:
                parts.append(f"{folder.origin}:{listing:x}:{hash(_versions(folder.path, names)):x}")
        except OSError:
            parts.append(f"{folder.origin}:unreadable")
    return " ".join(parts)


def _listing(folder: Folder) -> tuple[list[bytes], int]:
    """Return the rule files' names and a hash of them, reusing the last answer while the folder is unchanged."""
    version = _version(os.fsencode(folder.path))
    if (known := _listings.get(folder.path)) and known[0] == version:
        return known[1]
    joined = os.fsencode("/".join(_names(folder)))
    # Hash an integer: the hash of a text differs from one process to the next.
    listing = (joined.split(b"/") if joined else [], hash(int.from_bytes(os.fsencode(folder.path) + joined)))
    # Do not remember a folder that has just changed: another change in the same clock tick would not show in its times.
    if version and time.time_ns() - max(version[:2]) > _COARSEST_TICK_NANOSECONDS:
        _listings[folder.path] = (version, listing)
    return listing


def _names(folder: Folder) -> list[str]:
    try:
        names = os.listdir(folder.path)
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [name for name in names if name.endswith(_ENDINGS) and name[0] != "." and name != "README.md"]


def _versions(path: str, names: list[bytes]) -> tuple[object, ...]:
    """Return the times and size of each file."""
    if os.stat in os.supports_dir_fd:
        # With the folder open, the system need not walk its path again for every file.
        handle = os.open(path, os.O_RDONLY)
        try:
            return tuple([_VERSION(os.stat(name, dir_fd=handle)) for name in names])
        except OSError:
            pass  # A file is gone or is a broken link. The slower way below allows for that.
        finally:
            os.close(handle)
    return tuple(_version(os.path.join(os.fsencode(path), name)) for name in names)


def _version(path: bytes) -> tuple[int, ...]:
    """Return a path's times and size, or nothing if it cannot be reached."""
    try:
        return _VERSION(os.stat(path))
    except OSError:
        return ()

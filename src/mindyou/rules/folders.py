"""Where rule files are, and whether any has changed. The hook asks this on every event."""

from __future__ import annotations

import os
from collections.abc import Iterable
from operator import attrgetter

from mindyou.catalogue import Language
from mindyou.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from mindyou.model.rule import Origin

FORMAT = 3
"""Raised whenever a stored index or rule would be read differently; it is part of the stamp."""
_ENDINGS = (".md", ".MD", ".Md", ".mD")
# The change time also catches a copy that keeps its modification time, and a change of permissions.
_VERSION = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size")


class Folder:
    """Not a NamedTuple, as defining one would cost the idle hook more than the rest of this module."""

    def __init__(self, origin: Origin, path: str) -> None:
        self.origin = origin
        self.path = path


def rule_folders(
    language: Language, *, project: str | None = None, home: str | None = None, extra: str | None = None
) -> list[Folder]:
    """Weakest first. `project` is the project's root and `home` is mindyou's."""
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


def project_root(folder: str) -> str:
    """In a Git repository, the nearest folder that has rules, or else its top: an agent moves about as it works."""
    start = here = os.path.abspath(folder)
    nearest, home = None, os.path.expanduser("~")
    while here != home and here != os.path.dirname(here):
        if nearest is None and os.access(os.path.join(here, ".mindyou", "rules"), os.F_OK):
            nearest = here
        if os.access(os.path.join(here, ".git"), os.F_OK):
            return nearest or here
        here = os.path.dirname(here)
    return start


def rule_files(folder: Folder) -> list[str]:
    """File names in order. A folder that does not exist has none; one that cannot be read raises OSError."""
    return sorted(_names(folder))


def stamp(folders: Iterable[Folder]) -> str:
    """Changes whenever a rule file is added, edited, renamed or removed. Take it before loading."""
    parts = [str(FORMAT)]
    for folder in folders:
        try:
            if names := _names(folder):
                # Unlike that of a text, the hash of an integer is the same in every process.
                listing = hash(int.from_bytes(os.fsencode("/".join([folder.path, *names]))))
                parts.append(f"{folder.origin}:{listing:x}:{hash(_versions(folder.path, names)):x}")
        except OSError:
            parts.append(f"{folder.origin}:unreadable")
    return " ".join(parts)


def _names(folder: Folder) -> list[str]:
    try:
        names = os.listdir(folder.path)
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [name for name in names if name.endswith(_ENDINGS) and name[0] != "." and name != "README.md"]


def _versions(path: str, names: list[str]) -> tuple[object, ...]:
    if os.stat in os.supports_dir_fd:
        # With the folder open, the system need not walk its path again for every file.
        handle = os.open(path, os.O_RDONLY)
        try:
            return tuple([_VERSION(os.stat(name, dir_fd=handle)) for name in names])
        except OSError:
            pass  # One file is gone or is a broken link, so take them singly.
        finally:
            os.close(handle)
    return tuple(_version(os.path.join(path, name)) for name in names)


def _version(path: str) -> object:
    try:
        return _VERSION(os.stat(path))
    except OSError:
        return 0

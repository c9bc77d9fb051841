"""Where rule files are, and whether any has changed. The hook asks this on every event."""

import os
from binascii import crc32
from collections.abc import Iterable
from typing import NamedTuple

from mindyou.catalogue import Language
from mindyou.model.rule import Origin
from mindyou.rules.index import FORMAT


class Folder(NamedTuple):
    origin: Origin
    path: str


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


def rule_files(folder: Folder) -> list[str]:
    """File names in order. A folder that does not exist has none; one that cannot be read raises OSError."""
    try:
        names = os.listdir(folder.path)
    except (FileNotFoundError, NotADirectoryError):
        return []
    return sorted(name for name in names if name[-3:].lower() == ".md" and name[0] != "." and name != "README.md")


def stamp(folders: Iterable[Folder]) -> str:
    """Changes whenever a rule file is added, edited, renamed or removed. Take it before loading."""
    parts = [str(FORMAT)]
    for folder in folders:
        try:
            names = rule_files(folder)
        except OSError:
            parts.append(f"{folder.origin}:unreadable")
            continue
        if names:
            prefix = os.path.join(folder.path, "")
            versions = repr([_version(prefix + name) for name in names]).encode()
            parts.append(f"{folder.origin}:{crc32(os.fsencode(prefix + '/'.join(names))):x}:{crc32(versions):x}")
    return " ".join(parts)


def _version(path: str) -> int:
    try:
        status = os.stat(path)
    except OSError:
        return 0
    # The change time also catches a copy that keeps its modification time, and a change of permissions.
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size))

"""An installer's edits to a host's files, collected in memory and then written together."""

import contextlib
import json
import os
from pathlib import Path

from mindyou import files
from mindyou.hosts import json_file, record
from mindyou.hosts.json_file import JsonFile
from mindyou.model.errors import MindyouError

_LARGEST_BYTES = 64 * 1024 * 1024
_SKILLS = Path(__file__).parents[1] / "skills"


class Changes:
    """Pending edits to one host's files.

    Nothing is written before `commit_install` or `commit_uninstall`, so a file that cannot be parsed stops the whole
    installation. If a write fails, the earlier ones are rolled back.
    """

    def __init__(self, folder: str) -> None:
        self.folder = folder
        earlier = record.read(folder)
        self._is_first_install = earlier is None
        self._earlier_files = earlier.files if earlier else ()
        self._found_empty = list(earlier.found_empty) if earlier else []
        self._texts: dict[str, str | None] = {}
        self._added: list[str] = []

    def read(self, path: str) -> str:
        """Return a file's text, with any pending edit applied, or "" if there is no such file."""
        return (self._texts[path] if path in self._texts else _on_disk(path)) or ""

    def write(self, path: str, text: str | None) -> None:
        """Set the new text of one of the user's files. None deletes the file."""
        self._texts[path] = text

    def add_file(self, path: str, text: str) -> None:
        """Add a file that belongs to mindyou, which uninstalling deletes. Refuses to overwrite someone else's file."""
        if path not in self._earlier_files and _on_disk(path) not in (None, text):
            raise MindyouError("already_exists", "hosts.in_the_way", path=path)
        self._added.append(path)
        self.write(path, text)

    def add_skill(self, name: str, skills_folder: str) -> None:
        """Add every file of a bundled skill to the host's skills folder."""
        for source in sorted((_SKILLS / name).rglob("*")):
            if source.is_file() and "__pycache__" not in source.parts:
                self.add_file(os.path.join(skills_folder, source.relative_to(_SKILLS)), source.read_text("utf-8"))

    def json(self, path: str) -> JsonFile:
        """Return a JSON file, with pending edits applied, for reading. Change it with `put_json` and `remove_json`."""
        return JsonFile(path, self.read(path))

    def put_json(self, path: str, place: json_file.Path, value: object) -> None:
        """Set a value in a JSON file. A first install notes which containers were empty, for `remove_json`."""
        document = self.json(path)
        if self._is_first_install and self.read(path):
            empty = [place[:depth] for depth in range(len(place)) if document.get(place[:depth]) in ({}, [])]
            self._found_empty += [[path, *each] for each in empty]
        document.put(place, value)
        self.write(path, document.text)

    def remove_json(self, path: str, place: json_file.Path) -> None:
        """Remove a value, and any container or file that this leaves empty, unless it was empty before the install."""
        document = self.json(path)
        if document.get(place) is None:
            return
        document.remove(place)
        while (place := place[:-1]) and not document.get(place) and [path, *place] not in self._found_empty:
            document.remove(place)
        is_bare = document.text.strip() == "{}" and [path] not in self._found_empty and not os.path.islink(path)
        self.write(path, None if is_bare else document.text)

    def commit_install(self, program: list[str]) -> list[str]:
        """Write the edits and the installation record, and return the paths that changed."""
        variables = {name: value for name in record.STORE_VARIABLES if (value := os.environ.get(name))}
        if "MINDYOU_HOME" in variables:
            variables["MINDYOU_HOME"] = os.path.abspath(os.path.expanduser(variables["MINDYOU_HOME"]))
        facts = record.Record(program, variables, self._added, self._found_empty)._asdict()
        # The record goes first, so that whatever an interrupted installation leaves can be uninstalled.
        return self._commit({record.path_in(self.folder): json.dumps(facts, indent=2) + "\n", **self._all_texts()})

    def commit_uninstall(self) -> list[str]:
        """Write the edits, delete mindyou's own files and the record, and return the paths that changed."""
        return self._commit({**self._all_texts(), record.path_in(self.folder): None})

    def _all_texts(self) -> dict[str, str | None]:
        """Return the pending texts, plus a deletion for each file of the last install that was not added again."""
        return {**dict.fromkeys(self._earlier_files), **self._texts}

    def _commit(self, texts: dict[str, str | None]) -> list[str]:
        before = {path: _on_disk(path) for path in texts}
        changed: list[str] = []
        try:
            for path, text in texts.items():
                if text != before[path]:
                    self._replace(path, text)
                    changed.append(path)
        except MindyouError:
            for path in reversed(changed):
                self._replace(path, before[path])
            raise
        return changed

    def _replace(self, path: str, text: str | None) -> None:
        """Write a file, or delete it along with the folders that this leaves empty inside the host's folder."""
        if text is not None:
            files.write_text(path, text)
            return
        try:
            os.unlink(path)
        except OSError as error:
            raise MindyouError("file_unavailable", "store.file_unwritable", path=path, cause=error.strerror) from error
        with contextlib.suppress(OSError):
            for folder in Path(path).parents:
                if Path(self.folder) not in folder.parents:
                    break
                folder.rmdir()


def _on_disk(path: str) -> str | None:
    if not os.path.exists(path):
        return None
    try:
        return files.read_bytes(path, _LARGEST_BYTES).decode("utf-8")
    except UnicodeDecodeError as error:
        raise MindyouError("invalid_file", "hosts.unparsable", path=path, cause=error) from error

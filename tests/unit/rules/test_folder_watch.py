"""A process that lasts sees every edit of a large folder at once, although it no longer looks at each file."""

import os
import shutil

import pytest

from mindyou.rules import folder_watch, folders
from mindyou.rules.folders import Folder, stamp


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "rules").mkdir()
    for number in range(150):
        (tmp_path / "rules" / f"{number}.md").write_text("advice")
    return tmp_path / "rules"


def settled_stamp(folder):
    (only,) = {stamp([Folder("personal", str(folder))]) for _ in range(10)}
    return only


def replace_folder(folder):
    shutil.copytree(folder.rename(folder.with_name("old")), folder)
    (folder / "7.md").write_text("other advice")


@pytest.mark.parametrize(
    "change",
    [
        lambda folder: (folder / "7.md").write_text("other advice"),
        lambda folder: os.utime(folder / "7.md", (1, 1)),
        lambda folder: (folder / "7.md").unlink(),
        lambda folder: (folder / "7.md").rename(folder / "seven.md"),
        lambda folder: (folder / "new.md").write_text("advice"),
        replace_folder,
    ],
)
def test_a_change_shows_at_the_next_look(folder, change):
    before = settled_stamp(folder)
    change(folder)
    assert settled_stamp(folder) != before


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_edit_under_another_name_shows_too(folder, link):
    (elsewhere := folder.with_name("elsewhere.md")).write_text("advice")
    link(elsewhere, folder / "linked.md")
    before = settled_stamp(folder)
    elsewhere.write_text("other advice")
    assert settled_stamp(folder) != before


@pytest.mark.parametrize("is_local", [True, False])
def test_files_are_looked_at_again_only_where_notices_cannot_be_trusted(folder, monkeypatch, is_local):
    monkeypatch.setattr(folder_watch, "_tells_of_every_change", lambda path: is_local)
    settled_stamp(folder)
    looks = []
    monkeypatch.setattr(folders, "_versions", lambda *_: looks.append(1))
    settled_stamp(folder)
    assert len(looks) == (0 if is_local and os.path.exists("/proc/sys/fs/inotify") else 10)

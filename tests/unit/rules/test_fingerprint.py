import os
import shutil
import time

import pytest

from mindyou.rules import folders


def test_remembered_listing_still_sees_edits_additions_and_removals(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "_COARSEST_TICK_NANOSECONDS", 0)
    personal = [folders.Folder("personal", str(tmp_path))]
    (tmp_path / "one.md").write_text("one")
    fingerprints = [folders.fingerprint(personal)]
    assert folders.fingerprint(personal) == fingerprints[0]
    for change in (
        lambda: (tmp_path / "one.md").write_text("one, edited"),
        lambda: (tmp_path / "two.md").write_text("two"),
        lambda: (tmp_path / "one.md").unlink(),
    ):
        time.sleep(0.02)  # File times come from the kernel's clock, which no test can pass in.
        change()
        fingerprints.append(folders.fingerprint(personal))
    assert len(set(fingerprints)) == 4


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/one.md").write_text("advice")
    return tmp_path / "rules"


def fingerprint_of(folder):
    return folders.fingerprint([folders.Folder("personal", str(folder))])


def replace_folder(folder):
    shutil.copytree(folder.rename(folder.with_name("old")), folder)
    (folder / "one.md").write_text("other advice")


@pytest.mark.parametrize(
    "change",
    [
        lambda folder: os.utime(folder / "one.md", (1, 1)),
        lambda folder: (folder / "one.md").rename(folder / "two.md"),
        replace_folder,
    ],
)
def test_a_touch_a_rename_or_a_new_folder_changes_the_fingerprint(folder, change):
    before = fingerprint_of(folder)
    change(folder)
    assert fingerprint_of(folder) != before


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_edit_under_another_name_changes_the_fingerprint(folder, link):
    (elsewhere := folder.with_name("elsewhere.md")).write_text("advice")
    link(elsewhere, folder / "linked.md")
    before = fingerprint_of(folder)
    elsewhere.write_text("other advice")
    assert fingerprint_of(folder) != before

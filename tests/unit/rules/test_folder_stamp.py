import time

from mindyou.rules import folders


def test_remembered_listing_still_sees_edits_additions_and_removals(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "_COARSEST_TICK_NANOSECONDS", 0)
    personal = [folders.Folder("personal", str(tmp_path))]
    (tmp_path / "one.md").write_text("one")
    stamps = [folders.stamp(personal)]
    assert folders.stamp(personal) == stamps[0]
    for change in (
        lambda: (tmp_path / "one.md").write_text("one, edited"),
        lambda: (tmp_path / "two.md").write_text("two"),
        lambda: (tmp_path / "one.md").unlink(),
    ):
        time.sleep(0.02)  # File times come from the kernel's clock, which no test can pass in.
        change()
        stamps.append(folders.stamp(personal))
    assert len(set(stamps)) == 4

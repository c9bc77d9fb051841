import os

from mindyou.rules.folders import fingerprint, rule_folders
from mindyou.rules.reading import load_rules


def write(path, front="trigger_event: always", advice="Advice."):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"---\n{front}\n---\n{advice}\n")


def test_later_folders_override_by_name(tmp_path):
    folders = rule_folders("en", project=str(tmp_path), home=str(tmp_path / "home"), extra=str(tmp_path / "extra"))
    winners = []
    for folder in (".mindyou/rules", "home/rules", "extra"):
        write(tmp_path / folder / "any.MD", "name: Disk_Space\ntrigger_event: always")
        winners += [rule.origin for rule in load_rules(folders).rules if rule.name.lower() == "disk_space"]
    assert winners == ["project", "personal", "extra"]
    assert [rule.origin for rule in load_rules(folders).overridden] == ["built-in", "project", "personal"]


def test_a_name_and_enabled_false_switch_off_a_built_in(tmp_path):
    write(tmp_path / "rules/disk_space.md", "enabled: false", "")
    loaded = load_rules(rule_folders("zh", home=str(tmp_path)))
    assert [rule.name for rule in loaded.rules if not rule.enabled] == ["disk_space"]
    assert loaded.problems == []


def test_broken_files_are_named_and_the_others_load(tmp_path):
    write(tmp_path / "bad.md", "trigger_event: [")
    write(tmp_path / "good.md")
    write(tmp_path / "twin.md", "name: good\ntrigger_event: always")
    (tmp_path / "folder.md").mkdir()
    (tmp_path / "huge.md").write_bytes(b"-" * 300_000)
    (tmp_path / "README.md").write_text("About these rules")
    loaded = load_rules(rule_folders("en", extra=str(tmp_path))[1:])
    assert [rule.name for rule in loaded.rules] == ["good"]
    assert [(os.path.basename(problem.path), problem.broken) for problem in loaded.problems] == [
        ("bad.md", True),
        ("folder.md", True),
        ("huge.md", True),
        ("twin.md", False),
    ]


def test_only_a_missing_extra_folder_is_a_problem(tmp_path):
    loaded = load_rules(rule_folders("en", project=str(tmp_path), home=str(tmp_path), extra=str(tmp_path / "typo")))
    assert [problem.path for problem in loaded.problems] == [str(tmp_path / "typo")]


def test_a_folder_past_the_limit_is_refused_whole(tmp_path):
    for number in range(20_001):
        (tmp_path / f"{number}.md").touch()
    loaded = load_rules(rule_folders("en", extra=str(tmp_path)))
    assert len(loaded.rules) == 8
    assert ["20,000" in problem.message.say("en") for problem in loaded.problems] == [True]


def test_the_fingerprint_follows_every_change(tmp_path):
    folders = rule_folders("en", extra=str(tmp_path))
    fingerprints = [fingerprint(folders)]
    for change in (
        lambda: write(tmp_path / "a.md"),
        lambda: write(tmp_path / "a.md", advice="Other advice."),
        lambda: os.utime(tmp_path / "a.md", (1, 1)),
        lambda: (tmp_path / "a.md").rename(tmp_path / "b.md"),
    ):
        change()
        fingerprints.append(fingerprint(folders))
    assert len(set(fingerprints)) == 5
    assert fingerprint(folders) == fingerprints[-1] != fingerprint(rule_folders("zh", extra=str(tmp_path)))

"""What each kind of watch takes for its event."""

import os
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from mindyou import MindyouError
from mindyou.engine import watch_files
from mindyou.engine.watches import targets
from mindyou.engine.watches.targets import NewFile, NewLine, OtherProcess, Watch

LOG = Path("app.log")


@pytest.fixture
def files(tmp_path):
    (tmp_path / "watches").mkdir()
    return watch_files.WatchFiles(str(tmp_path), "token")


@pytest.fixture
def lines():
    LOG.write_text("ready before\n")
    target = NewLine(str(LOG), "^ready|就绪")
    yield target
    target.stop()


def add(data):
    with LOG.open("ab") as file:
        file.write(data.encode() if isinstance(data, str) else data)


def ended(target):
    until = time.monotonic() + 30
    while not (outcome := target.look()):
        assert time.monotonic() < until
        time.sleep(0.01)
    return outcome


def test_file_appears():
    target = NewFile("out/report.pdf")
    assert target.look() is None
    os.makedirs("out/report.pdf")
    assert target.look().ended == "met"


def test_only_a_new_line_counts_even_if_it_is_written_in_parts(lines):
    assert lines.matched_already()
    add("not ready\nREADY\nrea")
    assert lines.look() is None
    add("dy now\nlater\n")
    assert lines.look().detail == "ready now"


def test_line_with_no_end_counts_once_it_stops_growing(lines):
    add("ready> ")
    assert lines.look() is None
    assert ended(lines).detail == "ready>"


@pytest.mark.parametrize("text", ["ready\n", "ready after!\n", "ready, and now much longer than it was\n"])
def test_truncated_file_is_read_from_its_start(lines, text):
    LOG.write_text(text)
    assert lines.look().detail == text.strip()


@pytest.mark.parametrize(("old", "new"), [("ready old\n", "x\n"), ("ready old", "x\n"), ("x\n", "ready new\n")])
def test_rotation_loses_no_line_of_either_file(lines, old, new):
    add(old)
    LOG.rename("app.log.1")
    LOG.write_text(new)
    assert lines.look().detail.startswith("ready")


def test_file_that_is_not_there_yet_is_read_from_its_start():
    target = NewLine(str(LOG), "ready")
    assert target.look() is None
    add("ready\n")
    assert target.look().detail == "ready"
    target.stop()


@pytest.mark.parametrize(
    ("data", "detail"),
    [
        (b"\x1b[32mready\x1b[0m\r\n", "ready"),
        (b"\xff\xfe\xfd" * 99 + b"\nready\n", "ready"),
        ("服务已经就绪，正在监听端口\n".encode("gbk"), "服务已经就绪，正在监听端口"),
    ],
    ids=["colours", "binary", "gbk"],
)
def test_lines_are_matched_as_text(lines, data, detail):
    add(data)
    assert lines.look().detail == detail


def test_slow_pattern_is_stopped():
    target = NewLine(str(LOG), r"^(a|a?)+(?<!b)\1{2}$")
    add("a" * 5000 + "!\n")
    with pytest.raises(MindyouError, match="too long"):
        target.look()
    target.stop()


def test_process_has_ended_before_it_is_reaped():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        target = OtherProcess(process.pid)
        assert target.look() is None
        process.stdin.close()
        assert ended(target).ended == "exited"


def test_later_process_with_the_same_id_is_not_the_one(monkeypatch):
    target = OtherProcess(os.getpid())
    assert target.look() is None
    monkeypatch.setattr(psutil._psplatform.Process, "create_time", lambda *_, **__: 1e9)
    assert target.look().ended == "exited"


@pytest.mark.parametrize(
    ("until", "check", "tries", "ending"),
    [
        ("succeeds", "test $n -ge 5", 5, "met"),
        ("fails", "test $n -lt 3", 3, "met"),
        ("changes", "echo $((n / 4))", 4, "met"),
        ("changes", "exit $((n / 2))", 2, "met"),
        ("succeeds", "no-such-program", 1, "check_failed"),
    ],
)
def test_poll_runs_until_its_condition(files, until, check, tries, ending):
    script = f"echo >> tries; n=$(wc -l < tries); {check}"
    outcome = ended(targets.start(Watch(("sh", "-c", script), until=until, every=0.001), files))
    assert (outcome.ended, len(Path("tries").read_text())) == (ending, tries)


def test_output_is_bounded_and_keeps_its_end(files):
    outcome = ended(targets.start(Watch(("sh", "-c", "yes 构建中 | head -n 2000000; echo the end")), files))
    assert outcome.detail.startswith("构建中\n")
    assert outcome.detail.endswith("构建中\nthe end")
    assert sum(map(os.path.getsize, files.outputs())) <= 2.1 * watch_files.OUTPUT_BYTES

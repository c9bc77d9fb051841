import subprocess

from mindyou.hosts import status_line
from tests.support.commands import mindyou, start


def test_line_names_the_next_reminder_and_counts_the_open_ones(runtime, engine, clock):
    assert status_line.line(runtime.scope()) == ""
    engine.add("Tidy up", until_done=True)
    assert status_line.line(runtime.scope()) == "⏰ 1 open"
    engine.add("Lunch", after=7200)
    engine.add("Tea\n\x1b[2Jtime", after=300)
    assert status_line.line(runtime.scope()) == "⏰ Tea [2Jtime · in 5 min · 3 open"
    clock.set("10:06")
    assert " · due · " in status_line.line(runtime.scope())


def test_command_neither_waits_for_input_nor_fails_loudly(throw_away_home):
    (throw_away_home / ".mindyou").mkdir()
    (throw_away_home / ".mindyou/mindyou.db").write_text("not a database" * 100)
    assert mindyou("statusline", stdin="{broken").stdout == "⏰ run mindyou doctor\n"
    with start("statusline", stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        assert process.wait(60) == 0

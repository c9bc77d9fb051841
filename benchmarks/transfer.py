"""How import and export grow with their input, and how long an import makes another writer wait."""

import json
import os
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

from benchmarks.measure import MINDYOU, Result, report, scratch_home, timed
from mindyou import Engine

SMALL, LARGE = 2_000, 20_000


def smart_reminder(path: Path, count: int) -> None:
    record = {"time_raw": "明天", "time_parsed": "2099-01-01", "created_at": "2026-05-24T10:30:00"}
    path.write_text(json.dumps([record | {"id": f"rem_{n}", "action": f"办第 {n} 件事"} for n in range(count)]))


def calendar(path: Path, count: int) -> None:
    event = "BEGIN:VEVENT\nUID:{0}\nSUMMARY:Meeting {0}\nDTSTART:20200106T090000\nRRULE:FREQ=WEEKLY\nEND:VEVENT\n"
    path.write_text(f"BEGIN:VCALENDAR\n{''.join(map(event.format, range(count)))}END:VCALENDAR\n")


def hermes(path: Path, count: int) -> None:
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("CREATE TABLE tasks (id INTEGER PRIMARY KEY, content, task_date, status, priority, recurring)")
        db.executemany("INSERT INTO tasks VALUES (?, 'task', NULL, 'pending', 0, 1)", [(2 * n,) for n in range(count)])


def import_seconds(path: Path, count: int) -> float:
    os.environ["MINDYOU_HOME"] = f"{path}.home"
    seconds, output = timed([MINDYOU, "import", str(path), "--json"])
    assert json.loads(output)["reminders"] == count, output
    return seconds


def growth(name: str, seconds: list[float]) -> Result:
    detail = f"{seconds[1]:.1f} s for {LARGE:,} against {seconds[0]:.1f} s for {SMALL:,}"
    return Result(f"{name}, ten times the rows", seconds[1] / seconds[0], "x", at_most=12, detail=detail)


def longest_wait(path: Path) -> Result:
    os.environ["MINDYOU_HOME"] = f"{path}.busy"
    waits = []
    with Engine() as engine, subprocess.Popen([MINDYOU, "import", path], stdout=subprocess.DEVNULL) as importing:
        engine.add("warm up", after=3600)
        while importing.poll() is None:
            start = time.perf_counter()
            engine.add("meanwhile", after=3600)
            waits.append(time.perf_counter() - start)
            time.sleep(0.02)
    assert importing.returncode == 0
    return Result("longest write during an import", max(waits) * 1000, "ms", detail=f"of {len(waits)} writes")


def main() -> None:
    results = []
    with scratch_home() as home:
        for write in (smart_reminder, calendar, hermes):
            seconds = []
            for count in (SMALL, LARGE):
                write(home / f"{write.__name__}{count}", count)
                seconds.append(import_seconds(home / f"{write.__name__}{count}", count))
            results.append(growth(f"import, {write.__name__}", seconds))
        exports, restores = [], []
        for count in (SMALL, LARGE):
            os.environ["MINDYOU_HOME"] = str(home / f"smart_reminder{count}.home")
            exports.append(timed([MINDYOU, "export", "--output", f"export{count}"])[0])
            restores.append(import_seconds(home / f"export{count}", count))
        results += [growth("export", exports), growth("import, export", restores)]
        results.append(longest_wait(home / f"smart_reminder{LARGE}"))
    report(results)


if __name__ == "__main__":
    main()

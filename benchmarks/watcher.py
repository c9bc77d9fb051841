"""What a watcher costs while it waits: one of each kind, side by side, on the local store."""

import contextlib
import os
import subprocess
import time

import psutil

from benchmarks.measure import MINDYOU, Result, report, scratch_home, timed

SECONDS = 60


def watcher_of(home, *options):
    """Start a watch, and return the process that holds its lock."""
    folder = home / ".mindyou/watches"
    before = set(folder.glob("*.lock"))
    timed([MINDYOU, "watch", "idle", f"--timeout={SECONDS * 2}", *options])
    (lock,) = set(folder.glob("*.lock")) - before
    for process in psutil.process_iter(["cmdline"]):
        with contextlib.suppress(psutil.Error):
            is_watcher = "mindyou.engine.watches.watcher" in (process.info["cmdline"] or ())
            if is_watcher and any(os.path.samefile(file.path, lock) for file in process.open_files()):
                return process
    raise AssertionError("the watcher is not running")


def cpu_seconds(process):
    return sum(process.cpu_times()[:2])


def main():
    with scratch_home() as home, subprocess.Popen(["sleep", str(SECONDS + 15)]) as other:
        (home / "app.log").write_text("starting\n" * 100_000)
        watchers = {
            "a command": watcher_of(home, "--", "sleep", str(SECONDS + 15)),
            "a process": watcher_of(home, f"--pid={other.pid}"),
            "a line in a file": watcher_of(home, "--file=app.log", "--match=ready|failed"),
            "a check every 30 s": watcher_of(home, "--until=succeeds", "--", "false"),
        }
        time.sleep(1)
        before = {name: cpu_seconds(process) for name, process in watchers.items()}
        time.sleep(SECONDS)
        results = []
        for name, process in watchers.items():
            share = (cpu_seconds(process) - before[name]) / SECONDS * 100
            results.append(Result(f"Watching {name}: memory", process.memory_info().rss / 2**20, "MB", at_most=30))
            results.append(Result(f"Watching {name}: CPU", share, "%", at_most=0.5))
        for process in watchers.values():
            started = process.children()
            for each in (process, *started):
                each.kill()
        other.kill()
    report(results)


if __name__ == "__main__":
    main()

"""What the benchmarks share: a scratch home, whole-process timing, and the table of results."""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

MINDYOU = str(Path(sys.executable).with_name("mindyou"))


class Result(NamedTuple):
    name: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    detail: str = ""

    @property
    def missed(self) -> bool:
        too_high = self.at_most is not None and self.value > self.at_most
        return too_high or (self.at_least is not None and self.value < self.at_least)


@contextlib.contextmanager
def scratch_home():
    """Replace this process's environment, which its children inherit, with one built from scratch."""
    before = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="mindyou-bench-") as home:
        os.environ.clear()
        os.environ.update(PATH=os.defpath, HOME=home, LANG="C.UTF-8", TZ="Asia/Shanghai")
        try:
            yield Path(home)
        finally:
            os.environ.clear()
            os.environ.update(before)


def timed(command: list[str], stdin: bytes = b"") -> tuple[float, str]:
    """Wall seconds from start to exit, and what it printed."""
    start = time.perf_counter()
    done = subprocess.run(command, input=stdin, capture_output=True, check=True, cwd=os.environ["HOME"])
    return time.perf_counter() - start, done.stdout.decode()


def against_bare_python(
    name: str,
    command: list[str],
    stdin: Callable[[int], bytes],
    expect: Callable[[str], bool],
    at_most: float | None,
    runs: int = 41,
) -> Result:
    """The median ratio of alternating pairs, after two to warm up. `expect` proves that each run did its job."""
    pairs = []
    for run in range(runs + 2):
        bare, _ = timed([sys.executable, "-c", "pass"])
        ours, output = timed(command, stdin(run))
        if run >= 2:
            assert expect(output), f"{name}: unexpected output {output!r}"
            pairs.append((ours, bare))
    ours, bare = (statistics.median(column) * 1000 for column in zip(*pairs, strict=True))
    ratio = statistics.median(ours / bare for ours, bare in pairs)
    return Result(name, ratio, "x", at_most, detail=f"{ours:.1f} ms against {bare:.1f} ms")


def report(results: list[Result]) -> None:
    """Print Markdown table rows, and exit with 1 if a target was missed."""
    for result in results:
        bounds = (("at most", result.at_most), ("at least", result.at_least))
        target = ", ".join(f"{words} {bound:g} {result.unit}" for words, bound in bounds if bound is not None)
        verdict = " **missed**" if result.missed else ""
        print(f"| {result.name} | {result.value:,.2f} {result.unit}{verdict} | {target} | {result.detail} |")
    sys.exit(any(result.missed for result in results))

"""Run the benchmarks, each in a process of its own, and print one Markdown table."""

import argparse
import os
import platform
import sqlite3
import subprocess
import sys

TOPICS = ("hook", "rules", "rule_accuracy", "triggers", "pushes", "replies", "listing", "firing", "transfer", "watcher")
# It needs the hosts that `make test-hosts` installs, so it runs only when it is named.
BY_NAME = ("hosts",)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"only these, of: {', '.join(TOPICS + BY_NAME)}")
topics = parser.parse_args().topics or TOPICS
if unknown := [topic for topic in topics if topic not in TOPICS + BY_NAME]:
    parser.error(f"there is no benchmark {unknown[0]!r}; choose from {', '.join(TOPICS + BY_NAME)}")

print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, ", end="")
print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}\n")
print("| Measure | Result | Target | Detail |\n|---|--:|---|---|", flush=True)
failed = [topic for topic in topics if subprocess.run([sys.executable, "-m", f"benchmarks.{topic}"]).returncode]
sys.exit(f"missed or failed: {', '.join(failed)}" if failed else 0)

"""Run every benchmark, each in a process of its own, and print one Markdown table."""

import os
import platform
import sqlite3
import subprocess
import sys

TOPICS = ("hook", "rules", "pushes", "listing", "firing", "transfer")

print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, ", end="")
print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}\n")
print("| Measure | Result | Target | Detail |\n|---|--:|---|---|", flush=True)
failed = [topic for topic in TOPICS if subprocess.run([sys.executable, "-m", f"benchmarks.{topic}"]).returncode]
sys.exit(f"missed or failed: {', '.join(failed)}" if failed else 0)

"""Hands its arguments to mindyou's `reminder-engine`. Any Python 3 can run it, with or without mindyou."""

import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec

_MISSING = "reminder-engine is not on PATH; install mindyou. 找不到 reminder-engine，请先安装 mindyou。"


def _command() -> "list[str]":
    # Where only `mindyou` has been linked into a folder on PATH, its sibling lies beside the link's target.
    mindyou = shutil.which("mindyou")
    beside = os.path.dirname(os.path.realpath(mindyou)) if mindyou else ""
    found = shutil.which("reminder-engine") or (beside and shutil.which("reminder-engine", path=beside))
    if found:
        return [found]
    return [sys.executable, "-m", "mindyou.compat.reminder_engine"] if find_spec("mindyou") else []


def main() -> int:
    command = _command()
    try:
        if command:
            return subprocess.call(command + sys.argv[1:])
        cause = _MISSING
    except OSError as error:
        cause = str(error)
    sys.stdout.buffer.write(json.dumps({"error": cause}, ensure_ascii=False).encode("utf-8", "replace") + b"\n")
    return 1


if __name__ == "__main__":
    sys.exit(main())

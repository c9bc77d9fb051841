"""Running the installed commands as real processes, with an environment built from scratch."""

import json
import os
import subprocess
import sys
from pathlib import Path

MINDYOU = str(Path(sys.executable).with_name("mindyou"))


def environment(**extra):
    kept = {name: value for name, value in os.environ.items() if name.startswith("MINDYOU_")}
    return {"PATH": os.defpath, "HOME": os.environ["HOME"], "LANG": "C.UTF-8", "TZ": "Asia/Shanghai", **kept, **extra}


def mindyou(*arguments, stdin="", expect=0, env=None):
    result = subprocess.run(
        [MINDYOU, *map(str, arguments)], input=stdin, capture_output=True, text=True, env=environment(**(env or {}))
    )
    assert result.returncode == expect, result.stdout + result.stderr
    assert "Traceback" not in result.stderr, result.stderr
    return result


def mindyou_json(*arguments, **options):
    return json.loads(mindyou(*arguments, "--json", **options).stdout)


def start(*arguments, env=None, **options):
    return subprocess.Popen([MINDYOU, *map(str, arguments)], text=True, env=environment(**(env or {})), **options)

"""A script-only Hermes cron job: Hermes sends whatever this prints. `mindyou install hermes` wrote this file.

It serves the local owner. For another owner, copy it under a new name and set SENDER, such as "telegram:12345".
"""

import json
import os
import subprocess
import sys
from pathlib import Path

SENDER = None
REQUEST = "due"


def main() -> None:
    home = Path(__file__).absolute().parents[1]
    program = json.loads((home / "mindyou.json").read_bytes())["program"]
    kept = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}
    answer = subprocess.run(
        [*program, "hook", "hermes"],
        input=json.dumps({"request": REQUEST, "sender": SENDER}).encode(),
        stdout=subprocess.PIPE,
        env=kept | {"HERMES_HOME": str(home)},
    ).stdout
    if answer:
        sys.stdout.buffer.write(json.loads(answer)["text"].encode("utf-8", "replace"))


if __name__ == "__main__":
    main()

"""The `mindyou` command."""

import gc
import os
import sys


def main() -> None:
    if len(sys.argv) == 3 and sys.argv[1] == "hook" and not sys.argv[2].startswith("-"):
        _hook(sys.argv[2])
    elif sys.argv[1:2] == ["hook"] and sys.argv[3:] == ["--lasting"]:
        from mindyou.hosts import plugin_child

        plugin_child.main(sys.argv[2])
    else:
        from mindyou.cli import root

        root.main()


def _hook(host_name: str) -> None:
    """It runs on every prompt and tool call, so it skips the command line, garbage collection and teardown.

    Nothing is left to flush: its output is unbuffered, and its transactions are committed.
    """
    gc.disable()
    from mindyou.hosts import hook

    hook.main(host_name)
    os._exit(0)


if __name__ == "__main__":
    main()

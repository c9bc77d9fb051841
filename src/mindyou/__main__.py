"""The `mindyou` command."""

import sys


def main() -> None:
    # The hook runs on every prompt and tool call, and cannot afford to load the command line.
    if len(sys.argv) == 3 and sys.argv[1] == "hook" and not sys.argv[2].startswith("-"):
        from mindyou.hosts import hook

        hook.main(sys.argv[2])
    else:
        from mindyou.cli import root

        root.main()


if __name__ == "__main__":
    main()

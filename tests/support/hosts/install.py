"""Installs pinned hosts and other programs into the checkout's .hosts/: python -m tests.support.hosts.install NAME"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.support import requirements

FOLDER = (requirements.ROOT / ".hosts").resolve()


class Pin(NamedTuple):
    installer: str
    package: str
    program: str  # a glob below the host's folder


PINS = {
    "claude-code": Pin("npm", "@anthropic-ai/claude-code@2.1.358", "node_modules/@anthropic-ai/claude-code-*/claude"),
    "codex": Pin("npm", "@openai/codex@0.177.3", "node_modules/@openai/codex-*/vendor/*/bin/codex"),
    "gemini": Pin("npm", "@google/gemini-cli@0.72.0", "node_modules/@google/gemini-cli/bundle/gemini.js"),
    "hermes": Pin("pip", "hermes-agent[mcp]==0.19.0", "bin/hermes"),
    "dsh": Pin("pip", "deepseek-harness-sdk==0.2.1rc2", "bin/dsh"),
    "ntfy": Pin("micromamba", "ntfy=2.21", "bin/ntfy"),
    # These hold httpx and websockets back, so they get an environment of their own.
    "chat-clients": Pin("pip", "python-telegram-bot==22.8 lark-channel-sdk==1.4.0", "bin/python"),
    "codebuddy": Pin(
        "pip", "codebuddy-agent-sdk==0.3.274", "lib/*/site-packages/codebuddy_agent_sdk/bin/codebuddy-headless"
    ),
    "opencode": Pin("npm", "opencode-ai@1.19.5", "node_modules/opencode-linux-*/bin/opencode"),
}


def program(name):
    """The pinned host's program, for a test that cannot run without it."""
    if not is_installed(name):
        requirements.missing(f"{name} is not installed: python -m tests.support.hosts.install {name}")
    return _find_program(name)


def is_installed(name):
    receipt = _receipt(name)
    return receipt.exists() and receipt.read_text() == _receipt_text(name) and _find_program(name) is not None


def install(name):
    pin, folder = PINS[name], FOLDER / name
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    if pin.installer == "npm":
        flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--save-exact"]
        subprocess.run(["npm", "install", "--prefix", folder, *flags, pin.package], check=True)
    elif pin.installer == "micromamba":
        if not shutil.which("micromamba"):
            raise FileNotFoundError("it comes from conda-forge, so micromamba must be on the PATH")
        folder.rmdir()  # micromamba refuses a folder that it did not make.
        source = ["--override-channels", "--channel", "conda-forge"]
        subprocess.run(
            ["micromamba", "create", "--quiet", "--yes", "--prefix", folder, *source, pin.package], check=True
        )
    else:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/python", "-m", "pip", "install", "--quiet", *pin.package.split()], check=True)
    if _find_program(name) is None:
        raise FileNotFoundError(f"{pin.package} has no program for this platform")
    _receipt(name).write_text(_receipt_text(name))


def _find_program(name) -> Path | None:
    return min((FOLDER / name).glob(PINS[name].program), default=None)


def _receipt(name):
    return FOLDER / name / "installed.txt"


def _receipt_text(name):
    # A virtual environment stops working when it is moved, so the place counts as much as the version.
    return f"{PINS[name].package}\n{FOLDER}\n"


def main():
    parser = argparse.ArgumentParser(description="Install pinned programs for the tests.")
    parser.add_argument("names", nargs="+", choices=PINS, metavar="NAME", help=", ".join(PINS))
    for name in parser.parse_args().names:
        try:
            if not is_installed(name):
                install(name)
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"Could not install {name}: {error}")
        print(f"{name}: {PINS[name].package} is in {FOLDER / name}", flush=True)


if __name__ == "__main__":
    main()

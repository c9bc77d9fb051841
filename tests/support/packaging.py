"""Fresh copies of the project, and installing them as a user would."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.commands import environment
from tests.support.requirements import ROOT, program

# Read before any test replaces the environment: pip needs its own settings to reach packages, and may keep its cache.
_PIP = {
    "PIP_CACHE_DIR": str(Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pip"),
    **{
        name: value
        for name, value in os.environ.items()
        if name.upper().startswith(("PIP_", "SSL_CERT_", "REQUESTS_CA_")) or name.upper().endswith("_PROXY")
    },
}


def installing_environment(**extra):
    return environment(**_PIP, **extra)


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def fresh_clone(folder):
    """The working tree's own files as a repository of one commit, with nothing beside it."""
    git = program("git", "install it")
    listed = run(
        git, "-c", "safe.directory=*", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT
    )
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m."],
    ):
        run(git, *step, cwd=folder, env=environment())
    return folder


def clean_environment_with(requirement, folder):
    """Returns its `bin` folder."""
    run(sys.executable, "-m", "venv", "--without-pip", folder, env=environment())
    pip = (sys.executable, "-m", "pip", "--python", folder / "bin/python")
    run(*pip, "install", "--quiet", "--no-compile", requirement, env=installing_environment())
    return folder / "bin"

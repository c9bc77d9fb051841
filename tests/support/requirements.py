"""What a test does when something that it needs is absent."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def missing(reason):
    """Skip for users; fail in CI, which must install everything."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def program(name, hint):
    return shutil.which(name) or missing(f"{name} is not installed: {hint}")


def reference_data(name):
    """Third-party data kept beside the checkout. It is never part of the project, so its absence always skips."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"third-party reference data ({name}) is not beside the checkout")
    return path

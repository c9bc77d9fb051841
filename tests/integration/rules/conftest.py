import pytest


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The current folder, which is where the Python interface and the commands look for project rules."""
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "project"

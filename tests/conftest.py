import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def throw_away_home(tmp_path_factory, monkeypatch):
    """Nothing that a test runs may see the real home or the variables of an agent that started the tests."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name not in ("PATH", "CI") and not name.startswith("PYTEST"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("TZ", "Asia/Shanghai")
    monkeypatch.chdir(home)
    return home

import pytest


@pytest.fixture
def database_url():
    """SQLite alone: what is tested here lies above the store."""

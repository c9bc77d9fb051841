import pytest


@pytest.fixture
def database_url(postgres_url):
    return postgres_url

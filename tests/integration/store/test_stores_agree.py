import pytest

from tests.support.recording import record


@pytest.mark.parametrize("seed", range(6))
def test_random_public_calls_give_the_same_on_both_stores(seed, tmp_path, postgres_url):
    assert record(seed, tmp_path / "local") == record(seed, tmp_path / "shared", postgres_url)

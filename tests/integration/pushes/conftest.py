from tests.support.pushing import loopback_only, post  # noqa: F401

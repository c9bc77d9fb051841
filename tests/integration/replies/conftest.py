import pytest

from mindyou.engine.replies.answering import answer
from mindyou.model.reply import Tapped, Typed
from tests.support.pushing import loopback_only, post  # noqa: F401


@pytest.fixture
def database_url(request):
    """SQLite, unless the test asks for PostgreSQL."""
    return request.getfixturevalue("postgres_url") if getattr(request, "param", None) == "postgres" else None


class Phone:
    """Replies as a listener passes them on."""

    def __init__(self, runtime):
        self._runtime = runtime

    def type(self, text, sent_at=None, **quote):
        return answer(self._runtime.scope(), "phone", Typed(text, sent_at or self._runtime.now(), **quote))

    def tap(self, button, sent_at=None, owner=None):
        value = getattr(button, "value", button)
        return answer(self._runtime.scope(owner), "phone", Tapped(value, sent_at or self._runtime.now()))


@pytest.fixture
def phone(runtime):
    return Phone(runtime)

"""The first page of each listing with 100,000 reminders and 1,000 triggers, against 100 and 1, on real servers."""

import contextlib
import statistics
import time
from datetime import timedelta

from benchmarks.measure import Result, report, scratch_home
from mindyou.engine.reminders import creating
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Timing
from mindyou.engine.runtime import Runtime
from mindyou.model.trigger import Trigger
from mindyou.store import reminders
from tests.support.server import serving

SIZES = (100, 100_000)
RUNS = 31
# A search that finds little reads every reminder of the owner, so it is reported without a target.
REQUESTS = (
    ("page", "/", 3, "errand"),
    ("page, inactive only", "/?show=inactive", 3, "errand"),
    ("page, enabled only", "/?show=enabled", 3, "errand"),
    ("page, the week", "/week", None, "errand"),
    ("REST", "/api/v1/reminders", 3, "errand"),
    ("REST, a search with many matches", "/api/v1/reminders?search=ERRAND", 3, "errand"),
    ("REST, a search with no match", "/api/v1/reminders?search=nothing", None, '"items":[]'),
)


def fill(runtime: Runtime, size: int) -> None:
    """Overdue, upcoming, undated, paused and done, across 19 conversations, and a waiting trigger for each 100."""
    scope = runtime.scope()
    upcoming = creating.preview(scope, NewReminder("errand", Timing(daily="09:00"))).reminder
    kinds = [
        *[upcoming._replace(scheduled_at=scope.now + timedelta(days=days)) for days in (2, 3, 4, 5)],
        upcoming._replace(due_since=scope.now, occurrence_at=scope.now, scheduled_at=scope.now + timedelta(days=2)),
        creating.preview(scope, NewReminder("errand")).reminder,
        upcoming._replace(status="paused"),
        *[upcoming._replace(status="done", closed_at=scope.now)] * 3,
    ]
    made = [
        kinds[n % len(kinds)]._replace(id=n, title=f"errand {n}", text=f"errand {n}", conversation=f"c{n // 7 % 19}")
        for n in range(1, size + 1)
    ]
    waiting = creating.preview(scope, NewReminder("errand", on="signal:built")).reminder
    made += [waiting._replace(id=size + n, trigger=Trigger("path", f"file{n}.py")) for n in range(1, size // 100 + 1)]
    with scope.db.transaction(scope.owner):
        reminders.insert(scope.db, made)


def main() -> None:
    results = []
    with scratch_home() as home, contextlib.ExitStack() as running:
        clients = []
        for size in SIZES:
            with contextlib.closing(Runtime(home / str(size))) as runtime:
                fill(runtime, size)
            server = running.enter_context(serving(env={"MINDYOU_HOME": runtime.home}))
            client = server.browser()
            client.headers["Authorization"] = f"Bearer {server.token('local')}"
            clients.append(client)
        for name, path, at_most, expected in REQUESTS:
            pairs = [[_timed(client, path, expected) for client in clients] for _ in range(RUNS + 2)][2:]
            small, large = (statistics.median(column) * 1000 for column in zip(*pairs, strict=True))
            detail = f"{large:.1f} ms against {small:.1f} ms"
            results.append(
                Result(f"First page, 100,000 against 100: {name}", large / small, "x", at_most, None, detail)
            )
    report(results)


def _timed(client, path: str, expected: str) -> float:
    start = time.perf_counter()
    response = client.get(path)
    seconds = time.perf_counter() - start
    assert response.status_code == 200 and expected in response.text, f"{path}: {response.text[:200]}"
    return seconds


if __name__ == "__main__":
    main()

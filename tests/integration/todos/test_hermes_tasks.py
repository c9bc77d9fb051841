from contextlib import closing
from datetime import datetime, timedelta

import pytest

from mindyou import MindyouError
from mindyou.compat.hermes_tasks import add_task, cancel_task, complete_task, list_tasks
from mindyou.engine.digest import composing
from mindyou.engine.runtime import Runtime
from tests.support.clock import SHANGHAI

pytestmark = pytest.mark.usefixtures("either_store")


def test_the_three_modes_and_a_past_date_reach_the_digest_as_they_should():
    today = datetime.now(SHANGHAI).date()
    standing = add_task("明天下午三点的会议纪要", recurring=True)
    dated = add_task("Buy paint", task_date=today.isoformat(), priority=1)
    future = add_task("Inspect the wiring", today + timedelta(days=3))
    past = add_task("Pay the builder", today - timedelta(days=2))
    with closing(Runtime()) as runtime:
        digest = composing.compose(runtime.scope())
    assert digest.todo_ids == (dated, standing, past)
    assert f"#{past} Pay the builder (overdue, was due {today - timedelta(days=2)})" in digest.lines
    assert [tuple(task.values()) for task in list_tasks()][:3] == [
        (dated, "Buy paint", today.isoformat(), "pending", 1, 0),
        (standing, "明天下午三点的会议纪要", None, "pending", 0, 1),
        (future, "Inspect the wiring", (today + timedelta(days=3)).isoformat(), "pending", 0, 0),
    ]


def test_tasks_are_completed_and_cancelled_once():
    first, second = add_task("One"), add_task("Two")
    assert (complete_task(first), cancel_task(second)) == (True, True)
    assert (complete_task(second), cancel_task(first)) == (False, False)
    assert list_tasks() == [] and [task["status"] for task in list_tasks(None)] == ["completed", "cancelled"]
    assert all(task["task_date"] for task in list_tasks(None))


@pytest.mark.parametrize(
    "call",
    [
        lambda: add_task(" "),
        lambda: add_task("One", "2027-02-30"),
        lambda: add_task("One", priority="high"),
        lambda: complete_task(13),
        lambda: list_tasks("open"),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(MindyouError):
        call()
    assert list_tasks(None) == []

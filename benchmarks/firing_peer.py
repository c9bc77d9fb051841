"""APScheduler under the same burst.

It is given every advantage short of tuning it: its store holds only the jobs that are due, a job merely notes the
time in memory, and none is dropped for being late.
"""

import pickle
import time
from datetime import UTC, datetime, timedelta

from apscheduler.jobstores.sqlalchemy import SQLAlchemyJobStore
from apscheduler.schedulers.background import BackgroundScheduler

_TRIGGERS = (
    {"trigger": "interval", "hours": 4},
    *[{"trigger": "cron", "hour": 9}] * 2,
    {"trigger": "cron", "hour": 9, "day_of_week": "mon"},
    {"trigger": "cron", "hour": 9, "day_of_week": "mon-fri"},
    {"trigger": "cron", "hour": 9, "day": 15},
    *[{"trigger": "date"}] * 4,
)
_fired: list[float] = []


def note() -> None:
    _fired.append(time.perf_counter())


def fires_per_second(url: str, count: int) -> float:
    """From the first job to the last. `url` is SQLAlchemy's."""
    _fired.clear()
    store = SQLAlchemyJobStore(url)
    scheduler = BackgroundScheduler(jobstores={"default": store}, timezone=UTC)
    scheduler.start(paused=True)
    with store.engine.begin() as connection:
        connection.execute(store.jobs_t.delete())
        connection.execute(store.jobs_t.insert(), _due_jobs(count))
    scheduler.resume()
    while len(_fired) < count:
        time.sleep(0.2)
    scheduler.shutdown()
    return count / (max(_fired) - min(_fired))


def _due_jobs(count: int) -> list[dict[str, object]]:
    """As rows of its table, because adding them one at a time would take longer than firing them."""
    due = datetime.now(UTC) - timedelta(seconds=1)
    maker = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
    maker.start(paused=True)
    jobs = [maker.add_job(note, next_run_time=due, **_TRIGGERS[number % len(_TRIGGERS)]) for number in range(count)]
    maker.shutdown()
    return [
        {"id": job.id, "next_run_time": due.timestamp(), "job_state": pickle.dumps(job.__getstate__())} for job in jobs
    ]

"""Cases drawn from the tests of dsh Schedule."""

import json
from datetime import datetime

import pytest

from mindyou.model.errors import MindyouError
from mindyou.schedule import build
from mindyou.schedule.occurrences import catch_up, first
from tests.support.requirements import reference_data

instant = datetime.fromisoformat


def vectors(check):
    lines = reference_data("schedule_vectors.jsonl").read_text(encoding="utf-8").splitlines()
    found = [vector for vector in map(json.loads, lines) if vector["check"] == check]
    assert found
    return found


def built(rule, now):
    zone = rule.get("zone", "UTC")
    match rule:
        case {"kind": "after" | "every" as kind}:
            return getattr(build, kind)(rule["seconds"], now, zone)
        case {"kind": "at", "instant": text}:
            return build.at(text, zone, fraction_digits=3)
        case {"kind": "at"}:
            return build.at_local(rule["date"], rule["time"], zone)
        case {"kind": "daily"}:
            return build.daily(rule["time"], zone)
        case {"kind": "weekly"}:
            return build.weekly(rule["time"], rule["weekdays"], zone)
    return build.strict_cron(rule["expression"], zone)


def test_first_occurrences_agree():
    for vector in vectors("next"):
        now = instant(vector["after"])
        assert first(built(vector["rule"], now), now) == instant(vector["next"]), vector["id"]


def test_catching_up_agrees():
    for vector in vectors("catch_up"):
        created = instant(vector["created"])
        schedule = built(vector["rule"], created)
        caught = catch_up(schedule, first(schedule, created), instant(vector["now"]))
        assert (caught.occurrence, caught.next) == (instant(vector["deliver"]), instant(vector["next"])), vector["id"]


def test_refusals_have_the_same_codes():
    for vector in vectors("refused"):
        now = instant(vector["after"])
        with pytest.raises(MindyouError) as refusal:
            first(built(vector["rule"], now), now)
        assert refusal.value.code == vector["error"], vector["id"]

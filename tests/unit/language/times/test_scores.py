"""The grammar's scores on other parsers' public test phrases."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from mindyou.language.times import parse_time
from tests.support.requirements import reference_data


def readings(pattern, language):
    for path in sorted(reference_data("language").glob(pattern)):
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            if row["lang"] == language:
                now = datetime.fromisoformat(row.get("now", "2027-01-06T10:00:00"))
                yield row, parse_time(row["text"], now=now.replace(tzinfo=ZoneInfo("Asia/Shanghai")))


@pytest.mark.parametrize("language", ["zh", "en"])
def test_times_are_97_percent_right_and_at_most_1_percent_wrong(language):
    verdicts = [
        when and str(when.date) == row["date"] and row.get("time") in (None, str(when.time))
        for row, when in readings("times*.jsonl", language)
    ]
    assert verdicts.count(True) / len(verdicts) >= 0.97
    assert verdicts.count(False) / len(verdicts) <= 0.01


@pytest.mark.parametrize("language", ["zh", "en"])
def test_repeats_are_95_percent_right(language):
    verdicts = [
        when and [instant.isoformat()[:19] for instant in when.upcoming(3)] == row["next"]
        for row, when in readings("recurrences*.jsonl", language)
    ]
    assert verdicts.count(True) / len(verdicts) >= 0.95

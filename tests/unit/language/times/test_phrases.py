from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from mindyou.language.times import parse_time

NOW = datetime(2027, 1, 6, 10, tzinfo=ZoneInfo("Asia/Shanghai"))
ROWS = [
    line.split(" | ")
    for path in sorted(Path(__file__).parent.glob("phrases_*.txt"))
    for line in path.read_text(encoding="utf-8").splitlines()
    if not line.startswith("#")
]


def written(when):
    if when is None:
        return "none"
    form = "%Y-%m-%d" if when.time is None else "%Y-%m-%d %H:%M:%S" if when.time.second else "%Y-%m-%d %H:%M"
    return ", ".join(instant.strftime(form).removeprefix("2027-") for instant in when.upcoming(3))


@pytest.mark.parametrize(("text", "expected"), ROWS)
def test_phrase_is_read_as_labelled(text, expected):
    assert written(parse_time(text, now=NOW)) == expected

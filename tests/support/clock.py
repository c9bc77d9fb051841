from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

SHANGHAI = ZoneInfo("Asia/Shanghai")


def shanghai(text):
    """`10:30` is that time on Monday 2027-01-04, the day on which a test's clock starts."""
    return datetime.fromisoformat(text if "-" in text else f"2027-01-04 {text}").replace(tzinfo=SHANGHAI)


class Clock:
    def __init__(self, start="10:00"):
        self.now = shanghai(start)

    def __call__(self):
        return self.now

    def set(self, text):
        self.now = shanghai(text)

    def advance(self, **length):
        self.now += timedelta(**length)

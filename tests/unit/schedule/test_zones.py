from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from mindyou.model.errors import MindyouError
from mindyou.schedule.zones import canonical_name, name_of, zone_named, zone_names


@pytest.mark.parametrize(
    "name",
    ["", "CST", "EST", "GMT", "+08:00", " UTC", "Asia", "Asia/", "Asia/../UTC", "/etc/localtime", "right/UTC", 8, []],
)
def test_only_utc_and_area_location_names_are_zones(name):
    with pytest.raises(MindyouError) as refusal:
        zone_named(name)
    assert refusal.value.code == "invalid_time_zone"


@pytest.mark.parametrize(
    ("name", "canonical"),
    [
        ("utc", "UTC"),
        ("Etc/Zulu", "UTC"),
        ("asia/SHANGHAI", "Asia/Shanghai"),
        ("US/Eastern", "America/New_York"),
        ("Asia/Calcutta", "Asia/Kolkata"),
        ("Europe/Oslo", "Europe/Oslo"),
        ("Etc/GMT-8", "Etc/GMT-8"),
    ],
)
def test_aliases_get_their_current_name_and_places_keep_their_own(name, canonical):
    assert canonical_name(name) == canonical
    assert zone_named(name).key.lower() == name.lower()


@pytest.mark.parametrize(
    ("zone", "name"),
    [
        (ZoneInfo("Europe/Paris"), "Europe/Paris"),
        (ZoneInfo("PRC"), "Asia/Shanghai"),
        (ZoneInfo("GMT"), "UTC"),
        (UTC, "UTC"),
        (timezone(timedelta(hours=8)), "Etc/GMT-8"),
        (timezone(timedelta(hours=-5)), "Etc/GMT+5"),
        (timezone(timedelta(hours=5.5)), "Asia/Kolkata"),
        (timezone(timedelta(hours=5.75)), "Asia/Kathmandu"),
    ],
)
def test_an_aware_datetime_names_its_zone(zone, name):
    assert name_of(datetime(2027, 1, 4, tzinfo=zone)) == name


@pytest.mark.parametrize("zone", [None, timezone(timedelta(minutes=7))])
def test_a_datetime_in_no_known_zone_is_refused(zone):
    with pytest.raises(MindyouError) as refusal:
        name_of(datetime(2027, 1, 4, tzinfo=zone))
    assert refusal.value.code == "invalid_time_zone"


def test_the_picker_offers_only_canonical_names():
    names = zone_names()
    assert {"UTC", "Asia/Shanghai"} < set(names)
    assert [canonical_name(name) for name in names] == names

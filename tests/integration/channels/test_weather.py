from datetime import date

import pytest

from mindyou.channels.weather import Place, find_place, forecast
from mindyou.model.errors import MindyouError
from tests.support.vendors import Drop, OpenMeteo, Status

DAY = date(2027, 1, 4)
SHANGHAI = Place("Shanghai", 31.22, 121.46)


@pytest.fixture
def meteo():
    with OpenMeteo() as server:
        yield server


def test_a_place_name_gives_the_days_weather(meteo):
    place = find_place("上海", "zh", base_url=meteo.url)
    assert place == Place("上海", 31.22, 121.46, "中国")
    assert forecast(place, DAY, base_url=meteo.url).describe().say("zh") == "上海（中国）：小雨，3～10℃，降水概率 80%"
    assert meteo.requests[-1].query["start_date"] == "2027-01-04"


def test_an_unknown_code_and_a_missing_chance_still_give_temperatures(meteo):
    meteo.today |= {"weather_code": 42, "precipitation_probability_max": None}
    said = forecast(SHANGHAI, DAY, base_url=meteo.url).describe().say("en")
    assert said == "Shanghai: conditions unknown, 3 to 10 °C"


def listed(name, admin1, country, latitude, population=None):
    place = {"name": name, "admin1": admin1, "country": country, "latitude": latitude, "longitude": 0}
    return place | ({"population": population} if population else {})


@pytest.mark.parametrize("name", ["北京", "北京市"])
def test_a_city_is_preferred_to_a_village_of_its_name_whatever_the_digests_language(meteo, name):
    meteo.places["北京", "zh"] = [listed("北京", "重庆市", "中国", 30)]
    meteo.places["北京市", "zh"] = [listed("北京市", "北京市", "中国", 40, 18_960_744)]
    assert find_place(name, "en", base_url=meteo.url) == Place("北京市", 40, 0, "中国")


@pytest.mark.parametrize(
    ("name", "region"), [("Paris", "Île-de-France, France"), ("Paris, Texas", "Texas, United States")]
)
def test_the_exact_name_and_a_given_region_come_before_population(meteo, name, region):
    meteo.places["Paris", "en"] = [
        listed("Paris", "Texas", "United States", 33, 24_782),
        listed("Parish City", "Elsewhere", "Nowhere", 1, 9_000_000),
        listed("Paris", "Île-de-France", "France", 48, 2_138_551),
    ]
    assert find_place(name, "en", base_url=meteo.url).region == region


def test_an_unknown_place_is_named(meteo):
    with pytest.raises(MindyouError, match="no place called Atlantis"):
        find_place("Atlantis", "en", base_url=meteo.url)


@pytest.mark.parametrize("answer", [Status(503), Status(200, body=b"<html>"), Status(200, body=b"[]"), Drop()])
def test_a_failing_service_is_a_clear_error(meteo, answer):
    meteo.script(answer)
    with pytest.raises(MindyouError, match="no weather from Open-Meteo"):
        forecast(SHANGHAI, DAY, base_url=meteo.url)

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
    assert forecast(place, DAY, base_url=meteo.url).describe().say("zh") == "上海：小雨，3～10℃，降水概率 80%"
    assert meteo.requests[1].query["start_date"] == "2027-01-04"


def test_an_unknown_code_and_a_missing_chance_still_give_temperatures(meteo):
    meteo.today |= {"weather_code": 42, "precipitation_probability_max": None}
    said = forecast(SHANGHAI, DAY, base_url=meteo.url).describe().say("en")
    assert said == "Shanghai: conditions unknown, 3 to 10 °C"


def test_an_unknown_place_is_named(meteo):
    with pytest.raises(MindyouError, match="no place called Atlantis"):
        find_place("Atlantis", "en", base_url=meteo.url)


@pytest.mark.parametrize("answer", [Status(503), Status(200, body=b"<html>"), Status(200, body=b"[]"), Drop()])
def test_a_failing_service_is_a_clear_error(meteo, answer):
    meteo.script(answer)
    with pytest.raises(MindyouError, match="no weather from Open-Meteo"):
        forecast(SHANGHAI, DAY, base_url=meteo.url)

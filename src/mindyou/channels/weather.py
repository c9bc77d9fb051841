"""Looking up a place and its daily forecast at Open-Meteo, which needs no API key."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any
from urllib.parse import urlencode

from mindyou.catalogue import Language, Phrase, phrase, say, sentences
from mindyou.channels.web_client import NoAnswerError, WebClient
from mindyou.model.errors import MindyouError
from mindyou.model.text import clean, language_of, one_line

GEOCODING_URL = "https://geocoding-api.open-meteo.com"
FORECAST_URL = "https://api.open-meteo.com"
TIMEOUT_SECONDS = 5.0
_CANDIDATES = 10
_DAILY = ("weather_code", "temperature_2m_min", "temperature_2m_max", "precipitation_probability_max")


@dataclass(frozen=True)
class Place:
    """A place that was looked up. `region` (province and country) tells apart places with the same name."""

    name: str
    latitude: float
    longitude: float
    region: str = ""


@dataclass(frozen=True)
class Forecast:
    """One day's weather. `code` is a WMO weather code, and `precipitation_percent` is None where the model has none."""

    place: Place
    code: int
    lowest_celsius: float
    highest_celsius: float
    precipitation_percent: int | None

    def describe(self) -> Phrase:
        name, place = f"weather_{self.code}", self.place
        return phrase(
            "channels.forecast_with_chance" if self.precipitation_percent else "channels.forecast",
            place=phrase("channels.place_in", name=place.name, region=place.region) if place.region else place.name,
            sky=phrase(f"channels.{name}" if name in sentences("en", "channels") else "channels.weather_other"),
            lowest=round(self.lowest_celsius),
            highest=round(self.highest_celsius),
            percent=self.precipitation_percent,
        )


def find_place(name: str, language: Language, *, base_url: str = GEOCODING_URL) -> Place:
    """Return the most populous place of that name. After a comma may come its province or country.

    Raises MindyouError if there is none, or the service fails.
    """
    town, _, region = (part.strip() for part in name.replace("，", ",").partition(","))
    # A name is found only in its own script, and a two-character one only as it is listed: 北京 is there as 北京市.
    is_chinese = language_of(town) == "zh"
    spellings = (town.removesuffix("市"), town.removesuffix("市") + "市") if is_chinese else (town,)
    search = partial(_get, f"{base_url}/v1/search", count=_CANDIDATES, language="zh" if is_chinese else "en")
    with _explaining_failure():
        found = [each for spelling in spellings for each in search(name=spelling).get("results") or ()]
        found = [each for each in found if _lies_in(each, region)]
        if not found:
            raise MindyouError("not_found", "channels.unknown_place", field="place", place=one_line(name))
        exact = {spelling.casefold() for spelling in spellings}
        best = max(found, key=lambda each: (each["name"].casefold() in exact, each.get("population") or 0))
        areas = [best[key] for key in ("admin1", "country") if best.get(key) and best[key].casefold() not in exact]
        region = say(language, "channels.region_and").join(areas)
        return Place(_shown(best["name"]), float(best["latitude"]), float(best["longitude"]), _shown(region))


def _lies_in(found: Any, region: str) -> bool:
    areas = [str(found.get(key) or "").casefold() for key in ("admin1", "admin2", "country", "country_code")]
    return any(area.startswith(region.casefold()) for area in areas)


def forecast(place: Place, day: date, *, base_url: str = FORECAST_URL) -> Forecast:
    """Return the forecast for a day in the place's own zone. Raises MindyouError if the service fails."""
    with _explaining_failure():
        daily = _get(
            f"{base_url}/v1/forecast",
            latitude=place.latitude,
            longitude=place.longitude,
            daily=",".join(_DAILY),
            timezone="auto",
            start_date=day,
            end_date=day,
        )["daily"]
        code, lowest, highest, percent = (daily[name][0] for name in _DAILY)
        return Forecast(place, int(code), float(lowest), float(highest), None if percent is None else int(percent))


def _shown(text: str) -> str:
    return one_line(clean(text))


def _get(url: str, **parameters: object) -> Any:
    with closing(WebClient(TIMEOUT_SECONDS)) as client:
        answer = client.exchange("GET", f"{url}?{urlencode(parameters)}")
    if answer.status != 200:
        raise MindyouError("push_failed", "channels.no_weather", detail=f"HTTP {answer.status}")
    return json.loads(answer.body)


@contextmanager
def _explaining_failure() -> Iterator[None]:
    """Turn a missing or malformed response into a MindyouError."""
    try:
        yield
    except NoAnswerError as error:
        raise MindyouError("push_failed", "channels.no_weather", detail=str(error)) from None
    except (AttributeError, LookupError, TypeError, ValueError):
        detail = phrase("channels.unreadable_weather")
        raise MindyouError("push_failed", "channels.no_weather", detail=detail) from None

"""Looking up a place and its daily forecast at Open-Meteo, which needs no API key."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import urlencode

from mindyou.catalogue import Language, Phrase, phrase, sentences
from mindyou.channels.web_client import NoAnswerError, WebClient
from mindyou.model.errors import MindyouError
from mindyou.model.text import clean, one_line

GEOCODING_URL = "https://geocoding-api.open-meteo.com"
FORECAST_URL = "https://api.open-meteo.com"
TIMEOUT_SECONDS = 5.0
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
        name = f"weather_{self.code}"
        return phrase(
            "channels.forecast_with_chance" if self.precipitation_percent else "channels.forecast",
            place=self.place.name,
            sky=phrase(f"channels.{name}" if name in sentences("en", "channels") else "channels.weather_other"),
            lowest=round(self.lowest_celsius),
            highest=round(self.highest_celsius),
            percent=self.precipitation_percent,
        )


def find_place(name: str, language: Language, *, base_url: str = GEOCODING_URL) -> Place:
    """Return the best match for a place name. Raises MindyouError if there is none, or the service fails."""
    with _explaining_failure():
        results = _get(f"{base_url}/v1/search", name=name, count=1, language=language).get("results")
        if not results:
            raise MindyouError("not_found", "channels.unknown_place", field="place", place=one_line(name))
        found = results[0]
        region = ", ".join(found[key] for key in ("admin1", "country") if found.get(key))
        return Place(_shown(found["name"]), float(found["latitude"]), float(found["longitude"]), _shown(region))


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

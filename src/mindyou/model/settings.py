"""The settings in force for one owner. Values are plain JSON, so that the hook can load them from a cache."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from mindyou.catalogue import Language


class Settings(NamedTuple):
    time_zone: str = "UTC"
    language: Language = "en"
    day_starts: str = "05:00"
    capture: Literal["silent", "receipt", "off"] = "silent"
    settle: Literal["on", "off"] = "on"
    max_wakes: int = 48
    quiet_hours: str = ""
    """`HH:MM-HH:MM`, or empty."""
    push_dates_at: str = "09:00"
    """`HH:MM`, or `off`."""
    digest_unchanged: Literal["send", "skip"] = "send"
    weather_place: str = ""
    digest_note: str = ""

    # The rest are the operator's: only the config file sets them.
    history_days: int = 30
    history_records: int = 200
    digest_sections: Sequence[Mapping[str, str]] = ()
    """Each has a `title`, and a `note` or a `command`."""
    weather_url: str = ""
    """A self-hosted Open-Meteo server."""
    local_senders: Sequence[str] = ()
    """Chat-platform senders, as `platform:id`, who are the owner `local`."""
    allow_private_channels: bool = False
    requests_per_minute: int = 600
    max_reminders: int = 100_000

    warnings: Sequence[str] = ()
    """Keys in the config file that mean nothing."""
    faults: Sequence[str] = ()
    """What could not be read. Defaults stand in, so that due reminders still arrive, but nothing new is timed."""

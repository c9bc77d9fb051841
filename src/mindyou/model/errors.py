"""The one exception that mindyou raises on purpose."""

from typing import Literal

from mindyou.catalogue import Language, Phrase

Code = Literal[
    # Schedules, with dsh's spelling.
    "invalid_selector",
    "invalid_prompt",
    "invalid_rule",
    "invalid_time_zone",
    "not_future",
    "time_out_of_range",
    "frequency_too_high",
    "schedule_not_found",
    "schedule_ended",
    "schedule_conflict",
    "subagent_session",
    "internal_error",
    # Everything else.
    "unreadable_time",
    "invalid_argument",
    "invalid_config",
    "invalid_file",
    "not_found",
    "already_exists",
    "not_allowed",
    "limit_exceeded",
    "rate_limited",
    "push_failed",
    "file_unavailable",
    "store_unavailable",
    "store_damaged",
    "store_too_new",
]


class MindyouError(Exception):
    """A refusal. `code` is stable; `field` names the argument at fault, when one is."""

    def __init__(self, code: Code, key: str, /, *, field: str | None = None, **values: object) -> None:
        super().__init__(code, key)
        self.code = code
        self.field = field
        self.phrase = Phrase(key, values)

    def explain(self, language: Language) -> str:
        return self.phrase.say(language)

    def __str__(self) -> str:
        return self.explain("en")

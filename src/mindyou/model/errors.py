"""The exceptions that mindyou raises on purpose. Each is a `MindyouError` with a stable code."""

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


class QuotaError(MindyouError):
    """The owner has as many of something as is allowed. The same call can succeed once they have made room."""


class StoreUnavailableError(MindyouError):
    """The store cannot be used now, but is not damaged. Subclasses name the common causes, under the same code."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__("store_unavailable", key, field=None, **values)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.phrase.key,), self.__dict__


class StoreBusyError(StoreUnavailableError):
    """A lock or a pooled connection was not free in time. The call changed nothing, and may be repeated."""


class StoreUnreachableError(StoreUnavailableError):
    """The store refused the connection, fell silent or went away. A commit that was under way may have been stored."""


class StoreMissingError(StoreUnreachableError):
    """The file of an open store has gone, as it does during a restore. Its folder must not be created again."""


class StoreUnwritableError(StoreUnavailableError):
    """The store's disk is full, or the store is read-only. The call changed nothing, and reads may still work."""


def is_store_failure(error: BaseException) -> bool:
    """Whether the store failed, as opposed to a request being refused."""
    return isinstance(error, MindyouError) and error.code in ("store_unavailable", "store_damaged", "store_too_new")

"""What understanding a message gives, and the drafts from which each language's reader has it made."""

from typing import Any, Literal, NamedTuple, Self

from mindyou.language.times import When
from mindyou.model.trigger import Trigger


class _Released(NamedTuple):
    action: str
    """What to be reminded of; "" only when the user named neither that nor a time ("set a reminder")."""
    time_text: str
    """The user's words for the time or the trigger; "" if there were none."""
    when: When | None
    """None if there was no time, or it was vague or impossible."""
    sentence: str


class Request(_Released):
    """A wish to be reminded. Secrets are masked in every field.

    It unpacks and compares as `(action, time_text, when, sentence)`. The other fields are attributes only, as in
    `os.stat_result`, because programs unpack those four.
    """

    trigger: Trigger | None = None
    nag: int | None = None
    """Seconds between repeats until it is done."""
    unsure: tuple[str, ...] = ()
    """The user's words about this request that were not placed."""

    def __new__(
        cls,
        action: str,
        time_text: str,
        when: When | None,
        sentence: str,
        trigger: Trigger | None = None,
        nag: int | None = None,
        unsure: tuple[str, ...] = (),
    ) -> Self:
        request = super().__new__(cls, action, time_text, when, sentence)
        request.trigger, request.nag, request.unsure = trigger, nag, unsure
        return request

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**{**self._asdict(), **vars(self), **changes})


class Understanding(NamedTuple):
    """All that a message asks to be reminded of, and what could not be read of it."""

    requests: list[Request]
    unsure: list[str]
    """The user's words that were not placed; empty when sure. It holds each request's own, and the next two."""
    outside: list[str]
    """Events to be told of that only a watch or a signal can see: "when the build finishes". Nothing is stored."""
    unread: list[str]
    """Sentences that seem to ask for a reminder, and gave none."""


class Qualifier(NamedTuple):
    """Words that say when to remind and are no plain time phrase. A mark stands for them while the rest is read."""

    kind: Literal["trigger", "outside", "condition", "time", "nag"]
    """condition: an event in the user's life, which nothing can see. time: an exception, a shift or a further time."""
    words: str
    trigger: Trigger | None = None
    meaning: str = ""
    """time: the words as the time grammar reads them."""
    seconds: int | None = None
    """nag."""
    is_sure: bool = True


class Draft(NamedTuple):
    """The words around one cue, before their time is read."""

    lead: str
    """Before the cue. Only its time words count."""
    body: str
    """After the cue: the action, with any time words."""
    context: str = ""
    """An earlier clause, for a cue that points back to it: "review at 3, remind me before"."""
    points_back: bool = False
    """The time is the context's, whatever the action: 到时候提醒我续费."""
    earlier_request: str = ""
    """The one before it in the sentence, whose day a bare clock time shares."""
    condition: str = ""
    """Words that stand in for a time: "when I get home"."""
    vouched: str = ""
    """Words that only the cue beside them shows to be a time: 十分钟叫我, "ping me in 10"."""
    person: str = ""
    """Who is to be reminded, if not the user."""
    fallback: str = ""
    """The action if the body names none."""
    needs_time: bool = False
    """Without a time still to come, these words ask for something else."""
    explicit: bool = True
    """False for an errand that the user merely states."""
    earlier: str = ""
    """All that is said before the lead and belongs to no other request."""
    tail: str = ""
    """The same, after the body."""
    is_heading: bool = False
    """The cue announces a list: "two reminders"."""
    is_whole: bool = False
    """There is no cue, and the body is all of a text that is known to be a reminder."""
    doubt: str = ""
    """Words that were given a meaning by a guess."""


def surrounded(text: str, placed: list[tuple[int, int, Draft]]) -> list[Draft]:
    """Give each draft, which spans `text[start:end]`, the text that lies between it and its neighbours."""
    ends = [0, *(end for _, end, _ in placed)]
    starts = [*(start for start, _, _ in placed[1:]), len(text)]
    return [
        draft._replace(earlier=text[before:start], tail=text[end:after])
        for (start, end, draft), before, after in zip(placed, ends, starts, strict=False)
    ]

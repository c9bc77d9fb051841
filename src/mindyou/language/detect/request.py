"""What detection gives, and the draft from which each language's reader has it made."""

from typing import NamedTuple

from mindyou.language.times import When


class Request(NamedTuple):
    """A wish to be reminded. Secrets are masked in every field."""

    action: str
    """What to be reminded of; "" only when the user named neither that nor a time ("set a reminder")."""
    time_text: str
    """The user's words for the time; "" if there were none."""
    when: When | None
    """None if there was no time, or it was vague or impossible."""
    sentence: str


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

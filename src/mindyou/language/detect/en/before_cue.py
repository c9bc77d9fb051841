"""What the English words before a cue make of it: a request, a report, or a description of software."""

from mindyou.language.cues import holds, plain
from mindyou.language.detect.en.clauses import is_bare
from mindyou.language.detect.en.cue_forms import Form
from mindyou.language.detect.en.words import CONDITIONS, CONNECTIVES, POLITE, QUESTION_WORDS
from mindyou.language.detect.marks import MARKS, has_mark
from mindyou.language.detect.request import Draft
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import trim_end, trim_start
from mindyou.language.detect.typed import view
from mindyou.language.detect.work import is_work

# After one of these, a cue is negated, reported, or what something else does.
_NOT_ASKING = (
    "to not don't dont t never ever no didn't won't will would should can could might must may that which who it they "
    "he she you i we always often still really like say says said type types the a an my of for with as or stop "
    "quit do does did e.g is was me users user how why show find cancel delete remove called titled named "
    "rename replace grep search match parse translate"
)
_QUOTING = ("said", "says", "say", "like", "e.g", "example", "as a user", "type")
_OWN_LABELS = ("thing", "things", "favor", "favour", "future me", "reminders", "errands", "later", "side note", "topic")
_BUILDING = ("write ", "build ", "implement ", "design ", "feature", "as a user", "script", " app ", " bot ", "should ")
# What is said of a phrase under test.
_VERDICTS = (
    " parses", " is parsed", " gets parsed", " returns ", " should ", " doesn't ", " does not ", " fails", " button",
    " menu item",
)  # fmt: skip
_SUBCLAUSES = ("that ", " i ", " we ", " if ", " why ", " whether ", " the ", " my ", " he ", " she ", " they ")


def is_specification(earlier: str, lead: str, body: str) -> bool:
    """In "write a script to poll it and remind me every hour" the script does the reminding. All three are views."""
    if (earlier.rstrip().endswith(":") and not (has_mark(lead) or trim_end(earlier).endswith(_OWN_LABELS))) or trim_end(
        earlier
    ).endswith(_QUOTING):
        return True
    if holds(body, _VERDICTS) and not holds(body, _SUBCLAUSES):
        return True
    is_aside = holds(lead, ("also", "btw", "oh ", "please"))
    return (
        holds(earlier.replace("i should ", ""), _BUILDING)
        and not is_aside
        and holds(lead + body, ("every", "each", "daily", "when", *MARKS))
    )


def judge_lead(draft: Draft, form: Form, clock: Clock) -> Draft | None:
    if is_bare(draft.lead, clock):
        earlier = trim_start(draft.context, CONNECTIVES)
        if plain(earlier).startswith("while ") and _is_agents_work(earlier):
            is_standing_order = is_work(view(draft.body)) and not clock.find(draft.lead + draft.body)
            return None if is_standing_order else draft._replace(context="")
        is_condition = plain(earlier).startswith(CONDITIONS) and not earlier.endswith(".")
        return _on_condition(draft, earlier) if is_condition and not clock.find(draft.lead + draft.body) else draft
    words = trim_start(trim_end(" ".join(clock.without(draft.lead).split())), CONNECTIVES)
    rest = trim_end(words, (*POLITE, *CONNECTIVES))
    is_addressed = rest != words
    last = plain(rest).rpartition(" ")[2]
    is_condition = plain(rest).startswith(CONDITIONS)
    if last in _NOT_ASKING.split() and not (last in ("it", "that", "me") and (is_addressed or is_condition)):
        return None
    if plain(rest) in (*QUESTION_WORDS, "when", "what time", "what day", "how often"):
        return None
    if is_condition:
        return _on_condition(draft, rest)
    if not is_addressed and not _runs_on(plain(rest), draft, form, clock):
        return None
    return (
        _after_an_event(draft, clock)
        if " " in rest or is_addressed or clock.find(draft.lead)
        else draft._replace(context="")
    )


def _runs_on(rest: str, draft: Draft, form: Form, clock: Clock) -> bool:
    """Whether words that no "please" or comma parts from the cue are a name, or a statement that has ended."""
    first, *others = rest.split() or [""]
    if first in (*QUESTION_WORDS, "can", "could", "does", "do", "did", "will", "would"):
        return False
    if clock.find(draft.lead):
        return form == "remind" or len(others) > 1
    if not others:
        return not first.endswith("s") and form in ("remind", "set") and not plain(draft.body).startswith(" of ")
    return form == "remind" and len(others) > 1 and bool(clock.find(draft.body))


def _after_an_event(draft: Draft, clock: Clock) -> Draft:
    event, spans = trim_end(draft.lead, (*POLITE, *CONNECTIVES)), clock.find(draft.lead)
    if spans and spans[-1].end >= len(event) and not is_bare(draft.body, clock) and not clock.find(draft.body):
        return draft._replace(lead=draft.lead[spans[-1].start :], context="")
    return draft._replace(lead="", context=event)


def _on_condition(draft: Draft, condition: str) -> Draft | None:
    """What hangs on the agent's own work is an order for this turn."""
    return None if _is_agents_work(condition) else draft._replace(condition=condition, context="")


def _is_agents_work(condition: str) -> bool:
    seen = f" {view(condition)} "
    is_leisure = holds(seen, ("a chance", "have time", "you can", "a moment", "a sec"))
    return is_work(seen) or (holds(seen, (" you ", " you'", " done", " finish", " fail")) and not is_leisure)

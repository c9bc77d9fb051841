"""English that asks for a reminder: remind me, set a reminder, ping me, don't let me forget."""

import re

from mindyou.language.cues import EN_EVENTS, holds, plain
from mindyou.language.detect.en.clauses import body_end, is_bare, lead_start
from mindyou.language.detect.en.cue_forms import Cue, find_cues
from mindyou.language.detect.en.words import CONNECTIVES, FILLERS, POLITE, QUESTIONS, clean_action
from mindyou.language.detect.request import Draft
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import trim_end, trim_start
from mindyou.language.detect.typed import Sentence, view
from mindyou.language.detect.work import is_work
from mindyou.language.verbs import opens_with_verb

# After one of these, a cue is negated, reported, or what something else does.
_NOT_ASKING = (
    "to not don't dont t never no didn't won't will would should can could might must may that which who it they "
    "he she you i we always often still really like say says said type types the a an my of for with as or stop "
    "quit do does did e.g is was me users user how why"
)
_CONDITIONS = (
    "when ",
    "whenever ",
    "once ",
    "after ",
    "before ",
    "if ",
    "as soon as ",
    "next time ",
    "the next time ",
    "while ",
)
_BUILDING = ("write ", "build ", "implement ", "design ", "feature", "as a user", "script", " app ", " bot ", "should ")
_FACTS = (
    "syntax", "difference", "name", " list", "command", "rule", "reason", "meaning", "way ", "steps", "the date",
    "the time", "weather", "number", "password", "address", "what ", "how ", "why ", "where ", "options", "convention",
    "decid", "discuss", "again", "plot", "details",
)  # fmt: skip
_CYCLES = {"annual": "yearly", "nightly": "every night", "weekday": "every weekday"}
_MENTION = (
    " parses",
    " is parsed",
    " gets parsed",
    " returns ",
    " should ",
    " doesn't ",
    " does not ",
    " fails",
    " button",
    " menu item",
)


def asked(sentence: Sentence, clock: Clock) -> list[Draft]:
    text, seen = sentence.text, view(sentence.text)
    cues = find_cues(seen)
    starts = [lead_start(text, seen, cue.start, clock) for cue in cues]
    drafts: list[Draft] = []
    place = 0
    while place < len(cues):
        cue, start = cues[place], starts[place]
        place += 1
        # "Set a reminder to alert me" is one request.
        while place < len(cues) and _is_nested(text, cue, cues[place], clock):
            inner = cues[place]
            text = text[: inner.start] + " " * (inner.end - inner.start) + text[inner.end :]
            cue = cue._replace(form="remind") if inner.form == "remind" else cue
            place += 1
        limit = next((later for later in starts[place:] if later > cue.end), len(text))
        if draft := _draft(sentence._replace(text=text[:limit]), start, cue, clock):
            drafts += _in_two(draft, clock)
    return drafts


def _is_nested(text: str, outer: Cue, inner: Cue, clock: Clock) -> bool:
    between = text[outer.end : inner.start]
    return (
        inner.form != "set"
        and "alarm" not in text[inner.start : inner.end].lower()
        and is_bare(trim_end(between, ("to", "that", "will")), clock)
    )


def _draft(sentence: Sentence, start: int, cue: Cue, clock: Clock) -> Draft | None:
    text, seen = sentence.text, view(sentence.text)
    lead, body = text[start : cue.start], text[cue.end : body_end(text, seen, cue.end, clock)]
    if not trim_start(body) and text.endswith(":"):
        body = sentence.following
    earlier = trim_end(text[:start])
    if seen[:start].rstrip().endswith(":") or _is_specification(seen[:start], seen[start : cue.start], body, clock):
        return None
    context = earlier[lead_start(earlier, seen, len(earlier), clock) :] if earlier else sentence.previous
    inner = text[slice(*cue.inner)]
    person = trim_start(inner, ("my", "the", "our")) if cue.form == "other" else ""
    if inner and not person:
        if clock.find(inner) or inner.lower() in _CYCLES:
            lead = f"{lead} {_CYCLES.get(inner.lower(), inner)}"
        elif is_work(view(inner)):
            return None
        elif not body.lstrip().startswith("to "):
            body = f"about {inner} {body}"
    draft = Draft(lead, body, context, person=person, needs_time=cue.form in ("nudge", "tell"))
    if "wake" in seen[cue.start : cue.end]:
        draft = draft._replace(fallback="wake up")
    placed = _with_lead(draft, cue, clock)
    return _with_body(placed, cue, clock) if placed else None


def _is_specification(earlier: str, lead: str, body: str, clock: Clock) -> bool:
    """In "write a script to poll it and remind me every hour" the script does the reminding."""
    if trim_end(earlier).endswith(("said", "says", "say", "like", "e.g", "example", "as a user", "type")):
        return True
    if holds(plain(body), _MENTION) and not holds(plain(body), ("that ", " i ", " we ", " if ", " why ", " whether ")):
        return True
    if not holds(earlier, _BUILDING) or holds(lead, ("also", "btw", "oh ", "please")):
        return False
    return holds(lead + plain(body), ("every", "each", "daily", "when"))


def _with_lead(draft: Draft, cue: Cue, clock: Clock) -> Draft | None:
    """Decide what the words before the cue are, if they are more than a time and politeness."""
    if is_bare(draft.lead, clock):
        condition = trim_start(draft.context, CONNECTIVES)
        if (
            plain(condition).startswith(_CONDITIONS)
            and not condition.endswith(".")
            and not clock.find(draft.lead + draft.body)
        ):
            return _on_condition(draft, condition)
        return draft
    words = " ".join(clock.without(draft.lead).split())
    rest = trim_end(words, (*POLITE, *CONNECTIVES))
    last = plain(rest).rpartition(" ")[2]
    is_marked = rest != trim_end(words)
    if plain(trim_start(rest, CONNECTIVES)).startswith(_CONDITIONS) and last not in ("to", "not", "don't", "you", "i"):
        return _on_condition(draft, trim_start(rest, CONNECTIVES))
    if last in _NOT_ASKING.split() and not (is_marked and last in ("it", "that", "me")):
        return None
    spans = clock.find(draft.lead)
    is_run_on = len(rest.split()) > 2 and (spans or (cue.form == "remind" and clock.find(draft.body)))
    if not is_marked and not is_run_on and not (spans and cue.form == "remind"):
        return None
    if plain(rest).startswith(QUESTIONS[:8]) and not is_marked:
        return None
    event = trim_end(draft.lead, (*POLITE, *CONNECTIVES))
    if spans and spans[-1].end >= len(event) and not is_bare(draft.body, clock) and not clock.find(draft.body):
        return draft._replace(lead=draft.lead[spans[-1].start :], context="")
    return draft._replace(lead="", context=event)


def _on_condition(draft: Draft, condition: str) -> Draft | None:
    """What hangs on the agent's own work is an order for this turn."""
    seen = f" {view(condition)} "
    if is_work(seen) or holds(seen, (" you ", " you'", " done", " finish", " fail")):
        return None
    return draft._replace(condition=condition, context="")


def _with_body(draft: Draft, cue: Cue, clock: Clock) -> Draft | None:
    rest = trim_start(" ".join(clock.without(draft.body).split()), ("again", "please", "quickly", "real quick"))
    seen = view(rest)
    first = seen.partition(" ")[0]
    spans = clock.find(draft.body)
    opens_with_time = bool(spans) and not trim_start(draft.body[: spans[0].start], FILLERS)
    is_timed = opens_with_time or bool(clock.find(draft.lead))
    if cue.form == "tell":
        is_due = is_timed and (not seen or first == "to" or seen.startswith("when it's"))
        return draft if is_due or (first == "to" and spans and not is_work(seen)) else None
    if cue.form == "nudge":
        return None if first in QUESTIONS or (first in ("of", "with") and not is_timed) else draft
    if cue.form == "other":
        return (
            draft if first in ("to", "about", "of", "that", "") and (spans or is_timed or not is_work(seen)) else None
        )
    if cue.form == "set":
        return draft if _is_for_the_user(first, seen, bool(spans) or is_timed) else None
    if is_timed or first in ("to", "2", "not", ""):
        return draft
    return _about_something(draft, rest, bool(spans))


def _is_for_the_user(first: str, seen: str, is_timed: bool) -> bool:
    """ "A reminder to call" is; "a reminder feature", "a reminder to the page" and "a reminder email" are not."""
    if holds(f" {seen}", (" user", " customer", " subscriber", "my pin", "my password")):
        return False
    if first == "to":
        return not seen.startswith(("to the ", "to this ", "to our ", "to all ", "to each ", "to every ")) or (
            is_timed and not is_work(seen)
        )
    if first in (
        "",
        "for",
        "about",
        "that",
        "of",
        "regarding",
        "on",
        "at",
        "saying",
        "so",
        "as",
        "before",
        "i",
        "please",
    ):
        return is_timed or not is_work(seen)
    return (
        (is_timed or opens_with_verb(seen) or seen[0] == "\ufffc")
        and first not in _THINGS
        and (seen[0] == "\ufffc" or not is_work(first))
    )


_THINGS = (
    "email",
    "message",
    "system",
    "service",
    "table",
    "button",
    "list",
    "page",
    "type",
    "banner",
    "template",
    "tool",
    "bot",
    "widget",
    "screen",
    "text",
    "letter",
    "is",
    "was",
)


def _about_something(draft: Draft, rest: str, has_time: bool) -> Draft | None:
    """Most "remind me of", "about", "what" and "how" ask for a fact now."""
    seen = view(rest)
    first, _, after = seen.partition(" ")
    if seen.startswith(("when to ", "when it's time")):
        return draft
    if (seen + " ").startswith(_CONDITIONS):
        condition, to, action = rest.partition(" to ")
        if (
            to
            and opens_with_verb(action)
            and after.startswith(("i ", "i'm", "we ", "it ", "work", "lunch", "dinner"))
            and not holds(seen, ("have to", "need to", "ed to"))
        ):
            return draft._replace(body=action, condition=condition) if not is_work(view(condition)) else None
        return draft if first in ("before", "after") and not is_work(seen) else None
    if first in QUESTIONS or (first in ("of", "about") and after.partition(" ")[0] in QUESTIONS):
        return None
    is_event = holds(seen, EN_EVENTS)
    if holds(f" {seen} ", _FACTS) and not (has_time and is_event):
        return None
    if has_time:
        return draft
    if first == "of":
        return draft if is_event and not is_work(seen) else None
    return (
        draft
        if (
            first in ("about", "abt", "that", "i")
            or opens_with_verb(seen)
            or is_event
            or draft.body.lstrip()[:1] == ":"
        )
        and (not is_work(seen) or opens_with_verb(seen))
        else None
    )


def _in_two(draft: Draft, clock: Clock) -> list[Draft]:
    """ "At 3 to call the bank and at 5 to leave" asks twice."""
    for joint in list(re.finditer(r",? and ", draft.body))[:3]:
        first, second = draft.body[: joint.start()], draft.body[joint.end() :]
        action = clean_action(clock.without(second))
        if (
            opens_with_verb(action)
            and clock.find(second)
            and clock.find(draft.lead + first)
            and clean_action(clock.without(first))
        ):
            return [draft._replace(body=first), Draft("", second, draft.lead + first, shares_day=True)]
    return [draft]

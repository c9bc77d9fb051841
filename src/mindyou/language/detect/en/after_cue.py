"""What the English words after a cue make of it: something for later, or a question for now."""

from mindyou.language.cues import EN_EVENTS, holds
from mindyou.language.detect.en.cue_forms import Form
from mindyou.language.detect.en.words import CLOSINGS, CONDITIONS, FILLERS, QUESTION_WORDS
from mindyou.language.detect.marks import has_mark
from mindyou.language.detect.request import Draft
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import trim_end, trim_start
from mindyou.language.detect.typed import HIDDEN, view
from mindyou.language.detect.work import is_work
from mindyou.language.verbs import opens_with_verb

_QUESTIONS = (*QUESTION_WORDS, "whether", "when", "if", "is", "are", "do", "does", "did", "was")
_FACTS = (
    "syntax", "difference", "name", " list", "command", "rule", "reason", "meaning", " way ", "steps", "the date",
    "the time", "weather", "number", "password", "address", "what ", "how ", "why ", "where ", "options", "convention",
    "decid", "discuss", "again", "plot", "details", "between", "tradeoff", "trade-off", "concept", "definition",
    "pros and", "basics", "formula", "history", "reminders", "my schedule", "my calendar", "my tasks", "agenda",
    "earlier", "approach", " flow", "structure", "architecture", "setup", "purpose", "total", "amount", "price",
    "status", " we ",
)  # fmt: skip
# Nouns that make "reminder" an adjective.
_THINGS = (
    "email", "message", "system", "service", "table", "button", "list", "page", "type", "banner", "template", "tool",
    "bot", "widget", "screen", "text", "letter", "comment", "is", "was",
)  # fmt: skip
_LINKS = ("", "for", "about", "that", "of", "regarding", "on", "at", "saying", "so", "as", "before", "i", "please")
_OWNERS = ("my", "the", "our", "that", "this", "a", "an", "his", "her", "their", "something")
_STANDING_ORDERS = ("if i forget", "whenever i", "every time i", "each time i", "if i ever")
_TO_QUESTIONS = ("to what ", "to which ", "to whom ")
_TIME_IS_UP = ("it's time ", "that it's time ", "that it is time ")
_LONGEST_UNREAD_TIME = 4


def judge_body(draft: Draft, form: Form, clock: Clock) -> Draft | None:
    if draft.is_heading:
        return draft
    if form in ("remind", "set", "nudge") and (vouched := _with_terse_time(draft, clock)):
        return vouched
    draft = _from_the_hour(draft, clock)
    rest = trim_start(
        trim_end(" ".join(clock.without(draft.body).split())), ("again", "please", "quickly", "real quick")
    )
    seen, spans = view(rest), clock.find(draft.body)
    first = seen.partition(" ")[0]
    is_timed = bool(clock.find(draft.lead)) or (bool(spans) and not trim_start(draft.body[: spans[0].start], FILLERS))
    is_timed = is_timed or (has_mark(draft.body) and first not in _QUESTIONS)
    has_time = is_timed or bool(spans)
    if (seen.endswith("instead") and len(seen.split()) <= 2) or f"{seen} ".startswith(_TO_QUESTIONS):
        return None
    if form == "remind" and not (is_timed or first in ("to", "2", "not", "")):
        return _about_something(draft, rest, has_time)
    accepted = {
        "remind": has_time or not holds(seen, _STANDING_ORDERS),
        "set": _is_for_the_user(first, seen, has_time),
        "nudge": (first not in _QUESTIONS or (is_timed and seen.startswith("if i")))
        and (is_timed or first not in ("of", "with")),
        "tell": (
            is_timed
            and (
                first in ("", "to", "so")
                or seen.startswith(("that i ", "i need ", "i have to ", "i should "))
                or seen.startswith(_TIME_IS_UP)
            )
        )
        or (first == "to" and not is_work(seen)),
        "other": has_time or (first in ("to", "about", "of", "that", "regarding") and not is_work(seen)),
    }
    return draft if accepted[form] else None


def _from_the_hour(draft: Draft, clock: Clock) -> Draft:
    """In "when it's 2pm" the condition is only a time."""
    spans = clock.find(draft.body)
    if spans and view(draft.body[: spans[0].start]).strip() in ("when it's", "when it is", "once it's", "when its"):
        return draft._replace(body=f" {draft.body[spans[0].start :]}")
    return draft


def _with_terse_time(draft: Draft, clock: Clock) -> Draft | None:
    """After a cue, "in 10", "for 7" and "around 5" are times, though elsewhere they would not be."""
    body = trim_end(draft.body, CLOSINGS)
    if clock.find(draft.body) or clock.find(draft.lead):
        return None
    if body.startswith((" in ", " for ", " around ")):
        end = min(
            (body.find(link, 1) for link in (" to ", " about ", " for ", " so ") if link in body[1:]), default=None
        )
        words, rest = body[:end].strip(), body[end:] if end else ""
    else:
        rest, _, minutes = body.rpartition(" in ")
        is_errand = (
            rest.startswith((" to ", " about ", " abt ")) and minutes.isdecimal() and minutes.endswith(("0", "5"))
        )
        words = f"in {minutes}" if is_errand else ""
    is_code = words[4:].isdecimal() and len(words[4:]) == 3
    if not words or (words.startswith("for ") and (is_code or is_work(view(rest)))):
        return None
    when = clock.read((words,))
    return draft._replace(body=rest, vouched=words) if when and when.time else None


def _is_for_the_user(first: str, seen: str, has_time: bool) -> bool:
    """A reminder "to call" is; "a reminder feature", "a reminder to the page" and "a reminder email" are not."""
    if seen.startswith("each ") or holds(
        f" {seen}", (" user", " customer", " subscriber", " before each ", " for each ", "my pin", "my password")
    ):
        return False
    if first == "to":
        is_a_place = seen.startswith(("to the ", "to this ", "to our ", "to all ", "to each ", "to every "))
        is_in_a_file = holds(seen, (" in the ", " to the ")) and is_work(seen.rpartition(" the ")[2])
        return (has_time and not (is_a_place and is_work(seen))) or not (is_a_place or is_in_a_file)
    if first in _LINKS:
        return has_time or not is_work(seen)
    if first.startswith(HIDDEN):
        return True
    return (has_time or opens_with_verb(seen)) and first not in _THINGS and not is_work(first)


def _about_something(draft: Draft, rest: str, has_time: bool) -> Draft | None:
    """Most "remind me of", "about", "what" and "how" ask for a fact now."""
    seen = view(rest)
    first, second, *_ = [*seen.split(), ""]
    if seen.startswith(("when to ", "when it's time", "when it is time")):
        return draft
    if first in ("of", "about") and second in ("both", "these", "those", "each") and len(seen.split()) <= 4:
        return draft
    if first == "never" or (first in ("of", "about") and second in _QUESTIONS):
        return None
    if deferred := _until_then(draft, rest):
        return deferred
    if first in _QUESTIONS or holds(seen, _STANDING_ORDERS):
        return None
    is_event = holds(seen, EN_EVENTS) or (second.endswith("ing") and first in ("of", "about"))
    if holds(f" {seen} ", _FACTS) and not (has_time and is_event):
        return None
    if has_time or opens_with_verb(seen):
        return draft
    is_named = (first in ("about", "abt") and second in _OWNERS) or first in ("that", "i", "before", "after")
    return draft if (is_event or is_named or draft.body.startswith(":")) and not is_work(seen) else None


def _until_then(draft: Draft, rest: str) -> Draft | None:
    """Words between the cue and "to" stand for a time, even if it is a condition or is misspelled."""
    links = [at for at in range(len(rest)) if rest.startswith(" to ", at)][:3]
    link = next((at for at in links if opens_with_verb(rest[at + len(" to ") :])), links[0] if links else len(rest))
    condition, action = rest[:link], rest[link + len(" to ") :]
    seen = view(condition)
    if seen.startswith(("in ", "at ")) and seen[3:].isdigit():
        return draft._replace(body=action, condition=condition)
    takes_to = seen.endswith(("have", "need", "ed", "got", "going", "want")) and seen.split()[-1] != "wed"
    if not opens_with_verb(action) or is_work(seen) or takes_to:
        return None
    if (seen + " ").startswith(CONDITIONS):
        is_time = not seen.startswith(("when is", "when did", "when do", "when was", "if "))
    else:
        is_time = len(seen.split()) <= _LONGEST_UNREAD_TIME and seen.split()[0] not in (
            *_QUESTIONS,
            *_OWNERS,
            "of",
            "about",
            "i",
        )
    return draft._replace(body=action, condition=condition) if is_time else None

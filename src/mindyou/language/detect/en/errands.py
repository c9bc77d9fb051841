"""English in which users state a dated errand of their own: "I have to return the books on Saturday"."""

import re

from mindyou.language.cues import EN_ERRAND_VERBS, EN_EVENTS, holds
from mindyou.language.detect.en.clauses import body_end, is_bare, lead_start
from mindyou.language.detect.request import Draft
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.typed import Sentence, view
from mindyou.language.detect.work import is_work

_CUE = (
    r"(?:\bi(?:'ve| have|'m| am|'ll)?(?: also| still| really)? |^)(?:need to|have to|got to|gotta|must|supposed to) "
    r"(?!remember to )"
    r"|\bi should |\bmake sure i "
    r"|\b((?:i )?(?:mustn't|must not|can't) forget to|(?:(?:i )?(?:must|gotta) )?remember to|"
    r"(?:don ?'? ?t|do not) forget(?: to)?) "
)
# Said to an assistant with "I need to", these ask it to do the thing or to find something out.
_SERVICES = (
    "book", "cancel", "order", "see if", "see what", "see how", "see my", "see the", "see all", "get", "go over",
    "go through", "go from", "fly", "take off", "take a look", "put", "send an email", "send a message", "send a text",
    "send money", "pay attention",
)  # fmt: skip
_ADVICE = (
    "?", " what", " how ", " which ", " where ", " should i", " can you", " could you", " help", " find me",
    " recommend", " suggest", " draft", " write ", " will it", " is it", " do i ",
)  # fmt: skip
_FAREWELLS = (" now", " bed", " sleep", " bye", " nice ", " you", " lol", " soon")


def stated(sentence: Sentence, clock: Clock) -> list[Draft]:
    text, seen = sentence.text, view(sentence.text)
    drafts = []
    for cue in list(re.finditer(_CUE, seen))[:4]:
        start = lead_start(text, seen, cue.start(), clock)
        lead, body = text[start : cue.start()], text[cue.end() : body_end(text, seen, cue.end(), clock)]
        if holds(seen[cue.end() - 1 :], _ADVICE) or holds(seen[:start], (":", "if ", "said", "suppose")):
            continue
        if is_bare(lead, clock) and _is_errand(view(body), cue[1]) and _is_dated(lead, body, clock):
            drafts.append(Draft(lead, f"to {body}", needs_time=True, explicit=False))
    return drafts


def _is_errand(body: str, memory_cue: str | None) -> bool:
    if is_work(body) or holds(f" {body}", _FAREWELLS):
        return False
    if memory_cue and not memory_cue.endswith(" to"):
        return holds(body, EN_EVENTS)
    is_service = (
        not memory_cue and body.startswith(_SERVICES) and not holds(body, ("get my ", "get a hair", "see the d"))
    )
    return body.startswith(tuple(f"{verb} " for verb in EN_ERRAND_VERBS)) and not is_service


def _is_dated(lead: str, body: str, clock: Clock) -> bool:
    """The time must be the errand's own, unlike that in "buy a ticket for Friday"."""
    if clock.find(lead):
        return True
    rest, words = clock.part(body)
    is_own = rest != body and not rest.rstrip(" .!").endswith((" for", " from", " of", " as", " off"))
    return is_own and len(rest.split()) > 1 and not words[0].lower().startswith(("for ", "every", "from "))

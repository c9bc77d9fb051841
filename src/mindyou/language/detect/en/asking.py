"""English that asks for a reminder: remind me, set a reminder, ping me, don't let me forget."""

import re

from mindyou.language.cues import plain
from mindyou.language.detect.en.after_cue import judge_body
from mindyou.language.detect.en.before_cue import is_specification, judge_lead
from mindyou.language.detect.en.clauses import body_end, is_bare, lead_start
from mindyou.language.detect.en.cue_forms import Cue, find_cues
from mindyou.language.detect.en.words import QUESTION_WORDS, clean_action
from mindyou.language.detect.request import Draft, surrounded
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import trim_end, trim_start
from mindyou.language.detect.typed import Sentence, view
from mindyou.language.detect.work import is_work
from mindyou.language.verbs import opens_with_verb

_CYCLES = {"annual": "yearly", "nightly": "every night", "weekday": "every weekday"}
_LONGEST_AFTERTHOUGHT = 40


def asked(sentence: Sentence, clock: Clock) -> list[Draft]:
    text, cues = _without_nested(sentence.text, find_cues(view(sentence.text)), clock)
    seen = view(text)
    starts = [lead_start(text, seen, cue.start, clock) for cue in cues]
    placed = []
    for cue, start in zip(cues, starts, strict=True):
        limit = next((later for later in starts if later > cue.end), len(text))
        if draft := _draft(sentence._replace(text=text[:limit]), start, cue, clock):
            placed.append((start, body_end(text[:limit], seen[:limit], cue.end, clock), draft))
    return surrounded(text, placed)


def _without_nested(text: str, cues: list[Cue], clock: Clock) -> tuple[str, list[Cue]]:
    """Blank the second cue of "set a reminder to alert me", which is one request."""
    outer = cues[:1]
    for cue in cues[1:]:
        between, words = text[outer[-1].end : cue.start], plain(text[cue.start : cue.end])
        if words.endswith(" me") and is_bare(trim_end(between, ("to", "that", "will")), clock):
            text = text[: cue.start] + " " * len(words) + text[cue.end :]
            outer[-1] = outer[-1]._replace(form="remind") if cue.form == "remind" else outer[-1]
        else:
            outer.append(cue)
    return text, outer


def _draft(sentence: Sentence, start: int, cue: Cue, clock: Clock) -> Draft | None:
    text, seen = sentence.text, view(sentence.text)
    lead, body = text[start : cue.start], text[cue.end : body_end(text, seen, cue.end, clock)]
    # A label names the errand when the request has none: "eye drops: remind me at 8".
    is_labelled = seen[:start].rstrip().endswith(":") and is_bare(body, clock) and " " in text[:start].strip()
    if is_specification(
        seen[:start].rstrip(": ") if is_labelled else seen[:start], plain(lead), view(body)
    ) or _is_notice(sentence, cue, body):
        return None
    if seen[cue.start : cue.end] == "reminder" and not is_bare(lead, clock):
        return None
    errand_follows = not (start or sentence.previous) and _names_the_errand(sentence.following) and is_bare(body, clock)
    if errand_follows or _goes_on(text, lead + body, sentence.following, clock):
        body = f"{trim_end(body)}{': ' if text.endswith(':') else ' '}{sentence.following}"
    elif seen.endswith("me forget", 0, cue.end) and body.startswith((" my ", " our ")):
        body = f" about{body}"
    earlier = trim_end(text[:start])
    context = earlier[lead_start(earlier, seen, len(earlier), clock) :] if earlier else sentence.previous
    if _asks_for_the_answer(context, lead + body, clock):
        return None
    fallback = "wake up" if seen.startswith(("wake", "get me up"), cue.start) else ""
    draft: Draft | None = Draft(lead, body, context, fallback=fallback, needs_time=cue.form in ("nudge", "tell"))
    if (
        draft
        and cue.form == "set"
        and seen[: cue.end].endswith("reminders")
        and not plain(body).startswith((" to", " on", " for"))
    ):
        draft = draft._replace(is_heading=True)
    draft = draft and judge_lead(draft, cue.form, clock)
    draft = draft and _with_inner(draft, text[slice(*cue.inner)], cue, clock)
    return draft and judge_body(draft, cue.form, clock)


def _asks_for_the_answer(context: str, said: str, clock: Clock) -> bool:
    """As in "what was her name? remind me"."""
    opening = plain(trim_start(context, ("wait", "so", "ok", "hmm", "sorry"))).replace("'", " ").partition(" ")[0]
    return context.endswith("?") and opening in QUESTION_WORDS and is_bare(said, clock) and not clock.find(said)


def _is_notice(sentence: Sentence, cue: Cue, body: str) -> bool:
    """A fact with an order drawn from it reminds the agent: "reminder: the freeze is on Friday, so don't deploy"."""
    if plain(sentence.text[cue.start : cue.end]) not in ("reminder", "a reminder") or not body.startswith((":", ",")):
        return False
    remainder = view(trim_start(sentence.text[cue.end + len(body) :]) or sentence.following)
    is_order = remainder.startswith(("so ", "don't ", "do not ", "please ", "no ")) and is_work(remainder)
    return is_order or remainder.startswith(("so don't ", "so do not ", "so please ", "so keep ", "so no "))


def _goes_on(text: str, said: str, following: str, clock: Clock) -> bool:
    """The next sentence belongs to the request after a colon, or when it is nothing but the missing time."""
    if text.endswith(":"):
        return True
    is_short = 0 < len(following) <= _LONGEST_AFTERTHOUGHT
    return is_short and not clock.find(said) and bool(clock.find(following)) and is_bare(following, clock)


def _names_the_errand(following: str) -> bool:
    """As in "Remind me tomorrow. I need to call the bank"."""
    return plain(following).startswith(("i need to ", "i have to ", "i must ", "i've got to ")) and "?" not in following


def _with_inner(draft: Draft, inner: str, cue: Cue, clock: Clock) -> Draft | None:
    """Place the words that the cue holds: a person, a time ("a daily reminder") or a subject."""
    if cue.form == "other":
        return draft._replace(person=trim_start(inner, ("my", "the", "our")))
    if cue.form == "set" and (named := re.match(r" for ((?:my )?[A-Z][a-z]+|my [a-z]+)(?= to [a-z])", draft.body)):
        action = draft.body[named.end() :]
        if opens_with_verb(clean_action(action)) and not clock.find(named[1]):
            return draft._replace(body=action, person=named[1].removeprefix("my "))
    if not inner:
        return draft
    if inner.lower() in _CYCLES or clock.find(inner):
        return draft._replace(lead=f"{draft.lead} {_CYCLES.get(inner.lower(), inner)}")
    if is_work(view(inner)):
        return None
    return draft if draft.body.startswith(" to ") else draft._replace(body=f"about {inner} {draft.body}")

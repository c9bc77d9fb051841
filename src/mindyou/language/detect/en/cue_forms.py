"""The English forms of asking. Each pattern is compiled only when one of its words is present."""

import re
from typing import Literal, NamedTuple

from mindyou.language.cues import holds
from mindyou.language.verbs import opens_with_verb

Form = Literal["remind", "set", "nudge", "tell", "other"]
"""remind: plainly for the user. set: names a reminder. nudge, tell: only with a time. other: for someone else."""


class Cue(NamedTuple):
    start: int
    end: int
    form: Form
    inner: tuple[int, int] = (0, 0)
    """Where the cue names the person (other), or the reminder's time or subject (set: "a daily reminder")."""


_MOST_CUES = 6
_WANT = r"(?:i(?:'d| would)? )?(?:need|want|like)"
_KIND = r"(?:(?:new|quick|little|calendar|recurring|repeat\w*|event|friendly) )*"
_PERSON = (
    r"(?!(?:me|us|you|yourself|to|it)\b)((?:my|the|our) (?:\w+ ){0,2}?\w+|\w+(?: group| team|"
    r" and \w+)?(?: in the \w+ \w+)?)"
)
_NOT_PEOPLE = (
    "user", "customer", "people", "them", "client", "admin", "model", "agent", "reader", "it ", "him", "her ",
)  # fmt: skip

_FORMS: tuple[tuple[Form, tuple[str, ...], str], ...] = (
    ("remind", ("d me", "d us", "d myself"), r"\b(?:remind|rmd) (?:me|us|myself)\b"),
    ("remind", ("remindme ",), r"(?<![\w/.-])remindme(?= (?:to|in|at|on|tomorrow)\b)"),
    (
        "remind",
        ("i be reminded", "need reminding"),
        r"\b(?:(?:can|could) i be reminded|i need reminding)(?= (?:to|at|on|in|about|tomorrow|every|[\x01-\x1a]))",
    ),
    ("remind", ("reminding me",), r"\b(?:start|keep|(?:do|would) you mind|^mind) reminding me\b"),
    ("remind", ("be reminded", "be notified", "be alerted"), rf"\b{_WANT} to be (?:reminded|notified|alerted)\b"),
    ("remind", ("me forget", "me miss"), r"\b(?:don ?'? ?t|do not) let me (?:forget|miss)\b"),
    ("remind", ("me remember", "me to remember"), r"\bhelp me (?:to )?remember(?= to\b)"),
    ("remind", ("sure i ",), r"\bmake sure i (?:remember|don'?t forget|do not forget)\b"),
    (
        "nudge",
        ("sure i ",),
        r"\bmake sure i\b(?=.*(?:before (?:i|we) |next time |[\x01-\x1a]))|(?<=[\x01-\x1a], )make sure i\b",
    ),
    ("nudge", ("you make sure i ",), r"(?<=you )make sure i\b"),
    ("remind", ("to remember to",), r"\bi (?:need|have) to remember(?= to\b)"),
    ("remind", (" to self",), r"\b(?:note|reminder) to self\b"),
    (
        "set",
        ("reminder", "a remind "),
        r"\b(?:set ?up|set|create|add|make|put(?: in| up)?|schedule|do|enter|program|start|insert|place|activate|"
        r"open up|(?:give|send|leave|shoot|drop)(?= me)|"
        rf"{_WANT}|(?:can|could) i (?:get|have))(?: me| myself)?(?: an?| another| one| the(?= reminder (?:to|"
        rf"for)))? {_KIND}"
        r"(?:(?!(?:my|the|all|that|this|to|any|your|no|me|of|these|"
        r"those)\b)([\w:]+(?: [ap]m)?) )?remind(?:er(?:s(?= (?:to|on|for) ))?)?\b(?! me)(?: alert|"
        r" alarm)?(?: for (?:me|myself)(?= to ))?(?: that (?:tells|reminds) me)?",
    ),
    (
        "set",
        ("reminder",),
        r"^(?:new |a )?reminder\b(?= ?[:,\x01-\x1a]| (?:to|for|about|at|on|in \d+|tomorrow|\w+ at)\b)",
    ),
    (
        "set",
        ("reminders",),
        rf"(?:\b(?:set(?: up)?|add|create|make|{_WANT})(?: me)?(?: (?:these|some|the following))? |^)"
        r"(?:(?:two|three|four|five|[2-9]|a couple(?: of)?|couple(?: of)?|a few) )?(?:(?:more|quick|separate) )?"
        r"reminders(?=(?: please| pls| for me| for \w+| (?:for|about) [^:]{1,40}(?=:))?(?: ?[:,.]| -|$))",
    ),
    (
        "nudge",
        ("be told", "to know ", "me posted"),
        rf"\b(?:{_WANT} to (?:be told|know(?= (?:as soon|the moment|the second|[\x01-\x1a])))|keep me posted)\b",
    ),
    (
        "set",
        ("nudge", "a ping", "a heads", "a poke"),
        rf"\b(?:{_WANT}|(?:can|could) i (?:get|have)) a (?:nudge|ping|poke|heads[ -]up)\b",
    ),
    (
        "set",
        ("ly reminder", "day reminder"),
        r"^(?:an? )?(hourly|daily|weekly|monthly|yearly|nightly|weekday) reminder\b",
    ),
    ("set", ("reminder",), r"\bi(?:'d| would| could)? (?:appreciate|love|use|do with) an? (?:\w+ )?reminder\b"),
    ("set", ("reminder p", "reminder, p"), r"\b(?:a )?reminder,? (?:please|pls|plz)\b"),
    (
        "set",
        (" reminder ",),
        r"(?:(?<=[\d ][ap]m )|(?<=\d )|(?<=day )|(?<=noon )|(?<=morning ))reminder(?= (?:to|about) )",
    ),
    ("nudge", ("a nudge", "a ping"), r"\b(?:set(?: up)?|schedule|add) a (?:nudge|ping)\b"),
    (
        "nudge",
        ("shout", "yell", "holler", "prod me", "pester", "chase me", "it to me"),
        r"\b(?:(?:shout|yell) at|prod|pester|chase|flag it to) me\b|(?<! a )\b(?:holler|shout|yell)(?= (?:when|once|"
        r"if|at \d|"
        r"[\x01-\x1a]))",
    ),
    ("set", ("new reminder ",), r"^new reminder\b"),
    ("nudge", ("set a timer",), r"\bset a timer(?= for [\w ]{1,20}(?:min|hour))"),
    ("nudge", ("back with me", "in with me"), r"\bcheck (?:back|in) with me(?= (?:in|at|on|tomorrow|tonight)\b)"),
    ("nudge", ("get me up", "jog my memory"), r"\b(?:get me up(?! to| and)|jog my memory)\b"),
    ("nudge", ("an alarm", "an alert"), r"\b(?:set|send(?: me)?|give me) an (?:alarm|alert)(?: to me)?\b"),
    (
        "nudge",
        (
            "ping me",
            "nudge me",
            "alert me",
            "notify me",
            "wake me",
            "buzz me",
            "poke me",
            "bug me",
            "nag me",
            "warn me",
        ),
        r"\b(?:ping|nudge|alert|notify|wake|buzz|poke|bug|nag|warn) me(?: up)?(?: with a reminder)?\b",
    ),
    ("nudge", ("mind pinging", "mind nudging", "mind waking"), r"(?:\b(?:do|would) you |^)mind \w+ing me(?: up)?\b"),
    (
        "nudge",
        ("me a ",),
        r"\b(?:(?:give|send) me|gimme) a (?:\w+ )?"
        r"(?:heads[ -]up|shout|nudge|ping|poke|prod|buzz|kick|tap|holler|yell)\b",
    ),
    ("nudge", ("hit me up", "holler at"), r"\b(?:hit me up|holler at me)\b"),
    ("tell", ("tell me", "me know", "lmk"), r"\b(?:tell me|let me know|lemme know|lmk)\b"),
    ("tell", ("text me", "message me", "prompt me"), r"\b(?:text|message|prompt) me\b"),
    ("tell", ("me a note",), r"\b(?:drop|send) me a note\b"),
    ("tell", ("make a note to",), r"\bmake a note(?= to (?!remind|self))"),
    ("remind", ("remind to ", "remind about ", "remind at ", "remind o"), r"\bremind(?= (?:to|about|at|of|on) )"),
)


_FOR_OTHERS = (
    ("remind ", rf"\bremind {_PERSON}(?= (?:to|about|of|that|at|on|in|every|tomorrow|it|we|he|she|they)\b)"),
    (" a reminder", rf"\bsend {_PERSON} a reminder\b"),
    ("send a reminder to ", rf"\bsend a reminder to {_PERSON}(?= (?:to|about|regarding|that|at|on)\b)"),
)


_LISTING = (
    r"\b(?:add|put) (?!a note|the reminder)(.+?) (?:to|on|in) my (?:reminders?(?: list)?|"
    r"list of reminders)\b(?! (?:about|to)\b)"
)


def find_cues(seen: str) -> list[Cue]:
    """The cues in a `view`, in order. Where two overlap, the earlier form in the table wins."""
    cues: list[Cue] = []
    for form, words, pattern in _FORMS:
        for match in re.finditer(pattern, seen) if holds(seen, words) else ():
            if not any(match.start() < cue.end and cue.start < match.end() for cue in cues):
                cues.append(Cue(match.start(), match.end(), form, match.span(1) if match.lastindex else (0, 0)))
    if not cues and holds(seen, ("my reminders", "my reminder list", "my list of reminders")):
        return [Cue(match.start(), match.end(), "set", match.span(1)) for match in re.finditer(_LISTING, seen)][:1]
    if not cues or "send a reminder to " in seen:
        return _for_someone_else(seen) or sorted(cues)
    return sorted(cues)[:_MOST_CUES]


def _for_someone_else(seen: str) -> list[Cue]:
    for word, pattern in _FOR_OTHERS:
        match = re.search(pattern, seen) if word in seen else None
        if match and not opens_with_verb(match[1]) and not holds(match[1], _NOT_PEOPLE):
            return [Cue(match.start(), match.end(), "other", match.span(1))]
    return []

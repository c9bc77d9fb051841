"""English words around a request that are no part of its action."""

from mindyou.language.detect.trimming import trim_end, trim_start

POLITE = (
    "please", "pls", "plz", "kindly", "just", "can you", "could you", "would you mind", "would you", "will you",
    "can u", "could u", "can i", "could i", "may i", "i need you to", "i want you to", "i'd like you to",
    "i would like you to", "you need to", "you should", "you can", "you could", "if you could", "remember to",
    "don't forget to", "dont forget to", "do not forget to", "be sure to", "make sure to", "make sure you",
    "go ahead and", "help me", "i need to", "i want to", "i'd like to", "i would like to", "i said", "let's", "maybe",
)  # fmt: skip
CONNECTIVES = (
    "and", "but", "so", "then", "also", "oh", "btw", "by the way", "ok", "okay", "hey", "hi", "now", "plus", "actually",
    "anyway", "yes", "yeah", "thanks", "ps", "p.s", "note", "one more thing", "another thing", "last thing",
    "before i forget", "meanwhile", "separately", "unrelated", "finally", "lastly", "claude", "codex", "gemini",
)  # fmt: skip
CLOSINGS = ("please", "pls", "plz", "thank you", "thanks", "thx", "ok", "okay", "will you", "would you", "for me")
FILLERS = ("again", "for me", "for myself", "for", "on", "at", "by", "starting", "and", "of", *CLOSINGS)
QUESTIONS = (
    "what",
    "what's",
    "whats",
    "why",
    "how",
    "where",
    "who",
    "whose",
    "which",
    "whether",
    "when",
    "if",
    "is",
    "are",
    "do",
    "does",
    "did",
    "was",
)

_OPENERS = (
    "again", "for me", "for myself", "please", "when to", "to", "2", "about", "abt", "of", "that", "for", "regarding",
    "re", "saying", "on", "at", "and", "i need to", "i have to", "i've got to", "i must", "i should", "remember to",
)  # fmt: skip
_EVENT_OPENERS = (
    "i've got", "i have got", "i have to", "i need to", "i have", "i must", "i gotta", "i am", "i'm", "we have",
    "there is", "there's", "need to", "have to", "gotta", "got", "to", "an", "a",
)  # fmt: skip
_DANGLING = ("between", "at", "by", "for", "and", "starting", "before", "from", "until", "is", "the", "so", "but")
_POINTERS = ("it", "that", "this", "do it", "do that", "do this", "do so", "then", "me", "before", "beforehand")


def clean_action(text: str) -> str:
    action = " ".join(text.split())
    if action.lower().startswith("not to "):
        action = "don't " + action[len("not to ") :]
    action = trim_end(trim_start(action, _OPENERS), (*CLOSINGS[:-1], *_DANGLING))
    if action[:1] in '"“' and action[-1:] in '"”':
        action = action[1:-1]
    return "" if action.lower() in _POINTERS else action


def clean_event(text: str) -> str:
    return clean_action(trim_start(" ".join(text.split()), (*CONNECTIVES, *_EVENT_OPENERS)))

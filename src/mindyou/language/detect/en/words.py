"""English words around a request that are no part of its action."""

import re

from mindyou.language.detect.trimming import trim_end, trim_start

POLITE = (
    "please", "pls", "plz", "kindly", "just", "can you", "could you",  "would you", "will you",
    "can u", "could u", "can i", "could i", "may i", "i need you to", "i want you to", "i'd like you to",
    "i would like you to", "you need to", "you should", "you can", "you could", "if you could", "remember to",
    "don't forget to", "dont forget to", "do not forget to", "be sure to", "make sure to", "make sure you",
    "go ahead and", "help me", "i need to", "i want to", "i'd like to", "i would like to", "i said", "let's", "maybe",
    "would you be able to", "are you able to", "is it possible to", "do me a favor", "do me a favour",
    "i need to remember to", "i wanna", "i'd love it if you could", "try to", "how about you", "why don't you",
    "make a note to", "add a note to",
)  # fmt: skip
CONNECTIVES = (
    "and", "but", "so", "then", "also", "oh", "btw", "by the way", "ok", "okay", "hey", "hi", "now", "plus", "actually",
    "anyway", "yes", "yeah", "thanks", "ps", "p.s", "note", "one more thing", "another thing", "last thing",
    "before i forget", "meanwhile", "separately", "unrelated", "finally", "lastly", "claude", "codex", "gemini",
    "alright", "cool", "great", "sure", "hello", "fyi", "well", "um", "wait", "also please", "in the meantime",
    "one more", "otherwise", "sorry", "quick one", "side note",
)  # fmt: skip
CLOSINGS = ("please", "pls", "plz", "thank you", "thanks", "thx", "ok", "okay", "will you", "would you")
FILLERS = (
    "again",
    "for me",
    "for myself",
    "for",
    "on",
    "at",
    "by",
    "starting",
    "and",
    "of",
    "both",
    "only",
    "each time",
    "both times",
    *CLOSINGS,
)
QUESTION_WORDS = ("what", "what's", "whats", "why", "how", "where", "who", "whose", "which")
CONDITIONS = (
    "when ", "whenever ", "once ", "after ", "before ", "if ", "as soon as ", "next time ", "the next time ", "while ",
)  # fmt: skip

_OPENERS = (
    "both", "again", "for me", "for myself", "please", "when to", "to", "2", "about", "abt", "of", "that", "for",
    "regarding", "re", "saying", "on", "at", "and", "i need to", "i have to", "i've got to", "i must", "i should",
    "there is", "there's", "we have", "remember to", "on my calendar", "in my calendar", "to my calendar",
    "so i don't forget", "so that i don't forget", "so i can", "so that i can", "so i",
)  # fmt: skip
_EVENT_OPENERS = (
    "i've got", "i have got", "i have to", "i need to", "i have", "i must", "i gotta", "i am", "i'm",
    "i don't want to miss", "i can't miss", "i keep forgetting to", "i always forget to", "i forgot to", "we have",
    "there is", "there's", "need to", "have to", "gotta", "got", "to", "an", "a",
)  # fmt: skip
_DANGLING = ("between", "at", "by", "for", "and", "starting", "before", "from", "until", "is", "the", "so", "but")
_POINTERS = (
    "it", "that", "this", "do it", "do that", "do this", "do so", "then", "me", "before", "beforehand", "it please",
    "time", "one", "those", "them", "both",
)  # fmt: skip


def clean_action(text: str) -> str:
    action = " ".join(text.split())
    if action.lower().startswith("not to "):
        action = "don't " + action[len("not to ") :]
    action = trim_end(trim_start(action, _OPENERS), (*CLOSINGS, *_DANGLING))
    if action[:1] in '"“' and action[-1:] in '"”':
        action = action[1:-1]
    return "" if action.lower() in _POINTERS else action


def clean_event(text: str) -> str:
    return clean_action(trim_start(" ".join(text.split()), (*CONNECTIVES, *_EVENT_OPENERS)))


def tidy(text: str) -> str:
    rest = trim_start(text, ("please remind me", "remind me"))
    if rest != trim_start(text) or rest.startswith("to "):
        rest = trim_start(rest, ("to", "about", "that"))
    return re.sub(r"(?<=\S)  (?=\S)| (?=[,\n])", lambda gap: gap[0][1:], trim_end(rest))

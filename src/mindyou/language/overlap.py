"""Whether two texts speak of the same thing, judged by shared hanzi pairs and English content words."""

import re

_REMINDER_CHARACTERS = 200
"""A long reminder is recognised by its opening."""
_REPLY_CHARACTERS = 4000
_ASKING = (
    r"^(?:now |first |next |just )?(?:run|try|open|restart|install|log ?in|sign|check|click|paste|type|enter|add|set|"
    r"go|press|copy|create|update|confirm|approve|review|reload|rerun|test|make sure)\b|"
    r"\b(?:please|tell me|let me know|ping me|(?:can|could|would|have|did) you|(?:once|when|after) you|"
    r"you(?:'ll| will)? (?:need|have) to|you should)\b|"
    r"请|麻烦|告诉我|跟我说|说一声|叫我|你先|你再|你去|需要你|你需要|[好完]了[再吗没]|(?:运行|执行|登录|重启|试|确认|"
    r"检查)(?:一下|下|试)"
)
_ENOUGH_WEIGHT = 4.0
_SHORT_WEIGHT = 3.0

_NARROW = {wide: wide - 0xFEE0 for wide in range(ord("！"), ord("～") + 1)}
_FUNCTION_HANZI = "的了给給把我你他她要去和跟在一个個下是就都也吧吗呢啊"
_FUNCTION_WORDS = frozenset(
    "a an the to of for and or in on at by with about from up out off my me i you your our we it its is are be was "  # noqa: SIM905
    "that this his her him them their some do don t s not if so as please today tomorrow remind reminder".split()
)
# These turn up in any reply about code, so they count for less.
_LIGHT_VERBS = frozenset(
    ("call", "check", "send", "get", "go", "mak", "tak", "run", "look", "writ", "updat", "fix", "add")
)
_LIGHT_HANZI = "打做看弄办辦搞"


def mentions(reply: str, reminder_text: str) -> bool:
    """Did the reply bring the reminder up, in its words or in others close to them?"""
    shared, total = _weigh(reply, reminder_text)
    if not total:
        return _is_spelled_out(reply, reminder_text)
    return shared >= min(total / 2, _ENOUGH_WEIGHT) and (total > _SHORT_WEIGHT or _lacks_nothing(reply, reminder_text))


def is_about(prompt: str, reminder_text: str) -> bool:
    """Is the user still on the reminder's subject? One shared word is enough, if it is more than "call"."""
    shared, total = _weigh(prompt, reminder_text)
    if not total:
        return _is_spelled_out(prompt, reminder_text)
    hanzi = "".join(_hanzi_runs(prompt[:_REMINDER_CHARACTERS]))
    return shared >= min(total / 2, 1) or (len(hanzi) == 1 and hanzi in reminder_text)


def asks_for_something_else(reply: str, reminder_text: str) -> bool:
    """Does the reply ask the user to do or confirm anything but the reminder? In doubt, it does."""
    clauses = re.split(
        r"[，。！；;!\n]|[,.] |(?<=[?？])|\b(?:and|also|then)\b|另外|还有|然后", reply[-_REPLY_CHARACTERS:].lower()
    )
    return any(
        re.search(_ASKING, clause.strip(" -*>0123456789.)")) and not is_about(clause, reminder_text)
        for clause in clauses
    )


def same_errand(a: str, b: str) -> bool:
    """The same action, up to case, spacing and punctuation."""
    return (_letters(a) or a.strip()) == (_letters(b) or b.strip())


def _lacks_nothing(reply: str, reminder_text: str) -> bool:
    """In a short errand one word is the difference between 给李总打电话 and 给王总打电话."""
    opening = reminder_text[:_REMINDER_CHARACTERS]
    hanzi = set("".join(_hanzi_runs(opening))) - set(_LIGHT_HANZI)
    return all(map(reply.__contains__, hanzi)) and _stems(opening) - _LIGHT_VERBS <= _stems(reply)


def _letters(text: str) -> str:
    # Between digits a mark carries meaning: section 3.2 is not section 32.
    return "".join(re.findall(r"[^\W_]+|(?<=\d)[.:/-](?=\d)", text.translate(_NARROW).casefold()))


def _is_spelled_out(text: str, reminder_text: str) -> bool:
    words = reminder_text.strip().casefold()
    return bool(words) and words in text.casefold()


def _weigh(text: str, reminder_text: str) -> tuple[float, float]:
    """The weight of the reminder's words that the text holds, and of all of them. Two hanzi weigh one word."""
    opening = reminder_text[:_REMINDER_CHARACTERS]
    weights = {stem: 0.5 if stem in _LIGHT_VERBS else 1.0 for stem in _stems(opening)}
    present = _stems(text) if weights else set()
    runs = _hanzi_runs(opening)
    shared = sum(weight for stem, weight in weights.items() if stem in present) + _shared_hanzi(text, runs) / 2
    return shared, sum(weights.values()) + sum(map(len, runs)) / 2


def _stems(text: str) -> set[str]:
    words = set(re.findall(r"[0-9a-zà-ɏа-я]+", text.lower())) - _FUNCTION_WORDS
    return {_stem(word) for word in words}


def _stem(word: str) -> str:
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            stem = word.removesuffix(ending)
            is_doubled = ending in ("ing", "ed") and stem[-1] == stem[-2] and stem[-1] in "bgmnprt"
            return stem[:-1] if is_doubled else stem
    return word


def _hanzi_runs(text: str) -> list[str]:
    return "".join(c if "\u3400" <= c <= "\u9fff" and c not in _FUNCTION_HANZI else " " for c in text).split()


def _shared_hanzi(text: str, runs: list[str]) -> int:
    hanzi = "".join(runs)
    if 0 < len(hanzi) <= 2:
        # A verb and its object part and swap freely: 吃药, 吃个药, 把药吃了.
        first, last = hanzi[0], hanzi[-1]
        return len(hanzi) if re.search(f"{first}.{{0,2}}{last}|{last}.?{first}" if hanzi[1:] else first, text) else 0
    pairs = [place for place in range(len(hanzi) - 1) if hanzi[place : place + 2] in text]
    return len({*pairs, *(place + 1 for place in pairs)})

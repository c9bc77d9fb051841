"""Finding the words that say when something repeated should stop, such as "until the build is green"."""

import re

_HINTS = ("til", "stop", "as long as", "直到", "为止", "就停", "就不用", "就别")
_CLAUSE = r"(?:[^\n,;!?.，。；！？]|\.(?=\w)){1,160}"
_FORMS = (
    rf"(?i)(?<![a-z])(?:until|till|as long as|stop (?:\w+ )?(?:when|once|if|after|as soon as)) {_CLAUSE}",
    rf"直到{_CLAUSE}",
    r"[^\n,;!?，。；！？]{1,80}(?:为止|[，,]?就(?:停止?|不用\w{0,4}|别\w{0,4}))",
)
_READ_CHARACTERS = 2000


def stop_condition(text: str) -> str | None:
    """Return the first such clause as it was typed, with secrets masked. Most texts cost only substring tests."""
    opening = text[:_READ_CHARACTERS]
    if not any(map(opening.lower().__contains__, _HINTS)):
        return None
    from mindyou.language.secrets import mask

    found = filter(None, (re.search(form, mask(opening)) for form in _FORMS))
    return next((match[0].strip() for match in found), None)

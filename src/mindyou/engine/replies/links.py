"""Signed links, for channels that cannot listen. A link names an owner's key and one of their buttons.

It has only letters and digits, since chat services take `_` for Markdown and end a link at `-`.
"""

import base64
import re
from typing import NamedTuple

from mindyou.catalogue import Language, say
from mindyou.engine.reminders import lookup
from mindyou.engine.replies import answering, buttons, changes, wording
from mindyou.engine.runtime import Runtime, Scope
from mindyou.model.channel import Button
from mindyou.model.reply import Answer, Grant, Tapped
from mindyou.store import replies

_CODE = r"([0-9a-f]{12})([a-z2-7]{72})"


class Link(NamedTuple):
    """A link that mindyou signed. It may have expired, or been used."""

    scope: Scope
    value: str
    grant: Grant

    @property
    def language(self) -> Language:
        return answering.language_for(self.scope, [self.grant.reminder_id])


def path_of(scope: Scope, button: Button) -> str:
    code = base64.b32encode(base64.urlsafe_b64decode(button.value)).decode().lower()
    return f"/r/{buttons.key_of(scope).handle}{code}"


def read(runtime: Runtime, code: str) -> Link | None:
    """The link whose path ends in this code, or None if mindyou did not sign it."""
    parts = re.fullmatch(_CODE, code)
    key = parts and replies.key_by_handle(runtime.db, parts[1])
    if not (parts and key):
        return None
    scope, value = runtime.scope(key.owner), base64.urlsafe_b64encode(base64.b32decode(parts[2].upper())).decode()
    grant = buttons.grant_of(scope, value)
    return Link(scope, value, grant) if grant else None


def preview(link: Link) -> Answer:
    """The reminder's name and the link's buttons, or why it has none. Nothing changes, since chat apps open links."""
    scope, _, grant = link
    language = link.language
    if cause := answering.why_unusable(scope, grant):
        return Answer(say(language, f"replies.link_{cause}"))
    reminder = lookup.get(scope, grant.reminder_id)
    is_snooze = grant.action in ("hour", "tomorrow")
    refusal = changes.why_not(scope, scope, reminder, grant.occurrence_at, language, may_have_ended=is_snooze)
    if refusal and grant.action != "undo":
        return Answer(refusal.line)
    grants = [grant._replace(action="hour"), grant._replace(action="tomorrow")] if is_snooze else [grant]
    usable = [each for each in grants if not buttons.is_used(scope, each)]
    return Answer(wording.named(reminder, language), buttons=buttons.of_grants(scope, usable, language))


def press(link: Link) -> Answer:
    return answering.answer(link.scope, None, Tapped(link.value, link.scope.now))

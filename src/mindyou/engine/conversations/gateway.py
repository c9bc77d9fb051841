"""Pairing a sender on Hermes's gateway, who is otherwise an owner of their own, with this machine's reminders."""

import re
from contextlib import suppress

from mindyou.engine.conversations import injection, outage
from mindyou.engine.listeners import pairing
from mindyou.engine.runtime import Runtime, Scope
from mindyou.engine.settings import config, loading
from mindyou.model.errors import StoreUnavailableError
from mindyou.model.event import Answer, Item
from mindyou.store import reminders

_LIKE_A_CODE = re.compile(r"(?:pair|配对|\b[A-Z2-9]{4}-)\W*[\w-]{4,9}\W*$", re.IGNORECASE)
_SEARCHED_CHARACTERS = 100
_ASKS_TO_PAIR = re.compile(r"(?:pair|配对)\W*\w{4}-\w{4}\W*$", re.IGNORECASE)


def pair(sender: str, prompt: str) -> Answer | None:
    """If the prompt is a pairing code, add its sender to `local_senders`. Returns what to tell the model, or None."""
    # Many words could be a code. They must not keep an ordinary prompt waiting for a store that is down.
    if not _LIKE_A_CODE.search(prompt[-_SEARCHED_CHARACTERS:]):
        return None
    with suppress(StoreUnavailableError), Runtime(connect_later=True) as runtime, outage.deadline(runtime):
        scope = runtime.scope()
        if pairing.is_code(scope, pairing.GATEWAY, prompt) and _admit(scope, sender, prompt):
            lead = scope.say("listeners.gateway_paired")
            if count := reminders.count_open(scope.db, sender):
                lead += " " + scope.say("listeners.gateway_left_behind", count=count, sender=sender)
        elif _ASKS_TO_PAIR.search(prompt[-_SEARCHED_CHARACTERS:]):
            lead = scope.say("listeners.gateway_wrong_code")
        else:
            return None
        return Answer(injection.pack([Item(100, lead)], scope.settings.language).injection)
    return None


def _admit(scope: Scope, sender: str, prompt: str) -> bool:
    home = scope.runtime.home
    with scope.db.transaction(scope.owner):
        if is_good := pairing.redeem(scope, pairing.GATEWAY, prompt):
            senders = config.read_value("local_senders", [*loading.from_file(home).local_senders, sender])
            config.write(loading.config_path(home), "local_senders", senders)
    return is_good

"""One-time codes, by which a person shows that an account on a chat service is theirs."""

import hashlib
import hmac
import re
import secrets
from datetime import datetime, timedelta
from typing import NamedTuple

from mindyou.engine.runtime import Scope
from mindyou.store import state
from mindyou.store.database import milliseconds

HERMES = "hermes"
"""Stands for Hermes's gateway where a channel's name is asked for."""
GATEWAY = ":gateway"
"""The name under which its code is kept. No channel can have it."""
LIFETIME = timedelta(minutes=30)

# 40 bits, with no characters that look alike. Wrong guesses do not spoil a code, or a stranger could prevent pairing.
_ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
_CODE = re.compile(rf"(?<![a-z0-9])([{_ALPHABET}]{{4}})[- ]?([{_ALPHABET}]{{4}})\W*$", re.IGNORECASE | re.ASCII)
_SEARCHED_CHARACTERS = 200


class Code(NamedTuple):
    text: str
    expires_at: datetime


def issue(scope: Scope, name: str) -> Code:
    """Return a new code for that channel, or for `GATEWAY`. Any earlier one stops working."""
    code, expires_at = "".join(secrets.choice(_ALPHABET) for _ in range(8)), scope.now + LIFETIME
    state.write(scope.db, scope.owner, _key(name), [_hashed(code), milliseconds(expires_at)])
    return Code(f"{code[:4]}-{code[4:]}", expires_at)


def withdraw(scope: Scope, name: str) -> None:
    state.erase(scope.db, scope.owner, _key(name))


def is_code(scope: Scope, name: str, text: str) -> bool:
    """Whether the message ends in the channel's code, and that is still good."""
    code = _code_in(text)
    issued = code and state.read(scope.db, scope.owner, _key(name))
    return bool(
        code and issued and issued[1] >= milliseconds(scope.now) and hmac.compare_digest(issued[0], _hashed(code))
    )


def redeem(scope: Scope, name: str, text: str) -> bool:
    """Spend the code if the message holds it, and return whether it did. Call it in the transaction that pairs."""
    if is_good := is_code(scope, name, text):
        withdraw(scope, name)
    return is_good


def _code_in(text: str) -> str | None:
    found = _CODE.search(text[-_SEARCHED_CHARACTERS:])
    return (found[1] + found[2]).upper() if found else None


def _key(name: str) -> str:
    return f"pairing:{name}"


def _hashed(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()

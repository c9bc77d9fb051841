"""Who may use the server: tokens for programs, and sign-ins for browsers."""

import hashlib
import secrets
from datetime import timedelta
from typing import Literal, NamedTuple

from mindyou.engine.reminders import fields
from mindyou.engine.runtime import Runtime, Scope, checked_owner
from mindyou.model.errors import MindyouError
from mindyou.store import server
from mindyou.store.server import Token as Token  # Front ends take it from here.

SIGN_IN_LASTS = timedelta(days=30)
_SIGN_INS_KEPT = 50
# The prefix lets secret scanners recognise a token, and stops a token from starting with a dash.
_PREFIX = "mindyou_"


class NewToken(NamedTuple):
    token: Token
    secret: str


def create(scope: Scope, name: str = "", only: Literal["signal"] | None = None) -> NewToken:
    """Create a token for the owner. Only the secret's hash is stored, so the secret cannot be shown again."""
    secret = _PREFIX + new_secret()
    name = name and fields.name(name, "name")
    return NewToken(
        server.insert_token(scope.db, Token(0, scope.owner, name, scope.now, only), _digest(secret)), secret
    )


def listed(runtime: Runtime, owner: str | None = None) -> list[Token]:
    """Return one owner's tokens or, for None, everyone's."""
    return server.tokens_of(runtime.db, None if owner is None else checked_owner(owner))


def find(runtime: Runtime, secret: str) -> Token | None:
    """Return the token with this secret, or None. The caller must honour its scope."""
    return server.token_by_digest(runtime.db, _digest(secret))


def revoke(runtime: Runtime, id_or_secret: str) -> int:
    """Delete a token and return its id. This also ends its open streams, and the sign-ins made with it."""
    is_id = id_or_secret.isascii() and id_or_secret.isdigit() and len(id_or_secret) < 18
    token = None if is_id else find(runtime, id_or_secret)
    token_id = int(id_or_secret) if is_id else token.id if token else 0
    if not server.delete_token(runtime.db, token_id):
        raise MindyouError("not_found", "setup.tokens_not_found")
    return token_id


def sign_in(scope: Scope, token: Token | None = None) -> str:
    """Record a browser's sign-in and return the secret for its cookie. Only an owner's newest 50 are kept."""
    secret = new_secret()
    with scope.db.transaction(scope.owner):
        token_id = token.id if token else None
        server.insert_sign_in(scope.db, scope.owner, token_id, _digest(secret), scope.now + SIGN_IN_LASTS)
        server.keep_newest_sign_ins(scope.db, scope.owner, _SIGN_INS_KEPT)
    return secret


def signed_in_owner(runtime: Runtime, secret: str) -> str | None:
    """Return the owner that a cookie's secret is for, or None if it is unknown or has expired."""
    return server.signed_in_owner(runtime.db, _digest(secret), runtime.now())


def sign_out(runtime: Runtime, secret: str) -> None:
    server.delete_sign_in(runtime.db, _digest(secret))


def sign_out_everywhere(scope: Scope) -> int:
    """End all the owner's sign-ins, and return how many there were."""
    return server.delete_sign_ins(scope.db, scope.owner)


def new_secret() -> str:
    return secrets.token_hex(24)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()

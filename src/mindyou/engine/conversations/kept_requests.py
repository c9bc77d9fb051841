"""Keeping typed requests in files while the store is down, and storing them once it is back.

A kept request is one private JSON file in the folder `kept`, named after its store. Whichever process next reaches
that store stores the request as of the time when it was said, and deletes the file.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from mindyou.catalogue import Language, say
from mindyou.engine.conversations import outage
from mindyou.engine.runtime import Runtime, Scope
from mindyou.engine.settings import loading
from mindyou.model.conversation import Conversation
from mindyou.model.errors import MindyouError, is_store_failure
from mindyou.model.event import Effect, Item
from mindyou.model.text import language_of, shorten
from mindyou.store.database import milliseconds

_QUOTED_CHARACTERS = 500


class Notice(NamedTuple):
    """What to tell the model of a request that could not be stored now."""

    item: Item
    language: Language


class _Kept(NamedTuple):
    owner: str
    conversation: str
    host: str
    folder: str | None
    said_at: str
    sentences: str
    """The prompt, with its secrets masked."""
    refusal: str | None = None
    """Why the store would not take it. The file then stays until a conversation has been told."""


def keep(runtime: Runtime, conversation: Conversation, prompt: str) -> Notice | None:
    """Write the prompt's requests to a file, without using the store. None if the prompt holds none."""
    from mindyou.engine.conversations import capture
    from mindyou.language.secrets import mask

    scope = Scope(runtime, runtime.owner, settings=loading.from_file(runtime.home))
    parsed = capture.parse_requests(prompt, scope.local(scope.now), scope.day_starts, scope.settings.capture != "off")
    if not parsed.asks:
        return None
    asked = mask(prompt if parsed.commands else "\n".join(dict.fromkeys(each.sentence for each in parsed.requests)))
    kept = _Kept(
        scope.owner, conversation.id, conversation.host, conversation.folder, scope.now.isoformat(), mask(prompt)
    )
    key = "framing.kept"
    try:
        _write(runtime, f"{outage.store_name(runtime)}-{milliseconds(scope.now)}-{os.urandom(4).hex()}.json", kept)
    except MindyouError:
        key = "framing.not_kept"
    language = language_of(asked)
    return Notice(
        Item(100, say(language, key), {"text": shorten(asked, _QUOTED_CHARACTERS), "written_by": "user"}), language
    )


def store_all(runtime: Runtime) -> None:
    """Store every request that was kept for this store, oldest first. With none, this costs one system call."""
    for name in _names(runtime, ".json"):
        if kept := _read(runtime, name):
            _store(runtime, name, kept)


def refusals(scope: Scope) -> list[Item]:
    """Tell the owner of kept requests that the store then refused."""
    found = {name: _read(scope.runtime, name) for name in _names(scope.runtime, ".refused")}
    return [
        Item(
            100,
            say(language_of(kept.sentences), "framing.kept_refused"),
            {"text": shorten(kept.sentences, _QUOTED_CHARACTERS), "written_by": "user", "cause": kept.refusal},
            effects=(Effect("kept", name),),
        )
        for name, kept in found.items()
        if kept and kept.owner == scope.owner
    ]


def forget(runtime: Runtime, names: Iterable[str]) -> None:
    for name in names:
        with suppress(FileNotFoundError):
            os.unlink(os.path.join(outage.kept_folder(runtime), name))


def count(runtime: Runtime) -> int:
    """Count the files that are still there: for this store or another, refused or unreadable."""
    return len(_listing(runtime))


def _store(runtime: Runtime, name: str, kept: _Kept) -> None:
    """Store one kept prompt. Should two processes both do so, capture finds the same request stored, and adds none."""
    from mindyou.engine import faults
    from mindyou.engine.conversations import capture

    scope = Scope(runtime, kept.owner, datetime.fromisoformat(kept.said_at))
    conversation = Conversation(kept.owner, kept.conversation, kept.host, True, scope.now, kept.folder)
    try:
        parsed = capture.parse_requests(kept.sentences, scope.local(scope.now), scope.day_starts)
        with scope.db.transaction(scope.owner):
            if not os.path.exists(os.path.join(outage.kept_folder(runtime), name)):
                return
            outcomes = capture.carry_out(scope, conversation, parsed)
        refusal = next((outcome.refusal for outcome in outcomes if outcome.refusal), None)
        if not outcomes:
            refusal = say(language_of(kept.sentences), "framing.kept_unread")
    except Exception as error:
        if is_store_failure(error):
            raise
        faults.record(runtime.home, "capture", error)
        refusal = faults.cause_of(error)
    if refusal:
        _write(runtime, name.removesuffix(".json") + ".refused", kept._replace(refusal=refusal))
    forget(runtime, [name])


def _listing(runtime: Runtime) -> list[str]:
    try:
        return sorted(name for name in os.listdir(outage.kept_folder(runtime)) if not name.startswith("."))
    except OSError:
        return []


def _names(runtime: Runtime, suffix: str) -> list[str]:
    return [name for name in _listing(runtime) if name.startswith(outage.store_name(runtime)) and name.endswith(suffix)]


def _read(runtime: Runtime, name: str) -> _Kept | None:
    """None if another process has just taken the file, or if it is damaged. `doctor` counts those that stay."""
    with suppress(OSError, ValueError, TypeError), open(os.path.join(outage.kept_folder(runtime), name), "rb") as file:
        return _Kept(**json.load(file))
    return None


def _write(runtime: Runtime, name: str, kept: _Kept) -> None:
    from mindyou.files import write_text

    write_text(os.path.join(outage.kept_folder(runtime), name), json.dumps(kept._asdict()))

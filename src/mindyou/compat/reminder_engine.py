"""Smart Reminder's command line: its commands, JSON and exit codes, on mindyou's store."""

import contextlib
import json
import sys
from collections.abc import Callable, Sequence
from functools import partial

from mindyou.catalogue import say
from mindyou.engine import faults
from mindyou.engine.runtime import Runtime, Scope
from mindyou.engine.settings.config import machine_language
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder
from mindyou.model.text import clean, with_controls_escaped
from mindyou.schedule.shown import shown
from mindyou.transfer import smart_commands
from mindyou.transfer.formats.smart_reminder import id_of, record_of

Answer = dict[str, object]


def main() -> None:
    """Run one command and print its answer as JSON. Exit with 1 if the answer is only an error."""
    language = machine_language()
    try:
        command = _command(sys.argv[1:])
        with contextlib.closing(Runtime()) as runtime:
            scope = runtime.scope()
            language = scope.settings.language
            answer = command(scope)
    except MindyouError as error:
        answer = {"error": error.explain(language)}
    except Exception as error:
        # Callers parse the output as JSON, so a traceback must not reach them.
        answer = {"error": say(language, "transfer.script_failed", cause=faults.cause_of(error))}
    sys.stdout.buffer.write(clean(with_controls_escaped(json.dumps(answer, ensure_ascii=False))).encode() + b"\n")
    sys.exit(1 if answer.keys() == {"error"} else 0)


def _command(arguments: Sequence[str]) -> Callable[[Scope], Answer]:
    """Return the command that the arguments ask for. Bad usage is refused here, before the store is opened."""
    name, *values = [clean(argument) for argument in arguments] or [""]
    if name not in _COMMANDS:
        raise MindyouError("invalid_argument", "transfer.script_unknown_command", name=shown(name))
    run, needs = _COMMANDS[name]
    if len(values) < len(needs):
        raise MindyouError("invalid_argument", "transfer.script_usage", name=name, arguments=" ".join(needs))

    def command(scope: Scope) -> Answer:
        if not scope.settings.faults:
            for complaint in smart_commands.adopt(scope):
                print(f"reminder-engine: {complaint}", file=sys.stderr)
        return run(scope, values)

    return command


def _detect(scope: Scope, values: Sequence[str]) -> Answer:
    from mindyou.language.detect import understand

    read = understand(" ".join(values), now=scope.local(scope.now), day_starts=scope.day_starts)
    found = [
        {"time_raw": each.time_text, "time": each.time_text, "action": each.action or each.sentence}
        for each in read.requests
    ]
    return {"has_reminder": bool(found), "reminders": found} | ({"unsure": read.unsure} if read.unsure else {})


def _add(scope: Scope, values: Sequence[str]) -> Answer:
    scope.require_sound_config()
    try:
        # An action that was not quoted arrives as several arguments.
        return {"success": True, "id": id_of(smart_commands.add(scope, values[0], " ".join(values[1:])))}
    except MindyouError as error:
        return _unsuccessful(scope, error, "invalid_prompt", "limit_exceeded")


def _check(scope: Scope, _: Sequence[str]) -> Answer:
    return {"due": [_record(scope, reminder) for reminder in smart_commands.due(scope)]}


def _list(scope: Scope, _: Sequence[str]) -> Answer:
    return {"pending": [_record(scope, reminder) for reminder in smart_commands.pending(scope)]}


def _close(scope: Scope, values: Sequence[str], *, for_good: bool) -> Answer:
    try:
        smart_commands.close(scope, values[0], for_good=for_good)
    except MindyouError as error:
        return _unsuccessful(scope, error, "schedule_not_found")
    return {"success": True}


def _unsuccessful(scope: Scope, error: MindyouError, *expected: str) -> Answer:
    """Answer `success: false` for an expected error code, and raise any other."""
    if error.code not in expected:
        raise error
    return {"success": False, "error": error.explain(scope.settings.language)}


def _record(scope: Scope, reminder: Reminder) -> Answer:
    """Write a record with both `time_raw`, as Smart Reminder's program has, and `time`, as its docs have."""
    record = record_of(scope, reminder)
    return record | {"time": record["time_raw"]}


_COMMANDS: dict[str, tuple[Callable[[Scope, Sequence[str]], Answer], tuple[str, ...]]] = {
    "detect": (_detect, ()),
    "add": (_add, ("TIME", "ACTION")),
    "check": (_check, ()),
    "list": (_list, ()),
    "done": (partial(_close, for_good=False), ("ID",)),
    "remove": (partial(_close, for_good=True), ("ID",)),
}

if __name__ == "__main__":
    main()

"""Reading a shell command without running it: what it runs, and which files it names.

This is a reading for reminders, not a security boundary. Aliases, variables and the contents of scripts are not seen.
"""

import re
import shlex
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from mindyou.rules.shell_syntax import Command, split

_NESTED_SHELLS = 4
_MOST_PATHS = 200
_PATH_CHARACTERS = 4_096


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SHELLS = word_set("sh bash zsh dash ksh fish pwsh powershell cmd")
_KEYWORDS = word_set("! { } if then elif else while until do")
# Each runs the command that follows it. The values are its options that take a value.
_WRAPPERS = {
    **dict.fromkeys(word_set("nohup command builtin exec setsid stdbuf caffeinate bunx pnpx"), word_set("")),
    **dict.fromkeys(("sudo", "doas"), word_set("-u -g -h -p -C -D --user --group")),
    "env": word_set("-u -C --unset --chdir"),
    "time": word_set("-f -o"),
    "timeout": word_set("-k -s --signal --kill-after"),
    "nice": word_set("-n"),
    "watch": word_set("-n"),
    "xargs": word_set("-I -n -P -L -d -a"),
    "npx": word_set("-p --package"),
    "uvx": word_set("--from --with --python"),
}
# `uv run pytest` runs what follows, and `npm run deploy` a script of that name.
_RUNNERS = word_set("npm pnpm yarn bun deno uv poetry pipenv pdm hatch pipx bundle composer conda")
_RUN_WORDS = word_set("run run-script exec dlx task")
_INTERPRETERS = _SHELLS | word_set("python py node ruby perl php tsx ts-node source .")
_TAKES_TARGETS = word_set("make gmake just rake task mvn mvnw gradle gradlew ant sbt turbo")
# How many operands are subcommands, where that is more than one: `gh pr merge`.
_DEPTHS = {"gh": 2, "glab": 2, "aws": 2, "az": 3, "gcloud": 3}
_GROUPS = word_set("compose buildx image stack rollout db artisan")
_VALUE_OPTIONS = {
    "git": word_set("-C -c --git-dir --work-tree --namespace"),
    "python": word_set("-W -X"),
    "pnpm": word_set("-C -F --dir --filter"),
    "npm": word_set("-w --prefix --workspace"),
    "uv": word_set("-p --with --python --project --directory --extra --group"),
    "docker": word_set("-f -p -H --file --context --host --project-name --profile --env-file"),
    **dict.fromkeys(("kubectl", "helm"), word_set("-n -f --namespace --context --kubeconfig")),
    **dict.fromkeys(_TAKES_TARGETS, word_set("-C -f -p -pl -x --directory --file")),
}
_USUAL_VALUE_OPTIONS = word_set("-C -R --cwd --config --profile --project --region --repo --env")
_MESSAGE_OPTIONS = re.compile(r"-[a-z]{0,2}m|--(?:message|title|body|notes|grep|author|regexp)")
# Their operands are words, not files.
_PRINTERS = word_set("echo printf write-host write-output mindyou for case export which type man help sleep")
# Their first operand is a pattern or a script.
_SEARCHERS = word_set("grep egrep fgrep rg ag ack sed awk jq")
# Their operands are data, never a subcommand.
_NO_SUBCOMMANDS = (_PRINTERS - {"mindyou"}) | _SEARCHERS
_NO_SUBCOMMANDS |= word_set(
    "cat head tail less more bat nl ls dir tree find fd cd pushd mkdir rmdir rm cp mv ln touch chmod chown stat file "
    "wc du diff cmp sort uniq cut tr tee tar zip unzip vi vim nvim nano emacs code open test [ [[ basename dirname "
    "realpath readlink pgrep pkill kill ps curl wget ssh scp rsync pytest mypy read set unset alias whereis tldr"
)
_TEST_RUNNERS = word_set("pytest py.test unittest tox nox jest vitest mocha rspec phpunit ctest nextest tests")
_ENDING = re.compile(r"\.(?:exe|cmd|bat|ps1|sh|bash|py|js|mjs|cjs|ts|rb|pl|php)$|(?<=python)[\d.]+(?:\.exe)?$")
_ASSIGNMENT = re.compile(r"\w+=")


class _Call(NamedTuple):
    """One program that a command runs."""

    names: list[str]
    """The program, then its operands."""
    verbs: list[str]
    """Those of the names that say what is done: the program and its subcommands."""
    words: Sequence[str]
    """All its words, as they were written."""
    hands_over: bool = False
    """It only starts the next call, as `python` and `npm run` do."""


def runs(command: str | Sequence[str], words: str) -> bool:
    """Whether the command runs these words, as a program or as a subcommand.

    `commit` is run by `cd x && git commit`, and `deploy` by `./deploy.sh` and `npm run deploy`. Neither is run by
    `grep commit` or by a message that holds the word. Several words must follow each other, as in `git push`, and
    options among them must be present.
    """
    wanted = [_name(word) for word in words.split() if not word.startswith("-")]
    options = {word for word in words.split() if word.startswith("-")}
    calls = _read(command if isinstance(command, str) else shlex.join(command))[0]
    return bool(wanted) and any(_does(call, wanted) and options.issubset(call.words) for call in calls)


def paths(command: str | Sequence[str]) -> list[str]:
    """Return the arguments and redirection targets that may name a file or folder, each once and as written."""
    calls, targets = _read(command if isinstance(command, str) else shlex.join(command))
    found = dict.fromkeys([*(word for call in calls for word in _file_arguments(call)), *targets])
    return [word for word in found if _may_be_path(word)][:_MOST_PATHS]


class Program(NamedTuple):
    names: list[str]
    """Its name without folder or ending, then its operands likewise."""
    words: Sequence[str]
    files: list[str]
    """The arguments that may name a file."""
    hands_over: bool


def programs(command: str) -> list[Program]:
    """Return the programs that the command runs, without those such as `sudo` that only run another."""
    return [
        Program(call.names, call.words, [word for word in _file_arguments(call) if _may_be_path(word)], call.hands_over)
        for call in _read(command)[0]
        if call.names[0] not in _WRAPPERS
    ]


def redirected(command: str) -> list[str]:
    """Return the files of the command's redirections."""
    return _read(command)[1]


@lru_cache(maxsize=4)
def _read(command: str) -> tuple[list[_Call], list[str]]:
    """Return every call in the command and every target of a redirection. Many triggers ask about one command."""
    calls: list[_Call] = []
    targets: list[str] = []
    scripts = [command]
    for _ in range(_NESTED_SHELLS):
        commands, scripts = split("\n".join(scripts)), []
        for each in commands:
            targets += each.targets
            calls += _calls(each, scripts)
    return calls, targets


def _calls(command: Command, scripts: list[str]) -> Iterator[_Call]:
    """Yield the command's program, and each that it hands over to. Add what it gives to a shell to `scripts`."""
    words = command.words
    for _ in range(20):
        start = next((at for at, word in enumerate(words) if word not in _KEYWORDS and not _ASSIGNMENT.match(word)), -1)
        if start < 0:
            return
        words = words[start:]
        program = _name(words[0])
        operands = _operands(words, _WRAPPERS.get(program, _VALUE_OPTIONS.get(program, _USUAL_VALUE_OPTIONS)))
        names = [program, *(_name(words[at]) for at in operands[:20])]
        if (script := _script(program, command, words, operands)) is not None:
            scripts.append(script)
            return
        following = _handed_over(program, words, operands)
        if following is None:
            yield _Call(names, _verbs(words, names), words)
            return
        # `npm run deploy` does `npm deploy`, too.
        yield _Call(names, [program], words[:following], True)
        yield _Call([program, *names[2:]] if program in _RUNNERS else [program], [program], words[:following], True)
        words = words[following:]


def _script(program: str, command: Command, words: list[str], operands: list[int]) -> str | None:
    """Return the text that the program is given to run as a shell command, if it is."""
    if program == "eval":
        return " ".join(words[1:])
    if program not in _SHELLS:
        return None
    for at, word in enumerate(words[1:-1], 1):
        if re.fullmatch(r"-[a-z]*c[a-z]?|-command|/c", word.lower()):
            return " ".join(words[at + 1 :]) if program in ("cmd", "pwsh", "powershell") else words[at + 1]
    return None if operands else "\n".join(command.input)


def _handed_over(program: str, words: list[str], operands: list[int]) -> int | None:
    """Return where the command that this program runs begins, or None if it runs none."""
    if (program in _RUNNERS and operands and words[operands[0]] in _RUN_WORDS) or program == "timeout":
        operands = operands[1:]
    elif program not in _WRAPPERS and program not in _INTERPRETERS:
        return None
    # `command -v git` only looks, and `python -c TEXT` is given a program's text.
    is_text = operands and words[operands[0] - 1] in (("-v", "-V") if program == "command" else ("-c", "-e", "-p"))
    return operands[0] if operands and not (is_text and program in _INTERPRETERS | {"command"}) else None


def _verbs(words: list[str], names: list[str]) -> list[str]:
    program = names[0]
    # The shell's own `test -f x` runs no tests.
    if words[0] == "test" or "--help" in words:
        return []
    if program in _NO_SUBCOMMANDS or program in _INTERPRETERS or program in _WRAPPERS:
        return [program]
    if program in _TAKES_TARGETS:
        return names
    depth = _DEPTHS.get(program, 1) + bool(_GROUPS.intersection(names[1:2]))
    # A file is no subcommand: `black deploy.py`.
    return [program, *(name for name in names[1 : 1 + depth] if name in map(str.casefold, words))]


def _does(call: _Call, wanted: list[str]) -> bool:
    return any(
        name in call.verbs and _is_called(name, wanted[0]) and call.names[at + 1 : at + len(wanted)] == wanted[1:]
        for at, name in enumerate(call.names)
    )


def _is_called(name: str, word: str) -> bool:
    """Whether a program or a script has this word as its name, or in it: `deploy:prod`, `run_tests`."""
    if name == word or (word in ("test", "tests") and name in _TEST_RUNNERS):
        return True
    parts = re.split(r"[-_:]", name)
    if len(parts) > 1 and parts[0] in ("run", "do"):
        del parts[0]
    return parts[0] == word or {parts[0], word} == {"test", "tests"}


def _operands(words: list[str], value_options: frozenset[str]) -> list[int]:
    """Return the places of the words that are neither the program, an option nor an option's value."""
    return [at for at in range(1, len(words)) if words[at][:1] not in "-+" and words[at - 1] not in value_options]


def _name(word: str) -> str:
    """Return a program's name without its folder or its ending."""
    return _ENDING.sub("", word[-200:].replace("\\", "/").rpartition("/")[2].casefold())


def _file_arguments(call: _Call) -> Iterator[str]:
    program, words = call.names[0], call.words
    if program in _PRINTERS:
        return
    if "/" in words[0] or "." in words[0]:
        yield words[0]
    has_pattern = program in _SEARCHERS
    subcommands = [] if program in _TAKES_TARGETS else call.verbs[1:]
    for before, word in pairwise(words):
        option, _, value = word.partition("=")
        if word.startswith("-"):
            yield "" if _MESSAGE_OPTIONS.fullmatch(option) else value
        elif has_pattern and not (word.isdigit() or before in ("-g", "--glob", "-t", "--type", "--include")):
            has_pattern = False
        elif not (
            word in subcommands
            or (_MESSAGE_OPTIONS.fullmatch(before) and program not in _NO_SUBCOMMANDS)
            or (before in ("-c", "-e") and program in _INTERPRETERS)
        ):
            # `pytest tests/test_a.py::test_b`
            yield word.partition("::")[0]


def _may_be_path(word: str) -> bool:
    is_other = "\n" in word or "://" in word or word.isdigit() or word in ("/dev/null", "$", "-")
    return 0 < len(word) <= _PATH_CHARACTERS and not is_other

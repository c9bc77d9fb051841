"""Telling whether a tool call that succeeded is the fix for one that failed."""

from mindyou.model.event import Event
from mindyou.rules import shell
from mindyou.rules.facts import argument

_PREPARING = frozenset(["cd", "export", "source", ".", "set", "pushd"])
_LOOKING = frozenset(
    ["ls", "cat", "head", "tail", "less", "grep", "rg", "find", "echo", "pwd", "which", "type", "stat", "file", "wc"]
)
_LOOKING_VERBS = frozenset(["status", "log", "diff", "show", "list", "help"])
# Programs that do unrelated things depending on their first word.
_MANY_JOBS = frozenset(
    ["git", "npm", "pnpm", "yarn", "pip", "uv", "cargo", "go", "docker", "kubectl", "apt", "apt-get"]
)
_INTERPRETERS = frozenset(["python", "node", "ruby", "perl", "java"])
_COMMON_WORDS = frozenset(["install", "run", "test", "tests", "build", "src", "null", "add"])


def is_related(failed: Event, later: Event) -> bool:
    """Whether `later` is another try at what `failed` tried. Looking around and preparing do not count."""
    if not {name.lower() for name in failed.tool_names} & {name.lower() for name in later.tool_names}:
        return False
    before, after = argument(failed, "command"), argument(later, "command")
    if before and after:
        tried, worked = _jobs(before[0]), _jobs(after[0])
        return any(_same_job(first, second) for first in tried for second in worked)
    for name in ("file_path", "url"):
        before, after = argument(failed, name), argument(later, name)
        if before and after:
            return _last_part(before[0]) == _last_part(after[0])
    first, second = (set(" ".join(argument(event, "arguments"))[:2000].split()) for event in (failed, later))
    return 2 * len(first & second) >= min(len(first), len(second))


def _jobs(command: str) -> list[list[str]]:
    """Return the programs that a command runs, each with its operands.

    Those that only look at things are left out, unless there are no others.
    """
    programs = shell.programs(command[:2000])
    working = [each for each in programs if not (each.hands_over or {"--help", "--version"}.intersection(each.words))]
    jobs = [each.names for each in working if each.names[0] not in _PREPARING]
    return [words for words in jobs if words[0] not in _LOOKING] or jobs


def _same_job(first: list[str], second: list[str]) -> bool:
    """Whether two commands do the same work, judging by their programs and operands."""
    if _only_looks(second) and not _only_looks(first):
        return False
    program = _program(first[0])
    same_program = program == _program(second[0])
    if same_program and program in _MANY_JOBS:
        return _operands(first)[:1] == _operands(second)[:1]
    if same_program and program not in _INTERPRETERS | _LOOKING:
        return True
    shared = set(_operands(first)) & set(_operands(second)) - _COMMON_WORDS
    return bool(shared) or first == second


def _only_looks(words: list[str]) -> bool:
    return words[0] in _LOOKING or bool(_LOOKING_VERBS.intersection(words[1:2]))


def _operands(words: list[str]) -> list[str]:
    return [word for word in words[1:] if len(word) > 1 and word[0] not in "-<>"]


def _program(word: str) -> str:
    """Return a program's name without its version."""
    return word.rstrip("0123456789.")


def _last_part(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2].lower()

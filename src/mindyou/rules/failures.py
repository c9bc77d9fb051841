"""Finding the failure in a tool's result, whatever its exit code says.

A pipe, a `;` or `|| true` hides a failure. And the text of an error is not one when a file that holds it is being read.
"""

import re
from collections.abc import Collection

from mindyou.model.event import Event
from mindyou.rules import shell
from mindyou.rules.facts import argument, head_and_tail
from mindyou.rules.readers import READERS, READING_VERBS

_PASSIVE = shell.word_set("cd pushd popd echo printf ls find wc tr tee pwd true : sleep test [ [[ for done fi read")
# Their operand is a name or nothing, so they read without being given a file.
_NEEDS_NO_FILE = shell.word_set("journalctl dmesg man pydoc mindyou curl")
_SHELL_PREFIXES = ("bash", "sh", "zsh", "dash", "(eval)")
_HIDING = re.compile(r"[|;\n]|(?<![&>])&(?![&>])")
_PRINTS_A_FILE = re.compile(r"(?:print|console\.log)\([^\n]{0,80}(?:open\(|read_text\(|readFileSync\()")
_PASSED = re.compile(r"\b\d+ pass(?:ed|ing)\b|^[#ℹ] fail 0$|^OK\b|^Successfully (?:installed|built)\b")
_NOT_PASSED = re.compile(r"(?<![\d.])[1-9]\d* (?:fail|error)|\b(?:error|fatal)\b|: [^:]+: ", re.IGNORECASE)
_SEARCHED_END = 10_000
_OUTRIGHT = (
    r"(?m)(?i:\b(?:error|fatal|panic)(?: ?\[?[a-z]*\d+\]?)?:)|(?:Error|Exception): |^npm (?:error|ERR!)"
    r"|\bERR_[A-Z]|^\s*ERROR\s|\bFAILED\b|CMake Error|\*\*\* |\b[1-9]\d* failed|错误[:：]"
)
_LAST_LINES = 6
_MOST_PHRASES = 50


def failure_in(event: Event) -> Event | None:
    """Return a tool's result as the error that rules should see, or None if it cannot be one.

    Its text leaves out what was only read from a file. A success gives an error only where the command hides exit
    codes, and whether it did fail is then up to the text.
    """
    command = next(iter(argument(event, "command")), "") if "bash" in event.tool_names else ""
    if event.kind == "tool_error":
        programs = shell.programs(command)
        is_reading = any(map(_reads, programs)) and _only_look(programs)
        return event._replace(text=_own_complaints(event.text, command)) if is_reading else event
    if event.kind != "tool_success" or not _HIDING.search(command.strip()):
        return None
    programs, text = shell.programs(command), head_and_tail(event.text)
    if len(programs) < 2:
        return None
    if _only_look(programs) or _shows_stored_text(command, programs, text):
        text = _own_complaints(text, command)
    elif _ends_well(text):
        return None
    # A commit's message comes back in the output, and so does what is echoed.
    phrases = [word for program in programs for word in program.words if word.count(" ") > 1]
    for phrase in phrases[:_MOST_PHRASES]:
        text = text.replace(phrase, "")
    return event._replace(kind="tool_error", text=text) if text.strip() else None


def shows_error(text: str) -> bool:
    """Whether output says outright that something failed."""
    ends = f"{text[:_SEARCHED_END]}\n{text[-_SEARCHED_END:]}"
    return bool(re.search(_OUTRIGHT, re.sub(r"\x1b\[[0-9;]*m", "", ends) if "\x1b" in ends else ends))


def only_runs_mindyou(command: str) -> bool:
    """Whether the command runs mindyou, and does nothing else but pass on its output."""
    programs = shell.programs(command)
    others = [program for program in programs if program.names[0] != "mindyou"]
    reads_file = any(_reads(program) and program.files for program in others)
    return len(others) < len(programs) and _only_look(others) and not reads_file


def _reads(program: shell.Program) -> bool:
    name, *operands = program.names
    return _is_one_of(program, READERS) or not set(operands[:2]).isdisjoint(READING_VERBS.get(name, ()))


def _is_one_of(program: shell.Program, names: Collection[str]) -> bool:
    """Whether it is one of these standard programs, and not a script such as `./test.sh`."""
    return program.names[0] in names and "." not in program.words[0].removesuffix(".exe")


def _only_look(programs: list[shell.Program]) -> bool:
    return all(_reads(program) or _is_one_of(program, _PASSIVE) for program in programs)


def _shows_stored_text(command: str, programs: list[shell.Program], output: str) -> bool:
    """Whether some of the output comes from a file or a page that this command did not write."""
    written = {
        *shell.redirected(command),
        *(file for each in programs if each.names[0] == "tee" for file in each.files),
    }
    # Agents end many commands with a short `git log` or `git diff --stat`, so git counts only if it printed a patch.
    has_patch = "\n@@ " in output
    if any(
        _reads(each) and each.names[0] in READING_VERBS and (has_patch or each.names[0] != "git") for each in programs
    ):
        return True
    readers = [each for each in programs if _is_one_of(each, READERS) or each.names[0] == "curl"]
    if any(set(each.files) - written or each.names[0] in _NEEDS_NO_FILE for each in readers):
        return True
    return bool(_PRINTS_A_FILE.search(command)) and "Traceback (" not in output and "\n    at " not in output


def _own_complaints(output: str, command: str) -> str:
    """Return the lines in which one of these programs, or the shell, complains about this very command."""
    programs = shell.programs(command)
    names = {program.names[0] for program in programs}
    words = {*shell.redirected(command), *(word for program in programs for word in program.words)}
    lines = [line for line in head_and_tail(output).splitlines() if not line.startswith("Exit code ")]
    kept = []
    for number, line in enumerate(lines):
        speaker, *parts = (part.strip() for part in line.split(":", 6))
        speaker = speaker.rpartition("/")[2].lower()
        by_shell = speaker.lstrip("-") in _SHELL_PREFIXES and not words.isdisjoint(parts)
        # git and its like do not give their name, but stop at once.
        at_once = number == 0 and speaker in ("fatal", "error") and not names.isdisjoint(READING_VERBS)
        if parts and (speaker in names or by_shell or at_once):
            kept.append(line)
    return "\n".join(kept)


def _ends_well(output: str) -> bool:
    """Whether the output ends with a summary of success, so that an error's words above it were harmless."""
    for line in reversed(output.rstrip().rsplit("\n", _LAST_LINES)[-_LAST_LINES:]):
        if _NOT_PASSED.search(line[:400]):
            return False
        if _PASSED.search(line[:400]):
            return True
    return False

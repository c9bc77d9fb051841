"""Judging whether a failure holds a lesson: whether it will happen again, in other work, for the same reason."""

import re
from binascii import crc32
from typing import Literal

from mindyou.model.event import Event
from mindyou.rules.causes import generalised, key_line
from mindyou.rules.facts import argument

Kind = Literal["setup", "unknown", "slip"]

# The machine, the tools or an account are not as the command needs them.
_SETUP = re.compile(
    r"environment|not (?:a )?supported|unsupported|not compatible|requires? |is required|is not set|not installed"
    r"|not configured|\block\b|lockfile|lock\.json|already in use|out of memory|ownership|dependency tree|upstream"
    r"|divergent|repository|identity|no email|credential|authenticat|unauthori[sz]ed|expired|revoked|certificate"
    r"|proxy|daemon|rate limit|unrecognized arguments|es module|cannot find -l|(?-i:KeyError: '[A-Z]+_[A-Z_]+')"
    r"|configured to|\bunset\b|too many open|release channel|find crate for `(?:std|core)`"
    r"|not allowed|virtualenv|only accepted|failed to sign|workspace|环境|未安装|未设置|不支持|版本|占用|过期",
    re.IGNORECASE,
)
# The line says that the work in hand is wrong or unfinished, whatever else it says.
_WRONG_CODE = re.compile(
    r"assert|^expect\(|\berror ?(?:TS\d+|\[E(?!0463|0554)\d+\])"
    r"|\.\w{1,5}:\d+(?::\d+)?:? (?:-+ )?(?:error|warning|[A-Z]+\d+ )",
    re.IGNORECASE,
)
# Ordinary errors of code, tests, linters and typing, and calls that were stopped.
_SLIP = re.compile(
    r"\b(?:Name|Type|Attribute|Key|Index|Value|Reference|Range|ZeroDivision|UnboundLocal|Recursion|Syntax|Indentation"
    r"|NotImplemented|Assertion|InputValidation|BrokenPipe)Error\b(?! \[ERR_UNKNOWN)|NullPointerException|panicked at"
    r"|undefined reference|compilation (?:error|failed)"
    r"|\b[1-9]\d* (?:failed|failing|problems?)\b|^(?-i:FAIL|FAILED|not ok|--- FAIL)\b|^Found \d+ error"
    r"|could not compile|would (?:be )?reformat|style issues|^ *--> \S+:\d+|^CONFLICT |nothing to commit"
    r"|no changes added|did not match any|patch (?:failed|does not apply)|is not a \w+ command"
    r"|did you mean|missing script|no rule to make target|missing separator|(?:unrecognized|unknown|invalid) option"
    r"|unterminated|syntax error|timed out after|interrupted by user|user (?:doesn't want|rejected|denied)|<mindyou>",
    re.IGNORECASE | re.MULTILINE,
)


def kind_of(failure: Event) -> Kind:
    """Return `setup` for a fault of the environment or the tools, and `slip` for a mistake in the work itself."""
    if "bash" not in failure.tool_names and argument(failure, "file_path"):
        return "slip"
    line = key_line(failure)
    if _WRONG_CODE.search(line):
        return "slip"
    if _SETUP.search(line) and "did you mean" not in line.lower():
        return "setup"
    return "slip" if _SLIP.search(failure.text) or _blames_an_operand(line, failure) else "unknown"


def _blames_an_operand(line: str, failure: Event) -> bool:
    """Whether the line names something that the command gave, as when a branch or a table was misspelt."""
    given = re.findall(r"(?<!\S)['\"]?(\w[\w./-]*)", " ".join(argument(failure, "command")))[1:]
    named = re.findall(r"['‘`\"](\w[\w./-]*)['’`\"]|: (\w[\w./-]*)$", line)
    return any(name in given for pair in named for name in pair)


def signature(failure: Event) -> str:
    """Return a short text that is equal for failures with the same cause, and holds none of their words."""
    return f"{crc32(generalised(key_line(failure))[0].encode()):08x}"

"""Cutting a shell script into its simple commands.

`shlex` cannot do this: it reads no `$(...)` inside double quotes and no here-document, which is how agents write most
commit messages, and it cannot tell a quoted `;` from a bare one. Any text gives a result, in one pass.
"""

import re
from typing import NamedTuple

_MOST_TOKENS = 20_000

_BARE = re.compile(
    r"""(?P<space>[ \t\r]+|\\\r?\n)
    | (?P<open>[$<>]?\(|`) | (?P<close>\))
    | (?P<here><<-?[ \t]*(?P<delimiter>'[^'\n]*'|"[^"\n]*"|\\?[A-Za-z_][\w.-]*))
    | (?P<redirect>(?:&|\d)?(?:<<<|>>|[<>])[&|]?)
    | (?P<end>[;&|\n])
    | (?P<quote>")
    | \$?'(?P<single>[^']*)'?
    | \\(?P<escaped>[^\w.])
    | (?P<plain>[^ \t\r\n;&|<>()`'"\\$]+|.)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(
    r"""(?P<open>\$\(|`) | (?P<quote>") | \\(?P<escaped>["$`\\]) | (?P<plain>[^"$`\\]+|.)""", re.VERBOSE | re.DOTALL
)


class Command(NamedTuple):
    words: list[str]
    """Without their quotes. A substitution stands as `$`."""
    targets: list[str]
    """The files of its redirections."""
    input: list[str]
    """The texts of its here-documents and here-strings."""


class _Level:
    """The command that is being read, in the script itself or inside a bracket."""

    def __init__(self, opener: str, commands: list[Command]) -> None:
        self.opener = opener
        self.quoted = False
        self.pieces: list[str] = []
        self.redirect = ""
        self._commands = commands
        self.command = Command([], [], [])

    def end_word(self) -> None:
        if self.pieces:
            command = self.command
            place = command.input if self.redirect == "<<<" else command.targets if self.redirect else command.words
            place.append("".join(self.pieces))
            self.pieces, self.redirect = [], ""

    def end_command(self) -> None:
        self.end_word()
        if self.command.words or self.command.targets:
            self._commands.append(self.command)
        self.command, self.redirect = Command([], [], []), ""


def split(script: str) -> list[Command]:
    """Return the script's commands, those in brackets and substitutions included. What is left open ends with it."""
    commands: list[Command] = []
    levels = [_Level("", commands)]
    awaited: list[tuple[str, Command]] = []
    at = 0
    for _ in range(_MOST_TOKENS):
        level = levels[-1]
        token = (_QUOTED if level.quoted else _BARE).match(script, at)
        if token is None:
            break
        kind, text, at = token.lastgroup or "", token[0], token.end()
        if kind == "plain" and text[0] == "#" and not (level.pieces or level.quoted):
            at = _line_end(script, at)
        elif kind in ("plain", "single", "escaped"):
            level.pieces.append(token[kind])
        elif kind == "quote":
            level.quoted = not level.quoted
            level.pieces.append("")
        elif (kind == "close" and len(levels) > 1) or text == level.opener == "`":
            levels.pop().end_command()
        elif kind == "open":
            level.pieces += [] if text == "(" else ["$"]
            levels.append(_Level(text, commands))
        elif kind == "here":
            level.end_word()
            awaited.append((token["delimiter"].strip("'\"\\"), level.command))
        elif kind in ("space", "redirect"):
            level.end_word()
            level.redirect = text if kind == "redirect" else level.redirect
        else:
            level.end_command()
            while text == "\n" and awaited:
                at = _read_here_document(script, at, *awaited.pop(0))
    for level in levels:
        level.end_command()
    return commands


def _line_end(script: str, at: int) -> int:
    end = script.find("\n", at)
    return len(script) if end < 0 else end


def _read_here_document(script: str, at: int, delimiter: str, command: Command) -> int:
    """Give the command the text up to the delimiter's line, and return where the script goes on."""
    end = re.compile(rf"^\t*{re.escape(delimiter)}(?=\r?$|\))", re.MULTILINE).search(script, at)
    command.input.append(script[at : end.start() if end else None])
    return end.end() if end else len(script)

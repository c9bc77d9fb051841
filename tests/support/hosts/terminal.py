"""A full-screen program in a sandbox, under a tmux server of its own."""

import re
import time
import uuid

from tests.support import requirements
from tests.support.hosts.waiting import wait_until

# The input box starts at the last of these. Menus use the same signs, but indented further.
PROMPT_SIGN = re.compile(r"^(?: |⚕ )?[❯›>*]", re.MULTILINE)


class Terminal:
    def __init__(self, sandbox, program, *arguments, env=None):
        self._sandbox = sandbox
        self._tmux_command = [
            requirements.program("tmux", "install it with your package manager"),
            *("-u", "-f", "/dev/null", "-S", sandbox.root / f"tmux-{uuid.uuid4().hex[:8]}"),
        ]
        keep_last_screen = ["set-option", "-g", "remain-on-exit", "on", ";"]
        # With `env` there are always several words, so tmux starts the program itself rather than a shell.
        session = ["new-session", "-d", "-x", "200", "-y", "60", "env", program, *arguments]
        sandbox.run(*self._tmux_command, *keep_last_screen, *session, env=env)
        self.pid = self._ask("pane_pid")

    @property
    def screen(self):
        return self._tmux("capture-pane", "-p", "-J").rstrip()

    @property
    def history(self):
        """The screen, after all that has scrolled off it."""
        return self._tmux("capture-pane", "-p", "-J", "-S", "-").rstrip()

    @property
    def title(self):
        return self._ask("pane_title")

    @property
    def has_exited(self):
        return self._ask("pane_dead") == "1"

    def press(self, *keys):
        """Press keys by their tmux names, such as Enter, Escape or C-u."""
        self._tmux("send-keys", *keys)

    def type(self, text):
        """Put text in the input box. It goes in as a paste, so that no character of it acts as a shortcut."""
        self._sandbox.run(*self._tmux_command, "load-buffer", "-", ";", "paste-buffer", "-p", "-d", input=text)
        self.wait_until(lambda: self._input_holds(text), f"{text!r} to show in the input box")

    def submit(self, text):
        self.type(text)
        self.enter(text)

    def enter(self, text):
        """Press Enter on the text that was typed, and wait for the host to take it."""
        next_press = 0

        def taken():
            nonlocal next_press
            if next_press and (self.has_exited or not self._input_holds(text)):
                return True
            # Hosts take an Enter that closely follows a paste for part of it, so one press may not be enough.
            if time.monotonic() > next_press:
                self.press("Enter")
                next_press = time.monotonic() + 3
            return False

        self.wait_until(taken, f"{text!r} to leave the input box")

    def wait_for(self, pattern):
        __tracebackhide__ = True
        return self.wait_until(lambda: re.search(pattern, self.screen), f"{pattern!r} on the screen")

    def wait_until(self, condition, what):
        """Like `waiting.wait_until`, but fails at once if the program exits first."""
        __tracebackhide__ = True

        def met():
            value = condition()
            if not value and self.has_exited and not (value := condition()):
                raise AssertionError(f"The program exited while waiting for {what}.\n{self.screen}")
            return value

        return wait_until(met, what, lambda: self.screen)

    def wait_for_exit(self):
        wait_until(lambda: self.has_exited, "the program to exit", lambda: self.screen)

    def kill(self):
        """SIGKILL the program alone, as a crash would."""
        self._sandbox.kill(self.pid)
        self.wait_for_exit()

    def _input_holds(self, text):
        box, typed = _without_spaces(PROMPT_SIGN.split(self.screen)[-1]), _without_spaces(text)
        # Of a long text, a host shows only the end, or a note in brackets.
        return box.startswith((typed, "[Pasted")) or (len(typed) > 40 and typed[-40:] in box)

    def _ask(self, variable):
        return self._tmux("display-message", "-p", f"#{{{variable}}}").strip()

    def _tmux(self, *arguments):
        return self._sandbox.run(*self._tmux_command, *arguments).stdout


def _without_spaces(text):
    return "".join(text.split())

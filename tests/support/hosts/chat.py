"""What a test can do in an open conversation, whichever the host."""

from abc import ABC, abstractmethod


class Chat(ABC):
    """Each kind also has `conversation`, the host's own id for it."""

    def __init__(self, model, program):
        self._model = model
        self._program = program

    def say(self, text, *replies):
        """Script the replies, send the prompt and wait out the turn. Returns the request that carried the prompt."""
        __tracebackhide__ = True
        earlier = self._model.latest if self._model.requests else None
        self._model.script(*replies)
        # Screens lag. Without the pause, the idleness from before the turn could pass for its end.
        with self._model.paused_at(text):
            self.send(text)
            request = self._program.wait_until(
                lambda: self._model.find(text, "user", after=earlier), f"{text!r} to reach the model"
            )
            self.wait_busy()
        self.wait_idle()
        return request

    def wait_busy(self):
        """Wait for the host to show a running turn. Only a turn that a `Held` reply keeps open is sure to be seen."""
        __tracebackhide__ = True
        self._program.wait_until(lambda: not self.is_idle(), "a turn to start")

    def wait_idle(self):
        """Wait for the end of the turn. First make sure that it has begun, by waiting for one of its requests."""
        __tracebackhide__ = True
        self._program.wait_until(self.is_idle, "the host to be idle")

    def kill(self):
        """SIGKILL the host's own process, and not its children."""
        self._program.kill()

    @abstractmethod
    def is_idle(self):
        """Whether the host itself reports that no turn is running."""

    @abstractmethod
    def send(self, text):
        """Send a prompt without waiting for its turn."""

    @abstractmethod
    def quit(self):
        """Leave as a user would, and wait for the host to exit."""


class TerminalChat(Chat):
    def __init__(self, model, terminal):
        super().__init__(model, terminal)
        self.terminal = terminal
        terminal.wait_until(lambda: self.conversation and self.is_idle(), "the host to start")

    def send(self, text):
        self.terminal.submit(text)

    def quit(self):
        self.send("/quit")
        self.terminal.wait_for_exit()

    def _change_conversation(self, command):
        before = self.conversation
        self.send(command)
        self.terminal.wait_until(lambda: self.conversation not in (None, before), "a new conversation")
        self.wait_idle()

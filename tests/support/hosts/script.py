"""Replies for the scripted model. A plain string is a reply in words."""

import re
import threading

from tests.support.hosts.waiting import wait_until


class Call:
    """Call the first offered tool whose name matches a regular expression."""

    def __init__(self, pattern, /, **arguments):
        self.pattern = pattern
        self.arguments = arguments

    def choose(self, tools):
        return next((tool for tool in tools if re.search(self.pattern, tool.name)), None)

    def __repr__(self):
        return f"Call({self.pattern!r}, **{self.arguments})"


class Held:
    """A reply that keeps the turn running until the test releases it."""

    def __init__(self, reply="Done."):
        self.reply = reply
        self._request = None
        self._released = threading.Event()

    def wait_until_asked(self):
        return wait_until(lambda: self._request, f"a request to reach {self!r}")

    def release(self):
        self._released.set()

    def hold(self, request):
        self._request = request
        self._released.wait()
        return self.reply

    def __repr__(self):
        return f"Held({self.reply!r})"

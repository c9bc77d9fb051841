"""Every host's driver, by the name that `mindyou install` takes."""

from tests.support.hosts.claude_code import ClaudeCode
from tests.support.hosts.codebuddy import CodeBuddy
from tests.support.hosts.codex import Codex
from tests.support.hosts.dsh import Dsh
from tests.support.hosts.gemini import Gemini
from tests.support.hosts.hermes import Hermes
from tests.support.hosts.opencode import OpenCode

DRIVERS = {
    "claude-code": ClaudeCode,
    "codex": Codex,
    "hermes": Hermes,
    "dsh": Dsh,
    "gemini": Gemini,
    "codebuddy": CodeBuddy,
    "opencode": OpenCode,
}


def installed_host(name, sandbox, model, program="mindyou"):
    """Return the host's driver, with mindyou installed in it as a user would."""
    host = DRIVERS[name](sandbox, model)
    sandbox.run(program, "install", name, env=host.env)
    if name == "codex":
        host.trust_hooks()
    return host

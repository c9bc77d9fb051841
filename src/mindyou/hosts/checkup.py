"""All that `doctor` finds: the engine's checks and, for the person at this machine, its hosts'."""

from mindyou.engine import doctor
from mindyou.engine.runtime import LOCAL, Scope
from mindyou.hosts import installing
from mindyou.model.finding import Finding


def findings(scope: Scope) -> list[Finding]:
    return [*doctor.findings(scope), *(installing.findings(scope) if scope.owner == LOCAL else ())]

"""Installing mindyou in a host, uninstalling it, and checking installations for `doctor`."""

import os
from typing import NamedTuple

from mindyou.catalogue import Phrase, phrase
from mindyou.engine import doctor
from mindyou.engine.runtime import LOCAL, Scope, home_folder
from mindyou.hosts import entries, record, registry
from mindyou.hosts.changes import Changes
from mindyou.model.errors import MindyouError
from mindyou.model.finding import Finding


class Outcome(NamedTuple):
    """The paths that an install or uninstall changed, and what the user should know or do next."""

    changed: list[str]
    notes: list[Phrase]


class HostStatus(NamedTuple):
    """Whether a host was found on this machine, and whether mindyou is installed in it."""

    host: str
    found: bool
    installed: bool


def install(name: str) -> Outcome:
    changes = Changes(registry.payloads(name).folder())
    notes = registry.installer(name).install(changes)
    return Outcome(changes.commit_install(entries.program()), notes)


def uninstall(name: str) -> Outcome:
    changes = Changes(registry.payloads(name).folder())
    registry.installer(name).uninstall(changes)
    return Outcome(changes.commit_uninstall(), [])


def survey() -> list[HostStatus]:
    """Return the status of every known host."""
    return [HostStatus(name, registry.installer(name).is_present(), _is_installed(name)) for name in registry.NAMES]


def findings(scope: Scope) -> list[Finding]:
    """Check each host that is on this machine or has mindyou installed."""
    found = []
    for name, is_present, is_installed in survey():
        if is_installed:
            found += _installation_findings(scope, name) or [Finding(name, "ok", phrase("hosts.working"))]
        elif is_present:
            found.append(Finding(name, "ok", phrase("hosts.not_installed", host=name)))
    return found


def _is_installed(name: str) -> bool:
    return os.path.exists(record.path_in(registry.payloads(name).folder()))


def _installation_findings(scope: Scope, name: str) -> list[Finding]:
    """Return what is wrong with one installation: missing entries, a program that has moved, or a different home."""
    try:
        installed = record.read(registry.payloads(name).folder()) or record.Record()
        found = registry.installer(name).findings()
    except MindyouError as error:
        return [Finding(name, "problem", error.phrase)]
    for program in installed.program[:1]:
        if not os.access(program, os.X_OK):
            found.append(Finding(name, "problem", phrase("hosts.program_gone", path=program, host=name)))
    home = installed.places.get("MINDYOU_HOME")
    if home and home_folder(home) != scope.runtime.home:
        found.append(Finding(name, "warning", phrase("hosts.other_home", path=home, host=name)))
    return found


def all_findings(scope: Scope) -> list[Finding]:
    """Return all that `doctor` reports: the engine's checks and, for the local owner only, the hosts' checks."""
    return [*doctor.findings(scope), *(findings(scope) if scope.owner == LOCAL else ())]

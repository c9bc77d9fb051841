"""Installing and removing the service, with whichever manager the system has."""

import os
import shlex
import shutil
import subprocess
import sys

from mindyou.engine.service import launchd, systemd
from mindyou.model.errors import MindyouError

# A service starts with almost no environment, and these decide its store, zone, language and way out.
_CARRIED = (
    *("MINDYOU_DATABASE_URL", "MINDYOU_OWNER", "TZ", "LANG", "LC_ALL", "LC_MESSAGES", "PATH", "SSL_CERT_FILE"),
    *("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "all_proxy", "no_proxy"),
)


def install(home: str, platform: str = sys.platform) -> str:
    """Returns the file that it wrote. Installing again replaces that, and restarts the worker."""
    # -P keeps a folder called mindyou, in the directory where it starts, from being imported.
    command = [sys.executable, "-P", "-m", "mindyou", "worker"]
    if platform == "win32":
        raise MindyouError("not_allowed", "service.windows_install", command=subprocess.list2cmdline(command))
    system = launchd if platform == "darwin" else systemd
    if not shutil.which(system.PROGRAM):
        raise MindyouError("not_found", "service.no_program", program=system.PROGRAM, command=shlex.join(command))
    carried = {name: os.environ[name] for name in _CARRIED if os.environ.get(name)}
    system.install(command, {"MINDYOU_HOME": home, **carried})
    return str(system.path())


def uninstall(platform: str = sys.platform) -> str | None:
    """Returns the file that it removed, if there was one."""
    if platform == "win32":
        raise MindyouError("not_allowed", "service.windows_uninstall")
    system = launchd if platform == "darwin" else systemd
    path: str = system.path()
    if not os.path.exists(path):
        return None
    system.stop()
    try:
        os.unlink(path)
    except OSError as error:
        raise MindyouError("file_unavailable", "files.unwritable", path=path, cause=error.strerror) from error
    return path

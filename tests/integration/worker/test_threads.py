import subprocess
import sys

from tests.support import commands

# In a process of its own, because a deadlock would outlast the test.
PROGRAM = """
import threading
from mindyou.engine.runtime import Runtime

runtime, reading = Runtime(), threading.Event()
rows = runtime.db.rows
with runtime.db.transaction("local"):
    runtime.db.rows = lambda *query: (reading.set(), rows(*query))[1]
    other = threading.Thread(target=lambda: runtime.scope().settings)
    other.start()
    reading.wait()
    runtime.scope().settings
other.join()
"""


def test_a_transaction_can_read_settings_while_another_thread_waits_to():
    subprocess.run([sys.executable, "-c", PROGRAM], env=commands.environment(), check=True, timeout=10)

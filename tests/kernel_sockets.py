"""Let the tests' kernels talk through Unix sockets, where the system has them.

Jupyter picks a kernel's TCP ports a second before the kernel binds them. If another test takes
one meanwhile, the kernel dies.
"""

import os
import tempfile
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from unittest.mock import patch

from jupyter_client import KernelManager


@contextmanager
def kernels_without_ports():
    if os.name != "posix":
        yield
        return
    start = KernelManager.__init__

    @wraps(start)
    def start_with_sockets(self, *arguments, **options):
        start(self, *arguments, **options)
        self.transport, self.ip = "ipc", str(Path(tempfile.mkdtemp(dir=folder), "kernel"))

    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(KernelManager, "__init__", start_with_sockets),
    ):
        yield

"""Spare a short command some of Python's housekeeping."""

import atexit
import gc
import os

THREADS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def collect_garbage_seldom() -> None:
    """Search for garbage less often, and not at exit.

    Much of a command's time goes on importing libraries, whose objects never become garbage.
    """
    gc.set_threshold(1_500_000)
    atexit.register(gc.freeze)


def use_one_blas_thread() -> None:
    """Keep linear algebra to one thread. Call this before numpy is imported.

    On small samples the other threads only spin while they wait, which can double the CPU time.
    """
    for setting in THREADS:
        os.environ.setdefault(setting, "1")

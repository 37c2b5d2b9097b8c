"""Quicker routes through the libraries, for running one master on thousands of small samples.

On 40 rows, nearly all of a pandas call goes on checks for cases that do not arise. A shortcut
takes the plain case and does the library's own arithmetic, in the library's order, so that the
result is the same to the last bit. Any other case goes to the library. The master's objects stay
real ones, and `assign` and `grade` compare answers with and without the shortcuts before they trust
them.
"""

import builtins
import contextlib
import sys
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from byhand.homework.shortcuts import (
    cases,
    columns,
    distributions,
    formulas,
    shuffles,
    summaries,
    tables,
)
from byhand.homework.shortcuts.falling_back import with_fallback


@contextlib.contextmanager
def taken() -> Iterator[None]:
    """Put the shortcuts in place, for this whole process, until the block ends."""
    with contextlib.ExitStack() as stack:
        for module in (columns, tables, summaries, distributions, formulas, shuffles, cases):
            for owner, name, shortcut in module.shortcuts():
                if not hasattr(owner, name):  # in this version of the library
                    continue
                if name in vars(owner):
                    stack.callback(setattr, owner, name, vars(owner)[name])
                else:
                    stack.callback(delattr, owner, name)
                setattr(owner, name, with_fallback(shortcut, getattr(owner, name)))
        yield


def _import(
    name: str, within: Any = None, local: Any = None, parts: Any = (), level: int = 0
) -> Any:
    if name == "scipy" and parts == ("stats",) and "scipy.stats" not in sys.modules:
        return _SCIPY
    return __import__(name, within, local, parts, level)


_SCIPY = SimpleNamespace(stats=distributions.Unimported())
# For a master's code, so that `from scipy import stats` waits until it is needed.
BUILTINS = vars(builtins) | {"__import__": _import}

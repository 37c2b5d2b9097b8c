"""Run a master's code in this process, silently and with no windows. It is the instructor's own."""

import contextlib
import io
import warnings
from functools import cache
from types import CodeType
from typing import Any

import pandas as pd

from byhand.homework import recorder
from byhand.homework.assignment import Assignment


def namespace(hw: object, assignment: Assignment, seed: int) -> dict[str, Any]:
    """What a notebook holds once its set-up has dealt one sample."""
    samples = map(pd.DataFrame, recorder.deal(assignment.name, seed, assignment.tables))
    named = dict(zip(assignment.variables, samples, strict=True))
    return {"hw": hw, "display": lambda *_, **__: None, **named}


def run(code: str, names: dict[str, Any]) -> None:
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        exec(_compiled(code), names)


@cache
def _compiled(code: str) -> CodeType:
    import matplotlib

    matplotlib.use("agg")
    return compile(code, "<master>", "exec")

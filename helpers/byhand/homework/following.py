"""Follow-through: run a master's stored code again, with a student's own answers put in."""

import contextlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from byhand.homework import recorder, running
from byhand.homework.assignment import Assignment

LARGEST_COUNT = 100_000  # a student's count may become the length of a loop


class Following:
    """An `hw` that notes each right answer, then swaps in the student's own for later cells."""

    def __init__(self, assignment: Assignment, own: Mapping[str, Any]) -> None:
        self.questions = {question.name: question for question in assignment.questions}
        self.own = own
        self.names: dict[str, Any] = {}
        self.answers: dict[str, Any] = {}

    def number(self, name: str, value: Any, /, **_: Any) -> None:
        question = self.questions[name]
        self.answers[name] = recorder.read_answer(question.kind, value, question.letters)
        if name in self.own and question.variable:
            self.names[question.variable] = _shaped_like(value, self.own[name])

    interval = choice = number

    def _skip(self, *_: Any, **__: Any) -> None:
        pass

    require = written = plot = show = _skip


def follow(assignment: Assignment, seed: int, own: Mapping[str, Any]) -> dict[str, Any]:
    """What each answer comes to, worked from a student's own earlier answers."""
    hw = Following(assignment, own)
    hw.names = running.namespace(hw, assignment, seed)
    for code in assignment.program:
        # A student's value can break a later step, as a negative variance does.
        with contextlib.suppress(Exception):
            running.run(code, hw.names)
    return hw.answers


def _shaped_like(model: Any, own: Any) -> Any:
    if isinstance(own, str):
        return own
    if isinstance(model, pd.Series | pd.DataFrame | np.ndarray):
        shaped = model.astype(float)
        shaped[:] = np.reshape(own, model.shape)
        return shaped
    if isinstance(own, list):
        return tuple(map(np.float64, own))
    is_count = isinstance(model, int | np.integer) and own.is_integer()
    return int(own) if is_count and abs(own) <= LARGEST_COUNT else np.float64(own)

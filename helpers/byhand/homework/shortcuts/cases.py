"""A shortcut for the columns that a question names as `x=` and `y=`."""

from collections.abc import Iterator
from typing import Any

from byhand.homework.shortcuts.columns import NotPlainError, Shortcut, floats_of
from byhand.questions.case import Case, shared_case
from byhand.stats.columns import LARGEST_EXACT_INTEGER as LARGEST


def shortcuts() -> Iterator[Shortcut]:
    yield Case, "of", _case


def _case(x: Any, y: Any, **settings: Any) -> Case:
    """Apply the input rules once, for all the questions on two columns."""
    case = shared_case(*(side.tobytes() for side in floats_of(x, y)), **settings)
    both = case.checked
    if both.n_dropped or max(-both.x.low, both.x.high, -both.y.low, both.y.high) >= LARGEST:
        raise NotPlainError
    return case

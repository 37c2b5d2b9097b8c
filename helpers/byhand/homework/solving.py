"""Run a master's own code: once whole, then on each sample, and later on a student's answers."""

import contextlib
import io
import warnings
from collections.abc import Iterator, Mapping
from functools import cache
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd

from byhand.errors import ByhandError
from byhand.homework import recorder
from byhand.homework.assignment import Assignment
from byhand.homework.authoring import Asked, Homework
from byhand.homework.master import Cell, Master

LARGEST_COUNT = 100_000  # a student's count may become the length of a loop


class Quiet(Homework):
    """An `hw` that shows nothing, and keeps the figures."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.figures: dict[str, str | None] = {}

    def plot(self, name: str, figure: Any, /, **options: Any) -> None:
        self.figures[name] = recorder.picture(figure)
        super().plot(name, figure, **options)

    def show(self, alt: str = "") -> None:
        import matplotlib.pyplot as plt

        plt.close("all")

    def _report(self, asked: Asked) -> None:
        pass


def set_up(master: Master) -> tuple[Homework, list[str]]:
    """The master's `hw` once it has its tables, and the name that each sample was given."""
    _draw_off_screen()
    names: dict[str, Any] = {}
    with contextlib.chdir(master.path.resolve().parent):
        for cell in master.setup:
            _run_cell(cell, names)
    hw = names.get("hw")
    if not isinstance(hw, Homework):
        raise ByhandError('The set-up must hold hw = Homework("name").')
    variables = {id(value): name for name, value in reversed(names.items())}
    if not all(id(sample) in variables for sample in hw.samples):
        raise ByhandError(
            "Give each sample a name, as in mine = hw.sample(table, rows=40). Change the table "
            "before sampling it, or in a later cell."
        )
    return hw, [variables[id(sample)] for sample in hw.samples]


def solve(
    master: Master, name: str, tables: Mapping[str, dict], imports: str, whole: bool = False
) -> Quiet:
    """The answers on one sample. Cells that only draw or write run only if `whole`."""
    hw = Quiet(name)
    names = _names(hw, tables)
    exec(_compiled(imports), names)
    for cell in master.cells:
        if cell.computes or (whole and cell.is_code and cell.role != "setup"):
            _run_cell(cell, names)
        if hw.unmet and not whole:
            break
    return hw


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
    _draw_off_screen()
    dealt = recorder.deal(assignment.name, seed, assignment.tables)
    hw = Following(assignment, own)
    hw.names = _names(hw, dict(zip(assignment.variables, dealt, strict=True)))
    for code in assignment.program:
        # A student's value can break a later step, as a negative variance does.
        with _hushed(), contextlib.suppress(Exception):
            exec(_compiled(code), hw.names)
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


def _names(hw: object, tables: Mapping[str, dict]) -> dict[str, Any]:
    frames = {variable: pd.DataFrame(columns) for variable, columns in tables.items()}
    return {"hw": hw, "display": lambda *_, **__: None, **frames}


def _run_cell(cell: Cell, names: dict[str, Any]) -> None:
    try:
        with _hushed():
            exec(_compiled(cell.code), names)
    except Exception as error:
        cause = str(error) if isinstance(error, ByhandError) else f"{error!r}"
        if isinstance(error, NameError):
            cause += (
                ". A name cannot come from the set-up (other than imports and samples), "
                "a cell that draws or a written answer"
            )
        raise ByhandError(f"cell {cell.number} fails: {cause}") from None


@cache
def _compiled(code: str) -> CodeType:
    return compile(code, "<master>", "exec")


@contextlib.contextmanager
def _hushed() -> Iterator[None]:
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        yield


@cache
def _draw_off_screen() -> None:
    import matplotlib

    matplotlib.use("agg")

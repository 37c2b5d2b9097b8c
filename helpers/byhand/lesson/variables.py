"""Watch the cells that a student runs, and explain a clash of names. No variable is ever changed.

A student's cell may replace a variable that the lesson still needs. That is said at once, and
again under each cell whose result it spoils.
"""

import builtins
import copy
import math
import numbers
import sys
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from byhand.display import in_notebook, listed
from byhand.lesson import progress, saved, tracebacks
from byhand.lesson.outline import Outline, solutions_of
from byhand.notebook import names

MOST_VALUES_COPIED = 1_000_000
CURE = (
    "To get the lesson's value back, give yours another name, and choose Restart Kernel and Run "
    "All Cells in the Kernel menu."
)
MISSING = object()


class Clash(NamedTuple):
    name: str  # of the lesson's variable that a student's cell replaced
    place: str  # that cell, in words
    was_reported: bool


class Watcher:
    """Follows which values are the lesson's, and which a student has replaced."""

    def __init__(self) -> None:
        self.cell = ""  # the code now running
        self.outline: Outline | None = None  # None where there is no saved lesson to read
        self._namespace: dict[str, Any] = {}
        self._before: dict[str, Any] = {}
        self._position = 0  # of the last cell run that the outline has
        self._lessons: dict[str, Any] = {}  # a copy of each value that the lesson made
        self._clashes: dict[str, Clash] = {}  # by each name that is spoilt
        self._students: dict[str, str] = {}  # where a student last set each name
        self._taken_back: dict[str, str] = {}  # of those, the ones that the lesson then set

    def start(self, shell: Any) -> None:
        if self._namespace is not shell.user_ns:
            self._namespace = shell.user_ns
            shell.events.register("pre_run_cell", self._before_cell)
            shell.events.register("post_run_cell", self._after_cell)
            tracebacks.shorten(shell)
            if notebook := saved.read(saved.session_path()):
                progress.remember(notebook)

    def borrowed_numbers(self) -> list[str]:
        """List the lesson's numbers that the running cell reads, and its solution does not."""
        borrowed = names.inputs([self.cell]) - names.inputs(solutions_of(self.cell))
        return [
            name
            for name in sorted(borrowed - self._clashes.keys())
            if isinstance(self._lessons.get(name), numbers.Real)
        ]

    def _before_cell(self, info: Any) -> None:
        self.cell = info.raw_cell or ""
        self._before = dict(self._namespace)

    def _after_cell(self, result: Any) -> None:
        if result is None or not (code := result.info.raw_cell or "").strip():
            return
        self._read_outline()
        outline, error = self.outline, result.error_before_exec or result.error_in_exec
        cell_id = getattr(result.info, "cell_id", None)  # which IPython 7 lacks
        position = outline.position(cell_id, code) if outline else None
        self._position = self._position if position is None else position
        exercises = map(saved.find_exercise, saved.checked_names(code))
        checked = [exercise.question for exercise in exercises if exercise]
        for question in checked if error else []:
            progress.record_error(question.name)
        reads = names.inputs([code], outline.functions if outline else None)
        changed = self._changed(code)

        if outline and position is not None and outline.cells[position].is_lessons:
            notes = self._spoilt_by(reads)
            self._note_lessons(changed, reads)
        elif not (outline or checked):  # the lesson's or an added one: there is no telling
            notes = self._spoilt_by(reads) if error else []
            self._note_lessons(changed, set())
        else:
            statuses = (progress.session.get(one.name, progress.Attempt()) for one in checked)
            failed = error or any(one.status in ("wrong", "nearly") for one in statuses)
            notes = self._trouble_for_student(code, reads) if failed else []
            place = self._place(code, checked, result.execution_count)
            notes += self._note_students(changed, place)
        if error and not notes:
            notes = [self._explain(error, code, position)]
        for text in notes:
            tracebacks.show_note(text)
        self._before = {}

    def _read_outline(self) -> None:
        path = saved.session_path()
        notebook = saved.read(path)
        if path and notebook and not (self.outline and self.outline.notebook is notebook):
            outline = Outline(notebook, path.name)
            self.outline = outline if any(cell.is_lessons for cell in outline.cells) else None

    def _changed(self, code: str) -> set[str]:
        """List the variables that a cell has set, less IPython's own."""
        now, before = self._namespace, self._before
        moved = {n for n in {*now, *before} if now.get(n, MISSING) is not before.get(n, MISSING)}
        moved |= names.assigned(code) & now.keys()
        return {name for name in moved - {"In", "Out"} if not name.startswith("_")}

    def _note_lessons(self, changed: set[str], reads: set[str]) -> None:
        """Keep what one of the lesson's cells has made. What it made from a clash is spoilt too."""
        clash = next((self._clashes[name] for name in sorted(reads & self._clashes.keys())), None)
        for name in changed | (reads & self._lessons.keys() - self._clashes.keys()):
            if not clash or name not in self._lessons:
                self._lessons[name] = _copy(self._namespace.get(name, MISSING))
        for name in changed:
            self._clashes.pop(name, None)
            if clash:
                self._clashes[name] = clash
            if name in self._students:
                self._taken_back[name] = self._students.pop(name)

    def _note_students(self, changed: set[str], place: str) -> list[str]:
        """Record what a student's cell has replaced, and warn of what the lesson still needs."""
        own = {name: vars(builtins)[name] for name in changed & vars(builtins).keys()}
        self._lessons = own | self._lessons
        self._students |= dict.fromkeys(changed, place)
        self._taken_back = {n: at for n, at in self._taken_back.items() if n not in changed}
        replaced = []
        for name, value in self._lessons.items():
            clash = self._clashes.get(name)
            if not _is_same(self._namespace.get(name, vars(builtins).get(name, MISSING)), value):
                replaced += [name] if name in changed or not clash else []
            elif clash and clash.name == name and name in changed:
                del self._clashes[name]
        needed = self.outline.needed_below(self._position) if self.outline and replaced else set()
        self._clashes |= {name: Clash(name, place, name in needed) for name in replaced}
        if not (reported := needed.intersection(replaced)):
            return []
        which = listed(f"`{name}`" for name in sorted(reported))
        return [f"This cell has changed {which}, which the lesson uses below. {CURE}"]

    def _spoilt_by(self, reads: set[str]) -> list[str]:
        """Say which of the names that a cell read no longer hold the lesson's values."""
        uses: dict[str, str] = {}
        for name in sorted(reads & self._clashes.keys()):
            clash = self._clashes[name]
            through = "" if clash.name == name else f"`{name}`, worked out from "
            if not through or clash.name not in uses:
                uses[clash.name] = f"{through}`{clash.name}`, which you changed in {clash.place}"
        return [f"This cell uses {', and '.join(uses.values())}. {CURE}"] if uses else []

    def _trouble_for_student(self, code: str, reads: set[str]) -> list[str]:
        """Explain a failed cell of the student's, if a clash either way may be behind it."""
        intended = names.inputs(solutions_of(code))
        reported = {name for name, clash in self._clashes.items() if clash.was_reported}
        return self._spoilt_by(reads & (intended | reported)) + [
            f"`{name}` no longer holds what you gave it in {self._taken_back[name]}: the lesson "
            "has used that name since. Set it again in this cell."
            for name in sorted(reads & self._taken_back.keys() - intended)
            if self.outline
        ]

    def _place(self, code: str, checked: list[Any], count: int | None) -> str:
        """Describe a student's cell so that they can find it again."""
        if checked:
            numbers = self.outline.numbers if self.outline else {}
            return f"Exercise {numbers.get(checked[0].name) or checked[0].number}"
        above = self.outline.cells[: self._position + 1] if self.outline else []
        section = f" under “{above[-1].section}”" if above and above[-1].section else ""
        first = code.strip().splitlines()[0].replace("`", "")[:60]
        return f"your cell [{count}]{section} (`{first}`)"

    def _explain(self, error: BaseException, code: str, position: int | None) -> str:
        missing = getattr(error, "name", "") if isinstance(error, NameError) else ""
        if self.outline and (cell := self.outline.maker_of(missing, position)):
            where = f"under “{cell.section}”" if cell.section else "at the top of the lesson"
            return (
                f"`{missing}` is made by a cell {where}, which this kernel has not run. "
                "Choose Run All Above Selected Cell in the Run menu."
            )
        return tracebacks.explain(error, code, self._namespace)


watcher = Watcher()


def protect_variables() -> None:
    """From now on, explain errors, and warn when a cell replaces a name that the lesson needs."""
    if in_notebook():
        watcher.start(sys.modules["IPython"].get_ipython())


def _copy(value: Any) -> Any:
    """Copy a value that can be changed in place, so that a change can be seen."""
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray):
        return value.copy() if value.size <= MOST_VALUES_COPIED else value
    return copy.copy(value) if type(value) in (list, dict) else value


def _is_same(now: Any, was: Any) -> bool:
    """Test whether a value would serve the lesson as its own does. An added column is harmless."""
    if now is was:
        return True
    if isinstance(now, numbers.Real) and isinstance(was, numbers.Real):
        is_rounded = isinstance(now, float) and isinstance(was, float)
        return math.isclose(now, was, rel_tol=1e-9) if is_rounded else bool(now == was)
    if type(now) is not type(was):
        return False
    if isinstance(was, pd.DataFrame):
        return was.equals(now.loc[:, [label in was.columns for label in now.columns]])
    if isinstance(was, pd.Series):
        return was.equals(now) or (was.index.equals(now.index) and _is_same(now.array, was.array))
    if isinstance(was, np.ndarray | pd.api.extensions.ExtensionArray):
        now, was = np.asarray(now), np.asarray(was)
        if now.shape == was.shape and {now.dtype.kind, was.dtype.kind} <= set("biuf"):
            return np.allclose(now, was, rtol=1e-9, atol=1e-12, equal_nan=True)
        return now.shape == was.shape and pd.Series(now.ravel()).equals(pd.Series(was.ravel()))
    if isinstance(was, dict):
        return _is_same(list(now.items()), list(was.items()))
    if isinstance(was, list | tuple):
        return len(now) == len(was) and all(map(_is_same, now, was))
    if hasattr(was, "params"):  # the same model, fitted again
        return _is_same(now.params, was.params)
    return isinstance(was, str) and now == was

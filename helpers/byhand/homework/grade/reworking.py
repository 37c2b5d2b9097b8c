"""Work a master's solutions again on one sample: from a student's own answers, or with a slip."""

import ast
import contextlib
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from byhand.homework import recorder, shortcuts
from byhand.homework.assignment import Assignment, Seed, cell_digest
from byhand.homework.solving import Quiet, dealt_names
from byhand.questions.answers import read_value
from byhand.questions.case import Case
from byhand.questions.catalogue import CATALOGUE
from byhand.questions.keys import catalogue_mistakes, make_key
from byhand.questions.limits import measure_of
from byhand.questions.marker import mark
from byhand.questions.model import WITH_OPTIONS, Key, Wrong
from byhand.questions.ranges import FARTHEST, SAME, is_near
from byhand.questions.script import ANSWER, Edit, Pinned, Run, Script, Statement, quietly
from byhand.questions.slips import deriving
from byhand.questions.slips.sites import Observed
from byhand.questions.slips.variants import Variant, variants_of

LARGEST_COUNT = 100_000  # a student's count may become the length of a loop
CASE_OPTIONS = ("x", "y", "at", "level", "row")
# The statements that come after an answer's own: they give its quantity's data and the wrong
# answers that its author lists, and then set its variable again.
CASE, LISTED, VARIABLE = 1, 2, 3

Own = Mapping[str, Any]  # a student's answers, by question
Changes = list[tuple[Any, Any]]  # right answers, each with a student's own


class Solutions:
    """The code of an assignment as one script. Its slips are made once, for all samples."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.questions = {one.name: one for one in assignment.questions if not one.by_hand}
        self.positions: dict[str, int] = {}  # of each answer
        self.quantities: dict[str, str] = {}
        self._works: dict[str, bool] = {}
        statements: list[Statement] = []
        for number, code in enumerate(assignment.program):
            is_given = number == 0 or cell_digest(code) in assignment.issued_cells
            for node in ast.parse(code).body:
                match node:
                    case ast.Expr(value=ast.Call(func=ast.Attribute(ast.Name("hw"), kind)) as call):
                        if kind in ("number", "interval", *WITH_OPTIONS):
                            statements += self._asking(call, len(statements))
                    case _:
                        statements.append(Statement(node, is_given=is_given))
        self.script = Script(statements)

    def on(self, seed: Seed) -> "Reworking":
        return Reworking(self, seed)

    def works(self, name: str) -> bool:
        """Test whether the code still gives a stored answer, with the libraries now installed."""
        if name not in self._works:
            stored = next(iter(self.assignment.samples.values())).answers[name]
            try:
                self._works[name] = fits(self._first.answer(name, {}), stored.right, stored.within)
            except Exception:
                self._works[name] = False
        return self._works[name]

    @contextlib.contextmanager
    def hastened(self) -> Iterator[None]:
        """Take the shortcuts inside a block, unless they change an answer on the first sample."""
        usual = self._answers(self._first)
        with shortcuts.taken():
            if self._answers(self.on(self._first.seed)) == usual:
                yield
                return
        yield

    def _answers(self, reworking: "Reworking") -> dict[str, Any]:
        answers = {}
        for name in self.positions:
            with contextlib.suppress(Exception):  # which `works` reports
                answers[name] = reworking.answer(name, {})
        return answers

    @cached_property
    def observed(self) -> Observed:
        needed = set().union(*map(self.script.needs, self.positions.values()))
        with quietly():
            return Observed(self._first.run, needed)

    @cached_property
    def variants(self) -> list[Variant]:
        with quietly():
            return variants_of(self.observed)

    @cached_property
    def _first(self) -> "Reworking":
        return self.on(next(iter(self.assignment.samples.values())).seed)

    def _asking(self, call: ast.Call, position: int) -> list[Statement]:
        name, answer = ast.literal_eval(call.args[0]), ast.unparse(call.args[1])
        options = {keyword.arg: ast.unparse(keyword.value) for keyword in call.keywords}
        self.positions[name] = position
        self.quantities[name] = options.get("quantity", "").strip("'")
        case, listed = (
            ", ".join(f"{one!r}: {options[one]}" for one in wanted if one in options)
            for wanted in (CASE_OPTIONS, ("wrong", "ignore"))
        )
        nodes = ast.parse(
            f"{ANSWER} = {answer}\n__case__ = {{{case}}}\n__listed__ = {{{listed}}}\n"
            f"{self.questions[name].variable or '_'} = {ANSWER}"
        ).body
        return [Statement(node, is_given=node is not nodes[0]) for node in nodes]


class Reworking:
    """The solutions on one sample. Nothing is worked out until it is asked for, and then once."""

    def __init__(self, solutions: Solutions, seed: Seed) -> None:
        self.solutions, self.seed = solutions, seed
        self._pinned: dict[tuple[str, str], Pinned] = {}

    @cached_property
    def run(self) -> Run:
        assignment = self.solutions.assignment
        return Run(
            self.solutions.script, dealt_names(Quiet(assignment.name), assignment, self.seed)
        )

    def answer(self, name: str, own: Own) -> Any:
        """Work out an answer from a student's earlier ones. It is None if it is not usable."""
        with quietly():
            result = self.run.result(self.solutions.positions[name], self._pins(name, own))
        return self._read(name, result.names[ANSWER])

    def answers_used(self, name: str, own: Own) -> list[str]:
        """List the earlier answers that a question's solution starts from."""
        needed = self._needs(name, own)
        return [one for one in own if self.solutions.positions[one] + VARIABLE in needed]

    def shared_slips(self, name: str, earlier: str, own: Own) -> list[Variant]:
        """List the slips that would change two answers, other than through the first's value."""
        first, second = self._needs(earlier, own), self._needs(name, own)
        reaching = (one for one in self.solutions.variants if not first.isdisjoint(one.positions))
        return [one for one in reaching if not second.isdisjoint(one.positions)]

    def slipped(self, name: str, own: Own, variants: Iterable[Variant]) -> Iterator[tuple]:
        """Yield each variant that changes a question's working, with the answer that it gives."""
        with quietly():
            self.run.allow(deriving.SECONDS)
            position, pins = self.solutions.positions[name], self._pins(name, own)
            tried = list(deriving.try_variants(self.run, position, variants, pins))
        return ((variant, self._read(name, value)) for variant, value in tried)

    def key(self, name: str, own: Own, *, with_slips: bool) -> Key:
        """Make a key whose right answer is the one that follows from a student's earlier ones."""
        solutions, position = self.solutions, self.solutions.positions[name]
        key = Key(solutions.questions[name].kind, self.answer(name, own))
        key.quantity = solutions.quantities[name]
        if not key.quantity:
            key.measure = measure_of(solutions.script, position, solutions.observed.values)
        if with_slips:
            key.case = self._case(name)
            found = deriving.slips_among(self.slipped(name, own, solutions.variants), key.right)
            others = deriving.other_slips([key], solutions.observed.lengths)
            key.slips = deriving.with_fallbacks(found, [Wrong(m, value) for m, (value,) in others])
        return key

    def listed_key(self, name: str, own: Own, stored: Mapping[str, Key]) -> Key:
        """Make a key whose author's and catalogue's mistakes start from a student's answers."""
        kind, quantity = stored[name].kind, self.solutions.quantities[name]
        right = self.answer(name, own)
        with quietly():
            position = self.solutions.positions[name] + LISTED
            (listed,) = self.run.result(position, self._pins(name, own, LISTED)).names.values()
            wrong = {
                value: why
                for value, why in (listed.get("wrong") or {}).items()
                if kind == "choice" or read_value(value) is not None
            }
            key = make_key(name, right, kind=kind, wrong=wrong)
            if quantity and (case := self._case(name)):
                changes = [(stored[one].right, value) for one, value in own.items()]
                changes.append((stored[name].right, right))
                case = _with_own_fit(case, changes)
                known = catalogue_mistakes(
                    CATALOGUE[quantity], case, right, listed.get("ignore", ())
                )
                key.wrong += [Wrong(mistake, _own(value, changes)) for mistake, value in known]
        return replace(key, within=stored[name].within)

    def _case(self, name: str) -> Case | None:
        with quietly():
            (settings,) = self.run.result(self.solutions.positions[name] + CASE).names.values()
        return Case.of(**settings) if settings else None

    def _needs(self, name: str, own: Own) -> set[int]:
        with quietly():
            return self.run.script.needs(self.solutions.positions[name], self._pins(name, own))

    def _pins(self, name: str, own: Own, after: int = 0) -> Edit:
        """Set the variable of each earlier answer that the working uses to the student's value."""
        positions, pins = self.solutions.positions, {}
        self.run.allow(deriving.SECONDS)
        reachable = self.run.script.needs(positions[name] + after)
        for other, value in own.items():
            variable = self.solutions.questions[other].variable
            if variable and positions[other] + VARIABLE in reachable:
                if (label := (other, repr(value))) not in self._pinned:
                    model = self.run.result(positions[other]).names[ANSWER]
                    self._pinned[label] = Pinned({variable: _shaped_like(model, value)})
                pins[positions[other] + VARIABLE] = self._pinned[label]
        return pins

    def _read(self, name: str, value: Any) -> Any:
        question = self.solutions.questions[name]
        return recorder.read_answer(question.kind, value, question.letters)


def fits(given: Any, target: Any, within: float = 0.0) -> bool:
    """Test whether an answer would be right, if `target` were the right one."""
    if given is None or target is None:
        return False
    if isinstance(target, str):
        return bool(given == target)
    if type(given) is type(target) is float and not is_near(given, target, FARTHEST, within + 1e-8):
        return False  # as most of a question's slips are, with no need to ask the marker
    return mark(Key("number", target, within=within), given).status == "right"


def _own(value: Any, changes: Changes) -> Any:
    """Give a student's value for this one, if it is the right answer to one of the questions."""
    is_number = isinstance(value, float)
    alike = (
        own
        for right, own in changes
        if is_number and isinstance(right, float) and is_near(value, right, SAME)
    )
    return next(alike, value)


def _with_own_fit(case: Case, changes: Changes) -> Case:
    """Copy a case, with the student's slope, s and so on in its fit, where those were asked for."""
    fit, copied = copy(case.fit), replace(case)
    vars(fit).update({name: _own(one, changes) for name, one in (vars(fit) | {"p": fit.p}).items()})
    vars(copied)["fit"] = fit
    return copied


def _shaped_like(model: Any, own: Any) -> Any:
    if isinstance(own, str):
        return own
    if isinstance(model, pd.Series | pd.DataFrame | np.ndarray):
        shaped = model.astype(float)
        shaped[:] = np.reshape(own, model.shape)
        return shaped
    if isinstance(own, list):
        return tuple(map(np.float64, own))
    is_count = isinstance(model, int | np.integer) and float(own).is_integer()
    return int(own) if is_count and abs(own) <= LARGEST_COUNT else np.float64(own)

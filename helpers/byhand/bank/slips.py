"""Add to a version's key the slips in its template's working.

Practice has all that a lesson would. That is too slow for the hundreds of versions in an exam or a
quiz, so their likeliest slips are found once, and replayed on each.
"""

import ast
import copy
import itertools
import math
import numbers
from collections import Counter
from collections.abc import Mapping
from functools import cache
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from byhand.bank.printing import numbers_in
from byhand.bank.wording import SAID, reword_slip
from byhand.questions.limits import LIMITS, MEASURES, measure_of
from byhand.questions.marker import CLOSE
from byhand.questions.model import Key, Mistake, Wrong
from byhand.questions.ranges import NEAR
from byhand.questions.script import ANSWER, CLOCK, Run, Script, quietly, replaced, solution_in
from byhand.questions.slips import add_slips, arithmetic
from byhand.questions.slips.formulas import OF_THE_ANSWER
from byhand.questions.slips.sites import Observed, Site, is_column, is_number, is_numeric
from byhand.questions.slips.variants import ONLY_ON_PAPER, SLIPS_OF_METHOD, Variant, variants_of

MOST_SLIPS = 5  # for one version; a printed key must be short enough to search by eye
MOST_TRIED = 80
MOST_TURNS = 10_000  # of a loop, which a slip may have made endless
FARTHEST = 10  # a student would not hand in a value this many times too large or too small
LIKELY_ANYWHERE = {
    *("n degrees of freedom", "n - 1 degrees of freedom", "n for n - 1", "n - 2 for n - 1"),
    *(f"{count} for n - 3" for count in ("n", "n - 1", "n - 2")),
    *("no square root", "not squared", "summed, then squared", "no centring", "not taken from 1"),
    "sign lost",
}
ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.USub)


def derive_slips(key: Key, working: str, names: Mapping[str, Any], prompt: str) -> None:
    """Add to a number's key every slip that can be made on paper."""
    solution, printed = _solution(working), numbers_in(prompt)
    # A student cannot take one value for another that served only to simulate the data.
    seen = {
        name: value
        for name, value in names.items()
        if name in solution.reads or (is_numeric(value) and printed.issuperset(np.ravel(value)))
    }
    key.slips = []
    _set_measure(key, solution.named_measure)
    add_slips(key, working, seen, reword_slip)
    _set_measure(key, key.measure)
    # An answer that is counted or read off has no formula, to be squared or turned upside down.
    if not any(isinstance(node, ARITHMETIC) for node in ast.walk(ast.parse(working))):
        of_a_formula = {mistake for mistake, _ in OF_THE_ANSWER}
        key.slips = [one for one in key.slips if one.mistake not in of_a_formula]


def replay_slips(key: Key, working: str, names: Mapping[str, Any]) -> None:
    """Add to a number's key the likeliest slips that it does not explain yet."""
    solution = _solution(working)
    with np.errstate(all="ignore"):
        states, route = solution.run(names)
        if route not in solution.slips:
            solution.slips[route] = solution.find_slips(names)
        measure, slips = solution.slips[route]
        known = [key.right, *key.accept, *(wrong.value for wrong in key.wrong)]
        _set_measure(key, measure)
        measure, key.slips = MEASURES.get(key.quantity, key.measure), []
        for mistake, first, codes in slips:
            if len(key.slips) == MOST_SLIPS:
                break
            value = solution.replay(states[first], codes)
            is_new = all(mistake != listed for listed, _ in key.slips)
            if is_new and _is_believable(value, key, measure) and _is_distinct(value, known, key):
                key.slips.append(Wrong(mistake, value))
                known.append(value)


class Slip(NamedTuple):
    mistake: Mistake
    first: int  # of the statements that it changes
    codes: list[CodeType]  # from that statement on


class _Route(NamedTuple):
    """What decides which slips a version allows."""

    branches: tuple[bool, ...]  # the outcome of each `if`
    negatives: frozenset[str]  # the variables that have a minus sign to lose


class _Solution:
    """A template's working. Only the branches that a version takes can be seen, or slipped in."""

    def __init__(self, working: str) -> None:
        self.script = Script(solution_in(working))
        self.last = len(self.script.statements) - 1
        self.needed = sorted(self.script.needs(self.last))
        self.reads = set().union(*(one.reads for one in self.script.statements))
        self.mutated = set().union(*(one.mutates for one in self.script.statements))
        self.noting = {at: _noting_branches(self.script.statements[at].node) for at in self.needed}
        self.slips: dict[_Route, tuple[str, list[Slip]]] = {}
        name = ast.unparse(self.script.statements[self.last].node).removeprefix(f"{ANSWER} = ")
        self.named_measure = MEASURES.get(name, "")

    def run(self, names: Mapping[str, Any]) -> tuple[dict[int, dict[str, Any]], _Route]:
        """List the variables before each statement, and note the route that the working takes."""
        branches: list[bool] = []

        def note(test: object) -> object:
            branches.append(bool(test))
            return test

        states, scope = {}, {**names, "_branch": note}
        for at, code in self.noting.items():
            states[at], scope = scope, self._copied(scope)
            exec(code, scope)
        negatives = (name for name in self.reads if is_number(scope.get(name)) and scope[name] < 0)
        return states, _Route(tuple(branches), frozenset(negatives))

    def find_slips(self, names: Mapping[str, Any]) -> tuple[str, list[Slip]]:
        """Name the answer's limits, and list its slips with the likeliest first."""
        with quietly():
            observed = Observed(Run(self.script, names), self.needed)
        slips = []
        rewrites = (*ONLY_ON_PAPER, *SLIPS_OF_METHOD, arithmetic.wrong_operator)
        variants = [
            one
            for one in variants_of(observed, rewrites)
            if all(_is_likely(one.mistake.name, *made) for made in one.changes.items())
        ]
        worded = [(one, said) for one in _likeliest_first(variants) if (said := reword_slip(one))]
        for variant, mistake in worded[:MOST_TRIED]:
            first = min(variant.positions)
            later = (at for at in self.needed if at >= first)
            codes = [variant.edit.get(at, self.script.statements[at]).code for at in later]
            slips.append(Slip(mistake, first, codes))
        return self.named_measure or measure_of(self.script, self.last, observed.values), slips

    def replay(self, state: dict[str, Any], codes: list[CodeType]) -> float:
        scope = self._copied(state)
        scope[CLOCK] = itertools.repeat(None, MOST_TURNS).__next__
        try:
            for code in codes:
                exec(code, scope)
        except Exception:  # a calculator would show an error too, and not an answer
            return math.nan
        return float(scope[ANSWER]) if isinstance(scope[ANSWER], numbers.Real) else math.nan

    def _copied(self, scope: dict[str, Any]) -> dict[str, Any]:
        return scope | {name: copy.copy(scope[name]) for name in self.mutated & scope.keys()}


_solution = cache(_Solution)


def _is_likely(name: str, site: Site, code: str) -> bool:
    """Test whether a student with a calculator would make a slip at this place in a formula."""
    node, made = site.node, ast.parse(code, mode="eval").body
    match name:
        case "term left out":  # an intercept or a centre, once the harder term is worked out
            is_first_lost = ast.dump(made) == ast.dump(node.right)
            return (
                is_first_lost
                and isinstance(node.op, ast.Add)
                and not isinstance(made, ast.Constant)
            )
        case "wrong operation":  # the sign of a product is lost
            is_product = isinstance(getattr(node.right, "op", None), ast.Mult)
            return is_product and {type(node.op), type(getattr(made, "op", None))} == {
                ast.Add,
                ast.Sub,
            }
        case "root over too little":  # a calculator's root takes the first number after it
            return ast.unparse(made).startswith("__import__")
        case "brackets left out":  # as when a fraction is typed on one line
            return isinstance(getattr(node, "op", None), ast.Div) and not is_column(site.value)
        case "fraction upside down":  # of two like things, as Sxy and Sxx are
            are_named = isinstance(node.left, ast.Name) and isinstance(node.right, ast.Name)
            return are_named and not _is_count(node.right)
        case "division left out":  # a total is not turned into a mean
            return _is_count(node.right) and not isinstance(node.left, ast.Constant)
        case "subtraction reversed":
            return not any(isinstance(part, ast.Constant) for part in (node.left, node.right))
        case "slope and intercept swapped":  # when they are read, and not worked out
            return getattr(node, "id", "") not in site.observed.script.writers[-1]
        case "signs dropped":
            return site.called == "sum"
    return name in SAID or name in LIKELY_ANYWHERE


def _set_measure(key: Key, measure: str) -> None:
    """Name a key's limits, unless its quantity does, or the answer's own name has misled."""
    key.measure = measure if _is_possible(key.right, measure) and not key.quantity else ""


def _is_count(node: ast.expr) -> bool:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)} in ({"n"}, {"df"})


def _likeliest_first(variants: list[Variant]) -> list[Variant]:
    """Put one of each mistake before a second of any, and a habit before a single lapse."""
    seen: Counter[str] = Counter()
    ranks = {}
    for variant in sorted(variants, key=lambda one: -len(one.changes)):
        ranks[variant] = seen[variant.mistake.name]
        seen[variant.mistake.name] += 1
    return sorted(variants, key=ranks.__getitem__)


def _is_possible(value: float, measure: str) -> bool:
    return measure not in LIMITS or LIMITS[measure].low <= value <= LIMITS[measure].high


def _is_believable(value: float, key: Key, measure: str) -> bool:
    """Test whether a value has the answer's sign, rough size and limits, and is whole if it is."""
    return (
        bool(key.right)
        and 1 / FARTHEST < value / key.right < FARTHEST
        and _is_possible(value, measure)
        and (value.is_integer() or not isinstance(key.right, int))
    )


def _is_distinct(value: float, known: list[float], key: Key) -> bool:
    """Test whether a value is clear of the answer and of every known mistake."""
    return abs(value - key.right) > max(2 * CLOSE * abs(key.right), 3 * key.within) and all(
        abs(value - other) > 4 * NEAR * abs(other) + 2 * key.within for other in known
    )


def _noting_branches(statement: ast.stmt) -> CodeType:
    statement = replaced(statement, {})
    for node in ast.walk(statement):
        if isinstance(node, ast.If | ast.IfExp):
            node.test = ast.Call(ast.Name("_branch", ast.Load()), [node.test], [])
    return compile(ast.fix_missing_locations(ast.Module([statement], [])), "<working>", "exec")

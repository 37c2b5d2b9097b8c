"""Work out the answer that each slip leads to."""

import ast
import contextlib
import inspect
import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from types import FunctionType
from typing import Any

import numpy as np
import pandas as pd

from byhand.questions.answers import as_values, read_value
from byhand.questions.case import Case
from byhand.questions.limits import measure_of
from byhand.questions.marker import NOISE, UNEXPLAINED, call, look_up
from byhand.questions.model import Key, Mistake, Wrong
from byhand.questions.ranges import is_near
from byhand.questions.script import (
    ANSWER,
    Edit,
    Run,
    Script,
    Statement,
    TooSlowError,
    quietly,
    solution_in,
)
from byhand.questions.slips.formulas import FORMULAS, OF_A_PROBABILITY, OF_THE_ANSWER
from byhand.questions.slips.sites import Observed
from byhand.questions.slips.variants import (
    ALL_SLIPS,
    ONLY_ON_PAPER,
    SLIPS_OF_METHOD,
    Variant,
    variants_of,
)

SECONDS = 3.0  # of processor time, for all the slips in one solution
SLOW = 0.15  # no slip is tried that would take this many seconds to run, as a simulation does
DIGITS = 8  # stored, which is enough to match by and the same on every machine
MOST_VALUES = 160  # in one key, which a page has to carry
ON_TRIALS = "__on_trials__"
ANOTHER_BLANK = Mistake("wrong blank", "This belongs in another blank. Check their order.")

Tried = tuple[Variant, Any]
Reword = Callable[[Variant], Mistake | None]


def find_slips(code: str, namespace: Mapping[str, Any]) -> list[Wrong]:
    """List the wrong answers that slips in `code` lead to, each with its mistake.

    The last line of the code gives the answer, a number or an interval. `namespace` holds the
    variables that the code reads, and is left as it is.
    """
    right, tried, _ = _try_all(code, namespace)
    key = Key("number", read_value(right))
    found = slips_among(tried, key.right)
    return [one for one in found if look_up(key, as_values(one.value)).status != "right"]


def add_slips(
    key: Key, code: str, namespace: Mapping[str, Any], reword: Reword | None = None
) -> None:
    """Add to a key of any kind the slips that it does not explain yet, and its answer's limits.

    The last line of `code` gives the answer that the key was made from. For a number or an
    interval worked on paper, `reword` puts each slip in other words, or drops it with None.
    """
    if key.kind == "function":
        key.slips = _function_slips(key, code, namespace)
        return
    parts = dict(enumerate(key.parts or [key]))
    parts = {place: part for place, part in parts.items() if part.kind in ("number", "interval")}
    right, tried, observed = _try_all(code, namespace, reword) if parts else (None, [], None)
    if observed and not (key.parts or key.quantity or key.measure):
        key.measure = measure_of(observed.script, observed.positions[-1], observed.values)
    of_the_pen = {variant.mistake for variant, _ in tried if variant.is_of_the_pen}
    for place, part in parts.items():
        own = read_value(_item(right, place) if key.parts else right)
        values = [(variant, _item(v, place) if key.parts else v) for variant, v in tried]
        # Code that has changed its own inputs gives another answer when it is run again.
        is_sound = own is not None and look_up(part, as_values(own)).status == "right"
        found = slips_among(values, own) if is_sound else []
        others = other_slips([part], observed.lengths if observed else (), reword)
        found = with_fallbacks(found, [Wrong(mistake, value) for mistake, (value,) in others])
        neighbours = (
            read_value(other.right) for other in parts.values() if other.kind == part.kind
        )
        found = with_fallbacks([Wrong(ANOTHER_BLANK, value) for value in neighbours], found)
        found = _most_telling([one for one in found if _is_open(part, one.value)], of_the_pen)
        part.slips = [Wrong(mistake, _shortened(value)) for mistake, value in found]


def try_variants(
    run: Run, position: int, variants: Iterable[Variant], pins: Edit | None = None
) -> Iterator[Tried]:
    """Yield the value that a statement sets, under each variant that reaches it and runs."""
    pins = pins or {}
    needed = run.script.needs(position, pins) - pins.keys()
    usual = {at: run.result(at, pins) for at in needed}
    costs = {at: sum(usual[later].seconds for later in needed if later >= at) for at in needed}
    before = {at: {one: usual[one] for one in needed if one < at} for at in needed}
    for variant in variants:
        if (changed := variant.positions & needed) and costs[min(changed)] < SLOW:
            edit = {**variant.edit, **pins}
            try:
                (value,) = run.result(position, edit, before[min(changed)]).names.values()
            except TooSlowError:
                return
            except Exception as error:  # the student would have seen this, and not an answer
                traceback.clear_frames(error.__traceback__)  # or a cycle may keep the run alive
                continue
            yield variant, value


def slips_among(
    tried: Iterable[Tried], right: Any, read: Callable[[Any], Any] = read_value
) -> list[Wrong]:
    """Keep the usable wrong values, with each slip that gives one described once."""
    by_value: dict[str, tuple[Any, list[Variant]]] = {}
    for variant, raw in tried if right is not None else ():
        value = read(raw)
        if value is None or _size(value) != _size(right) or _label(value) == _label(right):
            continue
        _, rivals = by_value.setdefault(_label(value), (value, []))
        if not any(variant.repeats(earlier) for earlier in rivals):
            rivals.append(variant)
    return [Wrong(one.mistake, value) for value, rivals in by_value.values() for one in rivals]


def other_slips(
    keys: Sequence[Key], lengths: Iterable[int] = (), reword: Reword | None = None
) -> list[Wrong]:
    """List the slips in other formulas for a quantity, and then those made on a finished answer.

    The keys are versions of one question, and each value is a list with an item for each.
    `lengths` are the numbers of rows in the data, for keys that do not name theirs.
    """
    rights, found = [read_value(key.right) for key in keys], list[Wrong]()
    cases = [key.case for key in keys if key.case]
    for formula in FORMULAS.get(keys[0].quantity, ()) if len(cases) == len(keys) else ():
        script, variants = _formula_variants(formula, reword)
        last = len(script.statements) - 1
        runs = [Run(script, _formula_names(formula, case)) for case in cases]
        with quietly():
            own = _read_all(run.result(last).names[ANSWER] for run in runs)
            if own and all(map(is_near, own, rights, [1e-6] * len(own))):  # a shortcut may not hold
                values = [dict(try_variants(run, last, variants)) for run in runs]
                tried = [(variant, [one.get(variant) for one in values]) for variant in variants]
                found = with_fallbacks(found, slips_among(tried, own, _read_all))
    whole, is_p = [], keys[0].measure == "probability" or keys[0].quantity == "p"
    changes = OF_THE_ANSWER + OF_A_PROBABILITY * is_p if keys[0].kind == "number" else ()
    for counts in [[case.n for case in cases]] if cases else [[n] for n in lengths] or [[0]]:
        for mistake, change in changes:
            with contextlib.suppress(ArithmeticError, ValueError):
                changed = _read_all(map(change, rights, counts * len(rights)))
                whole += [Wrong(mistake, changed)] if changed and changed != rights else []
    return with_fallbacks(found, list({repr(one): one for one in whole}.values()))


def _try_all(
    code: str, namespace: Mapping[str, Any], reword: Reword | None = None, **helpers: Any
) -> tuple[Any, list[Tried], Observed | None]:
    """Run some code and every variant of it, as far as time allows."""
    statements = solution_in(code)
    script = Script([*_functions_called(statements, namespace), *statements])
    run, last = Run(script, namespace, **helpers), len(script.statements) - 1
    run.allow(SECONDS)
    with quietly():
        try:
            right = run.result(last).names[ANSWER]
        except Exception:  # then nothing can be said about it
            return None, [], None
        observed = Observed(run, script.needs(last))
        rewrites = (*ONLY_ON_PAPER, *ALL_SLIPS) if reword else ALL_SLIPS
        variants = _reworded(variants_of(observed, rewrites), reword)
        return right, list(try_variants(run, last, variants)), observed


def _reworded(variants: list[Variant], reword: Reword | None) -> list[Variant]:
    if not reword:
        return variants
    return [replace(one, mistake=mistake) for one in variants if (mistake := reword(one))]


def _functions_called(
    statements: list[Statement], namespace: Mapping[str, Any]
) -> Iterator[Statement]:
    """Yield the notebook's own functions that a solution calls, which a student may write out."""
    reads = {name for statement in statements for name in statement.reads}
    for name in sorted(reads.difference(*(statement.writes for statement in statements))):
        function = namespace.get(name)
        if isinstance(function, FunctionType) and function.__globals__ is namespace:
            with contextlib.suppress(OSError, SyntaxError):
                node = ast.parse(inspect.getsource(function)).body[0]
                if isinstance(node, ast.FunctionDef) and node.name == name:
                    yield Statement(node)


def _function_slips(key: Key, code: str, namespace: Mapping[str, Any]) -> list[Wrong]:
    """A slip in a function is known by the list of what it returns on every trial."""

    def on_trials(function: Any) -> list[Any]:
        return [call(function, trial.arguments) for trial in key.parts]

    *body, function = ast.parse(code).body
    code = "\n".join([*map(ast.unparse, body), f"{ON_TRIALS}({ast.unparse(function)})"])
    right, tried, _ = _try_all(code, namespace, None, **{ON_TRIALS: on_trials})
    if any(part.kind not in ("number", "interval") for part in key.parts):
        return []

    def read(results: Iterable[Any]) -> list[Any] | None:
        """Read each result. One that is no number, or is only noise, can differ in any way."""
        values = [
            value if np.shape(value) == np.shape(part.right) and _is_steady(part, value) else None
            for part, value in zip(key.parts, map(read_value, results), strict=True)
        ]
        is_telling = any(
            v and not is_near(v, p.right) for p, v in zip(key.parts, values, strict=True)
        )
        return values if is_telling else None

    found = slips_among(tried, _read_all(right or [None]), read)
    others = [Wrong(mistake, read(values)) for mistake, values in other_slips(key.parts)]
    found = with_fallbacks(found, [one for one in others if one.value])
    return [Wrong(mistake, _shortened(values)) for mistake, values in found]


@cache
def _formula_variants(formula: str, reword: Reword | None) -> tuple[Script, list[Variant]]:
    """Rewrite a formula once for all data, having seen its values on some that are made up."""
    x = np.arange(11.0) ** 1.5
    script = Script(solution_in(formula))
    run = Run(script, _formula_names(formula, Case(x, 9.1 + 4.2 * x + 30 * np.sin(x), at=7.0)))
    with quietly():
        variants = variants_of(Observed(run, range(len(script.statements))), SLIPS_OF_METHOD)
    return script, _reworded(variants, reword)


def _formula_names(formula: str, case: Case) -> dict[str, Any]:
    names = {"x": pd.Series(case.x), "y": pd.Series(case.y), "fit": case.fit}
    if "stats." in formula:  # which takes half a second to import
        names["stats"] = import_module("scipy.stats")
    return names | {"at": case.at, "level": case.level, "np": np}


def _is_open(key: Key, value: Any) -> bool:
    """Test whether a key has no explanation of a value yet."""
    return look_up(key, as_values(value)).code in UNEXPLAINED


def _most_telling(found: list[Wrong], of_the_pen: set[Mistake]) -> list[Wrong]:
    """Keep a key small, by dropping first the slips of the pen that give the most values.

    One of them can land beside a slip of method, and would be named for it if that were dropped.
    """
    counts = Counter(one.mistake for one in found)
    ranked = sorted(found, key=lambda one: (one.mistake in of_the_pen, counts[one.mistake]))
    kept = list(dict.fromkeys(_label(one.value) for one in ranked))[:MOST_VALUES]
    return [one for one in found if _label(one.value) in kept]


def _is_steady(key: Key, value: Any) -> bool:
    return value is not None and look_up(key, as_values(value)).code not in NOISE


def _size(value: Any) -> int:
    return len(value) if isinstance(value, list) else 0


def _read_all(values: Iterable[Any]) -> list[Any] | None:
    read = [read_value(value) for value in values]
    return None if None in read or len(set(map(np.shape, read))) > 1 else read


def with_fallbacks(found: list[Wrong], fallbacks: list[Wrong]) -> list[Wrong]:
    """Add the fallbacks whose values no slip has given yet."""
    known = {_label(one.value) for one in found}
    return found + [one for one in fallbacks if _label(one.value) not in known]


def _label(value: Any) -> str:
    """Write a value so that two which differ only by floating-point noise read the same."""
    return repr(_shortened(value, DIGITS - 1))


def _shortened(value: Any, digits: int = DIGITS) -> Any:
    if isinstance(value, list):
        return [_shortened(item, digits) for item in value]
    return value and float(f"{value * (1 + 1e-12):.{digits}g}")


def _item(answer: Any, place: int) -> Any:
    return answer[place] if isinstance(answer, list | tuple) and place < len(answer) else None

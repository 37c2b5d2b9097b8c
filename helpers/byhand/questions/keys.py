"""Make a key from a solution and the options that its author gave. See docs/questions.md."""

import math
import numbers
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from inspect import signature
from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd

from byhand.errors import ByhandError, suggest
from byhand.questions.answers import (
    UnreadableError,
    as_values,
    items_of,
    read_choice,
    read_numbers,
)
from byhand.questions.case import Case
from byhand.questions.catalogue import CATALOGUE, Quantity
from byhand.questions.givens import as_csv, as_printed, sums_of
from byhand.questions.marker import call, mark
from byhand.questions.model import Key, Mistake, Wrong
from byhand.questions.ranges import NEAR, contains, is_near, near
from byhand.ticks import read_ticks, split_ticks

Explanation = str | tuple[str, str]  # or a mistake's short name, and its explanation
NEED_A_NEW_X = ("prediction", "mean_interval", "prediction_interval")
MOST_TICKS = 10  # a page holds a verdict for every combination


def make_key(
    name: str,
    answer: Any,
    *,
    kind: str | None = None,
    because: str = "",
    data: Any = None,
    sums: tuple[Any, Any] | None = None,
    given: Mapping[str, Any] | None = None,
    needs_python: bool = False,
    **options: Any,
) -> Key:
    """Make the key to a question. Without `kind`, the form of the answer decides."""
    kind = kind or _kind_of(answer, options)
    maker = MAKERS.get(kind, _numeric)
    if maker is not _function and not OPTIONS[maker].issuperset(options):
        unknown = min(options.keys() - OPTIONS[maker])
        raise ByhandError(
            f"{name!r}: a {kind} question has no option {unknown}=. "
            f"{suggest(unknown, sorted(OPTIONS[maker]))}"
        )
    key = maker(name, answer, **options)
    if key.kind != kind:
        raise ByhandError(f"{name!r} asks for one {kind}, and its solution is one {key.kind}.")
    key.because, key.needs_python = because, needs_python
    key.data = "" if data is None else as_csv(name, data)
    if sums or given:
        key.given = as_printed({**(sums_of(*sums) if sums else {}), **(given or {})})
    return key


def overlaps(key: Key) -> list[Mistake]:
    """List the mistakes whose result is close enough to pass for the right answer.

    A student's rounding or simulation may move a mistake's value as far as the right answer's.
    """
    if key.kind not in ("number", "interval"):
        return []
    passing = near(key.right, 2 * NEAR, 2 * key.within)
    return [mistake for mistake, value in key.wrong if contains(passing, as_values(value))]


def check_options(name: str, key: Key, letters: Iterable[str]) -> None:
    """Refuse a choice or a select-all whose key does not fit the options that its prompt lists."""
    for option in sorted(set(key.options).difference(letters)):
        raise ByhandError(
            f"{name!r} has the answer ({option}), which is not an option. List the options as "
            f"'- **({option})** ...'."
        )
    for option in sorted(set(letters).difference(key.options)) if key.kind == "select_all" else ():
        raise ByhandError(_unexplained(name, option, is_true=False))


def _kind_of(answer: Any, options: Mapping[str, Any]) -> str:
    if callable(answer):
        return "function"
    if "missed" in options or isinstance(answer, set | dict):
        return "select_all"
    items = items_of(answer)
    has_words = any(isinstance(item, str) for item in items)
    if "blanks" in options or (
        isinstance(answer, list) and len(items) > 1 and (has_words or len(items) > 2)
    ):
        return "blanks"
    return "choice" if has_words else "interval" if len(items) == 2 else "number"


def _numeric(
    name: str,
    answer: Any,
    *,
    wrong: Mapping[Any, Explanation] | None = None,
    within: float = 0.0,
    accept: Iterable[Any] = (),
    exact: Any = None,
    quantity: str | None = None,
    ignore: Iterable[str] = (),
    x: Any = None,
    y: Any = None,
    at: float | None = None,
    level: float | None = None,
    row: int | None = None,
) -> Key:
    size = 2 if len(items_of(answer)) == 2 else 1
    key = Key("number" if size == 1 else "interval", within=float(within))
    key.right = solved = _value(f"The solution to {name!r}", answer, size)
    if exact is not None:
        key.right = _value(f"exact= in {name!r}", exact, size)
    key.accept = [_value(f"accept= in {name!r}", value, size) for value in accept]
    for value, why in (wrong or {}).items():
        key.wrong.append(Wrong(_mistake(why), _value(f"A wrong answer to {name!r}", value, size)))

    given = {"x": x, "y": y, "at": at, "level": level, "row": row}
    settings = {option: value for option, value in given.items() if value is not None}
    if quantity is not None:
        entry, case = _quantity(name, quantity, settings, ignore), Case.of(**settings)
        if exact is None and not entry.slack:  # a simulation has no one right value
            key.right = _value(f"The {quantity} in {name!r}", entry.formula(case), size)
        key.quantity, key.case = quantity, case
        if entry.slack and not key.within:
            key.within = entry.slack * float(np.ptp(key.right))
        with np.errstate(all="ignore"):
            key.wrong += catalogue_mistakes(entry, case, key.right, ignore)
    elif settings:
        raise ByhandError(f"{name!r}: {', '.join(settings)} means nothing without quantity=.")

    if not is_near(solved, key.right, 1e-9) and mark(key, answer).status != "right":
        source = "exact= is" if exact is not None else f"the {quantity} of this x and y is"
        raise ByhandError(
            f"The solution to {name!r} gives {format_value(answer)}, but {source} "
            f"{format_value(key.right)}. Check both."
        )
    return key


def _quantity(name: str, quantity: str, settings: dict, ignore: Iterable[str]) -> Quantity:
    if quantity not in CATALOGUE:
        raise ByhandError(f"There is no quantity {quantity!r}. {suggest(quantity, CATALOGUE)}")
    known = CATALOGUE[quantity].mistakes if ignore else ()
    names = sorted({name for one in known for name in (one.name, one.alias) if name})
    for unknown in set(ignore).difference(names):
        raise ByhandError(f"{quantity!r} has no mistake {unknown!r}. {suggest(unknown, names)}")
    if not settings.keys() >= {"x", "y"}:
        raise ByhandError(f"{name!r}: the {quantity} needs x= and y=, the two columns.")
    if quantity in NEED_A_NEW_X and "at" not in settings:
        raise ByhandError(f"{name!r}: the {quantity} needs at=, the new value of x.")
    return CATALOGUE[quantity]


def catalogue_mistakes(
    entry: Quantity, case: Case, right: Any, ignore: Iterable[str]
) -> Iterator[Wrong]:
    """Yield what each known mistake gives on these data, where it makes a difference."""
    unchanged = near(right, 1e-9)
    for known in entry.mistakes:
        if known.name in ignore or known.alias in ignore:
            continue
        try:
            ends = as_values(known.formula(case))
        except (ArithmeticError, ValueError):  # such as inverting a slope of exactly 0
            continue
        if all(map(math.isfinite, ends)) and not contains(unchanged, ends):
            value = ends[0] if len(ends) == 1 else list(ends)
            yield Wrong(Mistake(known.name, known.explanation), value)


def _choice(
    name: str,
    answer: Any,
    *,
    wrong: Mapping[str, Explanation] | None = None,
    accept: Iterable[str] = (),
) -> Key:
    right, *others = (_word(name, word) for word in (answer, *accept))
    key = Key("choice", right, accept=others)
    for option, why in (wrong or {}).items():
        # The right option may depend on the sample, so an author can explain every one.
        if (word := _word(name, option)) not in (right, *others):
            key.wrong.append(Wrong(_mistake(why, f"chose ({word})"), word))
    key.options = sorted({right, *others, *(one.value for one in key.wrong)})
    return key


def _select_all(
    name: str,
    answer: Any,
    *,
    wrong: Mapping[str, Explanation] | None = None,
    missed: Mapping[str, Explanation] | None = None,
) -> Key:
    # What is true may depend on the sample, so an option may be explained both ways.
    if_ticked, if_left = (
        {_word(name, option): why for option, why in (given or {}).items()}
        for given in (wrong, missed)
    )
    key = Key("select_all", read_ticks(answer, ascii_lowercase))
    if key.right is None or any(len(option) > 1 for option in if_ticked | if_left):
        raise ByhandError(f'{name!r} is a select-all, so its answers are letters, as in "a, c".')
    true = split_ticks(key.right)
    key.options = sorted({*true, *if_ticked, *if_left})
    if not 0 < len(true) < len(key.options) <= MOST_TICKS:
        raise ByhandError(
            f"{name!r} needs a true option, a false one explained in wrong=, and at most "
            f"{MOST_TICKS} in all."
        )
    for option in key.options:
        reasons, done = (if_left, "left") if option in true else (if_ticked, "ticked")
        if option not in reasons:
            raise ByhandError(_unexplained(name, option, option in true))
        key.wrong.append(Wrong(_mistake(reasons[option], f"{done} ({option})"), option))
    return key


def _unexplained(name: str, option: str, is_true: bool) -> str:
    state, argument = ("true", "missed") if is_true else ("false", "wrong")
    return f"In {name!r}, ({option}) is {state}, so it needs an explanation in {argument}=."


def _blanks(name: str, answer: Any, *, blanks: Sequence[Mapping[str, Any]] | None = None) -> Key:
    items = items_of(answer)
    blanks = [{}] * len(items) if blanks is None else blanks
    if len(blanks) != len(items):
        raise ByhandError(
            f"{name!r} has {len(items)} blanks, and blanks= gives options for {len(blanks)}."
        )
    gaps = zip(items, blanks, strict=True)
    parts = [make_key(name, item, **options) for item, options in gaps]
    if any(part.kind == "select_all" for part in parts):
        raise ByhandError(f"{name!r}: a select-all cannot fill a blank. Ask it on its own.")
    return Key("blanks", parts=parts)


def _function(
    name: str,
    function: Any,
    *,
    trials: Mapping[str, Any] | None = None,
    wrong: Mapping[Any, Explanation] | None = None,
    **options: Any,
) -> Key:
    if not trials:
        raise ByhandError(
            f"The solution to {name!r} is a function, so it needs inputs to be tried on, as in "
            'trials={"the golf data": (speed, distance)}.'
        )
    key = Key("function")
    for label, trial in trials.items():
        arguments = _arguments(trial)
        settings = {
            option: call(value, arguments) if callable(value) else value
            for option, value in options.items()
        }
        if "quantity" in options and "x" not in options:
            settings = dict(zip(("x", "y", "at"), arguments, strict=False)) | settings
        slips = {as_values(call(slip, arguments)): why for slip, why in (wrong or {}).items()}
        part = make_key(name, call(function, arguments), wrong=slips, **settings)
        part.wrong = [one for one in part.wrong if not is_near(one.value, part.right, 1e-9)]
        part.label, part.arguments = label, arguments
        key.parts.append(part)
    return key


def _arguments(trial: Any) -> list[Any]:
    """Convert a trial to plain values. A table stands for its columns, on the complete rows."""
    if isinstance(trial, pd.DataFrame):
        trial = tuple(column for _, column in trial.dropna().items())
    arguments = [np.asarray(one) for one in (trial if isinstance(trial, tuple) else [trial])]
    return [
        (one.astype(float) if one.ndim and one.dtype.kind in "iub" else one).tolist()
        for one in arguments
    ]


def _value(what: str, value: Any, size: int) -> Any:
    if size == 1 and isinstance(value, float) and math.isfinite(value):
        return float(value)
    if size == 1 and type(value) in (int, np.int64) and abs(value) < 2**53:
        return int(value)
    try:
        ends = read_numbers(value, size)
    except UnreadableError as error:
        raise ByhandError(f"{what} cannot be used. {error}") from None
    if not all(map(math.isfinite, ends)):
        raise ByhandError(f"{what} is infinite.")
    if size == 2:
        return list(ends)
    return int(ends[0]) if isinstance(items_of(value)[0], numbers.Integral) else ends[0]


def _word(name: str, value: Any) -> str:
    if type(value) is str and len(value) == 1 and value in ascii_lowercase:
        return value
    if not (word := read_choice(value, ())):
        raise ByhandError(f"An answer to {name!r} must be a letter or a word, not {value!r}.")
    return word


def _mistake(why: Explanation, name: str = "") -> Mistake:
    try:
        return _read_mistake(tuple(why) if isinstance(why, list) else why, name)
    except TypeError:
        raise ByhandError(
            f"wrong= takes each wrong answer and then its explanation, not {why!r}."
        ) from None


@lru_cache(maxsize=1024)  # since a homework's are read again for every sample
def _read_mistake(why: Explanation, name: str) -> Mistake:
    match why:
        case str():
            return Mistake(name or why.split(". ")[0].removesuffix("."), why)
        case (str(short_name), str(explanation)):
            return Mistake(short_name, explanation)
    raise TypeError


def format_value(value: Any) -> str:
    """Write a number or an interval to six significant digits."""
    return " to ".join(f"{end:.6g}" for end in as_values(value))


MAKERS: dict[str, Any] = {
    "choice": _choice,
    "select_all": _select_all,
    "blanks": _blanks,
    "function": _function,
}
OPTIONS: dict[Any, set[str]] = {
    maker: set(list(signature(maker).parameters)[2:]) for maker in (_numeric, *MAKERS.values())
}

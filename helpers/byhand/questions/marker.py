"""Mark an answer against a key. Lessons, homework and pages all take their verdicts from here."""

import math
from bisect import insort
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

import pandas as pd

from byhand.questions.answers import (
    UnreadableError,
    Values,
    as_values,
    items_of,
    read_choice,
    read_numbers,
    read_quoted_numbers,
    read_value,
)
from byhand.questions.limits import LARGEST, LIMITS, MEASURES, Limits
from byhand.questions.model import ROUNDED, Key, Mistake, Wrong
from byhand.questions.ranges import (
    FARTHEST,
    NEAR,
    SAME,
    SIX_DIGITS,
    Ranges,
    contains,
    is_near,
    near,
    near_or_rounded,
    roundings,
    scaled,
    telling_digits,
    within_rounding,
)
from byhand.ticks import FORM, read_ticks, split_ticks

Status = Literal["right", "nearly", "wrong", "blank"]

ALSO = " Another slip gives the same value. "
PERHAPS = "One slip that gives this value, though it may not be yours: "
CLOSE_TO = "One mistake that gives about this value, though it may not be yours: "
UNEXPLAINED = ("unrecognised", "close", "impossible", "width")  # a slip can improve on these
NOISE = ("vanished", "exploded")
CLOSE = 0.01
NOISE_RATIO = 1e11  # a value this many times too small or large is floating-point noise
MOST_SLIPS = 3  # a value that more slips give shows none of them
# The greatest risk that an unrelated answer matches a slip, for it to be named or suggested.
SURE, FAIR = 0.01, 0.1


class Verdict(NamedTuple):
    status: Status
    code: str  # why, for a program: "mistake", "rounding", "unrecognised" and so on
    message: str = ""
    mistakes: tuple[Mistake, ...] = ()
    share: float = 0.0  # of the points, for a select-all that is partly right


class Rule(NamedTuple):
    ranges: Ranges
    verdict: Verdict


class SlipMatch(NamedTuple):
    """A slip's value, with the verdicts on a close match and on a loose one."""

    ends: Values
    margin: float  # relative, for a close match
    sure: int  # the fewest digits that a rounding needs, to be a close match
    verdict: Verdict
    fair: int  # and to be a loose one
    suggestion: Verdict


RIGHT = Verdict("right", "right")
BLANK = Verdict("blank", "blank", "Replace each `...` with your work, and run the cell again.")
UNRECOGNISED = Verdict(
    "wrong", "unrecognised", "Print each step of your working, and check its brackets."
)
ROUNDING = Verdict(
    "nearly",
    "rounding",
    "This matches the answer to only a digit or two. If you rounded, give three or more "
    "significant digits.",
)
NOT_ZERO = Verdict("wrong", "zero", "The value is small, but not 0. Give it without rounding.")
PERCENTAGE = Verdict(
    "nearly", "percentage", "This is the right value as a percentage. Give it as a proportion."
)
PROPORTION = Verdict(
    "wrong", "proportion", "This is 100 times too small. Was a percentage asked for?"
)
SIGN = Verdict("wrong", "sign", "The size is right, but look again at the sign.")
WITHIN_ONE_PERCENT = Verdict(
    "nearly",
    "close",
    "This is within 1% of the answer. If you rounded along the way, round only at the end.",
)
ADD_UP_TO_ZERO = "Deviations from a mean always add up to 0, and so do a line's residuals."
VANISHED = Verdict(
    "wrong", "vanished", f"This is almost exactly 0. Did something cancel out? {ADD_UP_TO_ZERO}"
)
EXPLODED = Verdict(
    "wrong", "exploded", f"This is vastly too large. Did you divide by nearly 0? {ADD_UP_TO_ZERO}"
)
MARGIN = "Check the level, the multiplier and the standard error."
NARROW = Verdict("wrong", "width", f"This interval is too narrow. {MARGIN}")
WIDE = Verdict("wrong", "width", f"This interval is too wide. {MARGIN}")
QUOTED = Verdict(
    "nearly",
    "text",
    "The value is right, but it is text. Give the number, with no quotation marks.",
)


def mark(key: Key, answer: Any) -> Verdict:
    """Mark any Python value. Whatever it is, this returns a verdict and does not raise."""
    if any(part is ... for part in (answer if isinstance(answer, list | tuple) else [answer])):
        return BLANK
    marker = {
        "choice": _mark_choice,
        "select_all": _mark_ticks,
        "blanks": _mark_blanks,
        "function": _mark_function,
    }
    try:
        verdict = marker.get(key.kind, _mark_number)(key, answer)
    except (OverflowError, RecursionError, TypeError, ValueError):
        return _unreadable(f"This `{type(answer).__name__}` cannot be read as an answer.")
    if verdict.status == "right" and key.because:
        return verdict._replace(message=key.because)
    return verdict


def rules(key: Key, given: Values = ()) -> Iterator[list[Rule]]:
    """Yield the rules for a number or an interval, in tiers, with the strongest evidence first.

    The first tier with a match decides. If several of its rules match, all of them are said.
    With `given`, slips that lie far from that answer are left out.
    """
    rights = [key.right, *key.accept]
    is_whole = isinstance(key.right, int)
    # An honest simulation may land beside a mistake's value, but not on it to four digits.
    beside = [w for w in key.wrong if key.within and is_near(w.value, key.right, 0, key.within)]
    apart = [wrong for wrong in key.wrong if wrong not in beside]

    # An exact match is better evidence than a near one, whichever side it is on.
    yield [Rule(roundings(right), RIGHT) for right in rights]
    yield [
        Rule(roundings(wrong.value, 4 if wrong in beside else None), _named(wrong))
        for wrong in key.wrong
    ]
    if key.within or not is_whole:
        yield [Rule(near(right, within=key.within), RIGHT) for right in rights]
    luck = 0 if key.allows_rounding else 2 * key.within
    yield [Rule(near(wrong.value, within=luck), _named(wrong)) for wrong in apart]
    if not is_whole:
        yield from _near_misses(key.right)
    if key.allows_rounding:
        yield from ([_after_rounding(key, wrong)] for wrong in apart)
    named, suggested = _slip_rules(key, given)
    yield named
    if not is_whole:
        yield [Rule(near(key.right, CLOSE), WITHIN_ONE_PERCENT)]
    yield from ([rule] for rule in suggested)
    yield list(_impossible_rules(key))
    if len(ends := as_values(key.right)) == 2:
        low, high = ends
        yield [
            Rule(([(low, high)], [(low, high)]), NARROW),
            Rule(([(-LARGEST, low)], [(high, LARGEST)]), WIDE),
        ]


def look_up(key: Key, given: Values) -> Verdict:
    """Find the verdict on a number or an interval."""
    for tier in rules(key, given):
        if found := [rule.verdict for rule in tier if contains(rule.ranges, given)]:
            return combine(found)
    return UNRECOGNISED


def _near_misses(right: Any) -> Iterator[list[Rule]]:
    yield [Rule(roundings(right, fewest_digits=1), ROUNDING)]
    size = max(map(abs, as_values(right)))
    if len(as_values(right)) == 1 and size < 0.005:
        yield [Rule(([(0.0, 0.0)],), NOT_ZERO)]
    fitting = tuple(a + b for a, b in zip(roundings(right), near(right), strict=True))
    if size <= 1:
        yield [Rule(scaled(fitting, 100), PERCENTAGE)]
    if size <= 100:
        yield [Rule(scaled(fitting, 0.01), PROPORTION)]
    yield [Rule(scaled(fitting, -1), SIGN)]
    if len(as_values(right)) == 1 and size > 1e-3:
        tiny, huge = size / NOISE_RATIO, size * NOISE_RATIO
        yield [
            Rule(([(-tiny, -5e-324), (5e-324, tiny)],), VANISHED),
            Rule(([(-LARGEST, -huge), (huge, LARGEST)],), EXPLODED),
        ]


def slip_matches(key: Key, given: Values = ()) -> Iterator[SlipMatch]:
    """Yield each value that derived slips lead to, likeliest first, and what it takes to match it.

    A slip is named only for an answer with too many digits to match any of them by chance. To be
    suggested, it need only stand out from those that are likelier.
    """
    by_value: dict[Values, list[Mistake]] = {}
    for mistake, value in key.slips:
        by_value.setdefault(as_values(value), []).append(mistake)
    crowd, limits = sorted(ends[0] for ends in by_value), _limits(key)
    likelier: list[float] = []
    for ends, mistakes in by_value.items():
        insort(likelier, ends[0])
        if given and abs(given[0] - ends[0]) > FARTHEST * max(abs(ends[0]) or 1, abs(ends[-1])):
            continue
        sure, fair = telling_digits(ends, crowd, SURE), telling_digits(ends, likelier, FAIR)
        is_impossible = limits and not limits.low <= ends[0] <= ends[-1] <= limits.high
        opening = f"{limits.message} " if limits and is_impossible else ""
        verdict, suggestion = _slip_verdict(mistakes, opening), _suggested(mistakes, opening)
        if _is_commonplace(key, ends, sure - 1):
            verdict = suggestion
        # Wrong answers crowd round the right one, so there the match must be closer.
        margin = 0 if is_near(ends, key.right, CLOSE) else SIX_DIGITS
        yield SlipMatch(ends, margin, sure, verdict, fair, suggestion)


def _slip_rules(key: Key, given: Values) -> tuple[list[Rule], list[Rule]]:
    """List the rules that name a derived slip, and those that only suggest one, likeliest first."""
    named: list[Rule] = []
    exact: list[Rule] = []
    loose = []
    for ends, margin, sure, verdict, fair, suggestion in slip_matches(key, given):
        if len(ends) == 2:
            # Two ends seldom match by chance, and a page's table grows with each range.
            ranges = within_rounding(ends, max(sure, 3)) if margin else near(ends, SAME)
        else:
            ranges = near_or_rounded(ends, margin, sure)
            # Working from printed values leaves an answer only near a slip's.
            loose.append(Rule(near_or_rounded(ends, NEAR, fair), suggestion))
        (named if verdict.code == "slip" else exact).append(Rule(ranges, verdict))
    return named, exact + loose


def _after_rounding(key: Key, wrong: Wrong) -> Rule:
    """Suggest a known mistake for any value that rounding could have made of its own."""
    share = min(abs(wrong.value / key.right), 1)
    verdict = Verdict("wrong", "possible", CLOSE_TO + wrong.mistake.explanation)
    # A value far smaller than the answer loses its digits, if it is given to as many decimals.
    last_place = 10 ** min(math.floor(math.log10(abs(key.right))) - 2, 0)
    return Rule(near(wrong.value, within=max(2 * key.within * share, last_place / 2)), verdict)


def _is_commonplace(key: Key, ends: Values, digits: int) -> bool:
    """Test for a value that many routes lead to, however exactly it is given.

    Such are 12, 0.25 and 10/3, and half or twice the answer, unless that is a count of tails.
    """
    is_short = all(float(f"{end:.{digits}g}") == end for end in ends)
    if is_short or len(ends) == 2:
        return is_short
    multiples = (ends[0] * divisor for divisor in (7, 9, 12))
    if any(0 < abs(one) < 100 and math.isclose(one, round(one), rel_tol=SAME) for one in multiples):
        return True
    has_tails = _limits(key) is LIMITS["probability"]
    return not has_tails and any(
        math.isclose(ends[0], key.right * k, rel_tol=SAME) for k in (0.5, 2)
    )


def _slip_verdict(mistakes: Sequence[Mistake], opening: str = "") -> Verdict:
    if len(mistakes) > MOST_SLIPS:
        return _suggested(mistakes, opening)
    status: Status = "nearly" if all(one.name == ROUNDED for one in mistakes) else "wrong"
    message = ALSO.join(one.explanation for one in mistakes)
    return Verdict(status, "slip", opening + message, tuple(mistakes))


def _suggested(mistakes: Sequence[Mistake], opening: str) -> Verdict:
    message = ALSO.join(one.explanation for one in mistakes[:2])
    return Verdict("wrong", "possible", opening + PERHAPS + message)


def _limits(key: Key) -> Limits | None:
    return LIMITS.get(key.measure or MEASURES.get(key.quantity, ""))


def _impossible_rules(key: Key) -> Iterator[Rule]:
    if not (limits := _limits(key)):
        return
    verdict = Verdict("wrong", "impossible", f"{limits.message} {UNRECOGNISED.message}")
    outside = [(-LARGEST, limits.low - 1e-9)]
    outside += [(limits.high + 1e-9, LARGEST)] if limits.high < LARGEST else []
    size = len(as_values(key.right))
    for end in range(size):
        ranges = (outside if at == end else [(-LARGEST, LARGEST)] for at in range(size))
        yield Rule(tuple(ranges), verdict)


def _named(wrong: Wrong) -> Verdict:
    return Verdict("wrong", "mistake", wrong.mistake.explanation, (wrong.mistake,))


def combine(found: Sequence[Verdict]) -> Verdict:
    """Make one verdict of all those that an answer matches in one tier."""
    return found[0]._replace(
        message=ALSO.join(dict.fromkeys(verdict.message for verdict in found)),
        mistakes=tuple(mistake for verdict in found for mistake in verdict.mistakes),
    )


def _unreadable(message: str) -> Verdict:
    return Verdict("wrong", "unreadable", message)


def _mark_number(key: Key, answer: Any) -> Verdict:
    try:
        return look_up(key, read_numbers(answer, len(as_values(key.right))))
    except UnreadableError as error:
        if (quoted := read_quoted_numbers(answer)) is None:
            return _unreadable(str(error))
        verdict = _mark_number(key, quoted)
        return QUOTED if verdict.status == "right" else verdict


def _mark_choice(key: Key, answer: Any) -> Verdict:
    chosen = read_choice(answer, key.options)
    if chosen in (key.right, *key.accept):
        return RIGHT
    if found := [_named(wrong) for wrong in key.wrong if wrong.value == chosen]:
        return combine(found)
    # Where the key knows of no wrong option, a list of the options would be the answer.
    if chosen in key.options or not set(key.options) - {key.right, *key.accept}:
        return Verdict("wrong", "unrecognised", "That is not the one. Read the question again.")
    options = ", ".join(f'`"{option}"`' for option in key.options)
    return _unreadable(f"Answer with one of {options}, in quotation marks.")


def _mark_ticks(key: Key, answer: Any) -> Verdict:
    """Explain each option that is misjudged, on a line of its own.

    The share earned is that of the true options ticked, less that of the false ones.
    """
    if (ticks := read_ticks(answer, key.options)) is None:
        return _unreadable(f"Give {FORM}. The options are {key.options[0]} to {key.options[-1]}.")
    ticked, true = split_ticks(ticks), split_ticks(key.right)
    if not ticked:
        return BLANK._replace(message="At least one of the options is true.")
    if ticked == true:
        return RIGHT
    misjudged = [wrong for wrong in key.wrong if wrong.value in ticked ^ true]
    lines = (
        f"You {'ticked' if option in ticked else 'left'} ({option}). {mistake.explanation}"
        for mistake, option in misjudged
    )
    share = len(ticked & true) / len(true) - len(ticked - true) / (len(key.options) - len(true))
    mistakes = tuple(dict.fromkeys(mistake for mistake, _ in misjudged))
    return Verdict("wrong", "mistake", "\n".join(lines), mistakes, max(share, 0.0))


def _mark_blanks(key: Key, answer: Any) -> Verdict:
    items = items_of(answer)
    if len(items) != len(key.parts):
        return _unreadable(f"Give a list of {len(key.parts)} items, one for each blank, in order.")
    for number, (gap, item) in enumerate(zip(key.parts, items, strict=True), start=1):
        verdict = mark(gap, item)
        if verdict.status != "right":
            return verdict._replace(message=f"Blank {number}: {verdict.message}")
    return RIGHT


def call(function: Any, arguments: list[Any]) -> Any:
    """Call a function on stored arguments, each column a fresh Series that it may change."""
    return function(*(pd.Series(one) if isinstance(one, list) else one for one in arguments))


def _mark_function(key: Key, answer: Any) -> Verdict:
    if not callable(answer):
        return _unreadable("Give the function itself: its name, with no brackets after it.")
    returned, results, failures = [], [], []
    for trial in key.parts:
        try:
            value = call(answer, trial.arguments)
        except (Exception, SystemExit) as error:
            problem = f"`{type(error).__name__}: {error}`"
            return Verdict(
                "wrong", "error", f"On {trial.label}, your function stopped with {problem}."
            )
        if value is ...:
            return BLANK
        returned.append(repr(value))
        results.append(read_value(value))
        verdict = mark(trial, value)
        if verdict.status != "right":
            failures.append(verdict._replace(message=f"Tried on {trial.label}. {verdict.message}"))
    if not failures:
        return RIGHT._replace(message=f"It works on all {len(key.parts)} sets of inputs tried.")
    if len(returned) > 1 and len(set(returned)) == 1 and returned[0] not in ("None", "nan"):
        return Verdict(
            "wrong",
            "constant",
            "Your function gives the same result whatever it is given. Inside it, use its "
            "arguments and no variable from elsewhere in the notebook.",
        )
    named = [failure for failure in failures if failure.mistakes]
    slips = list(dict.fromkeys(slip for slip, values in key.slips if _agree(results, values)))
    # A slip that fits every trial is better evidence than a listed mistake that fits only some.
    is_open = failures[0].code in (*UNEXPLAINED, *NOISE) or 0 < len(named) < len(failures)
    return _slip_verdict(slips) if slips and is_open else [*named, *failures][0]


def _agree(results: list[Any], values: list[Any]) -> bool:
    return all(
        value is None or (isinstance(result, type(value)) and is_near(result, value, SIX_DIGITS))
        for result, value in zip(results, values, strict=True)
    )

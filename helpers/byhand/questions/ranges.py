"""The one rounding rule, as ranges of numbers. A page or a quiz needs only to look one up."""

import math
from bisect import bisect
from collections.abc import Iterator
from typing import Any

from byhand.questions.answers import Values, as_values

Range = tuple[float, float]
Ranges = tuple[list[Range], ...]  # for each end of an answer, the ranges that it may lie in

PLAIN = (float, int)
NOISE = 1e-12  # what arithmetic on typed decimals adds, as in 1 - 0.449
SAME = 1e-7
MOST_DIGITS = 7  # any longer rounding is within SAME
# The most that four significant figures can be out by. It also allows for working from printed
# values, such as a slope and a mean given to four or five digits.
NEAR = 5e-4
FARTHEST = 0.06  # of its size: no accepted rounding moves a value as far as this
SIX_DIGITS = 5e-6  # the most that they can be out by


def contains(ranges: Ranges, given: Values) -> bool:
    """Test whether each end of an answer lies in one of its ranges."""
    if len(given) != len(ranges):
        raise ValueError("A number cannot be compared with an interval.")
    for end, value in enumerate(given):
        for low, high in ranges[end]:
            if low <= value <= high:
                break
        else:
            return False
    return True


def roundings(target: Any, fewest_digits: int | None = None) -> Ranges:
    """The value itself, and each correct rounding of it. A half may go either way.

    Sensible rounding keeps three significant digits, or two for a number under 10.
    """
    return tuple(
        list(dict.fromkeys(_roundings(end, fewest_digits or (2 if abs(end) < 10 else 3))))
        for end in as_values(target)
    )


def near(target: Any, relative: float = NEAR, within: float = 0.0) -> Ranges:
    """The values close to a target. Closeness is relative, so no tiny p passes for another."""
    ends = as_values(target)
    # An interval's end may lie close to 0, where its own size is no guide to its accuracy.
    width = ends[-1] - ends[0]
    return tuple([[_close_to(end, relative, within, width)] for end in ends])


def is_near(given: Any, target: Any, relative: float = NEAR, within: float = 0.0) -> bool:
    """Test whether two letters, numbers or intervals count as the same."""
    if type(given) in PLAIN and type(target) in PLAIN:  # by far the commonest, so it goes directly
        low, high = _close_to(target, relative, within)
        return low <= given <= high
    if isinstance(given, str) or isinstance(target, str):
        return bool(given == target)
    return contains(near(target, relative, within), as_values(given))


def near_or_rounded(ends: Values, relative: float, fewest_digits: int) -> Ranges:
    """The values close to a target, and those of its roundings that lie further off."""
    # A rounding to more digits than these is no further off than `relative`.
    most = min(math.ceil(math.log10(5 / relative) - 1e-9), MOST_DIGITS) if relative else MOST_DIGITS
    both = (
        (close, dict.fromkeys(_roundings(end, fewest_digits, most)))
        for close, end in zip(near(ends, relative), ends, strict=True)
    )
    return tuple(
        [(low, high), *(one for one in rounded if one[0] < low or one[1] > high)]
        for [(low, high)], rounded in both
    )


def within_rounding(ends: Values, digits: int) -> Ranges:
    """For each end, one range that holds every rounding of it to so many digits or more."""
    places = (math.floor(math.log10(abs(end) or 1)) + 1 - digits for end in ends)
    return tuple(
        [_around(end, 0.501 * 10.0**place)] for end, place in zip(ends, places, strict=True)
    )


def telling_digits(ends: Values, crowd: list[float], risk: float) -> int:
    """Count the digits that an answer needs for its match with a value to be more than chance.

    `crowd` holds the first end of every value that could be matched, in order. The risk is the
    share of the numbers near this value, typed to so many digits, that match one of the crowd.
    """
    size = abs(ends[0])
    if not size:
        return MOST_DIGITS

    def within(share: float) -> int:
        return bisect(crowd, ends[0] + share * size) - bisect(crowd, ends[0] - share * size)

    density = max(within(0.1) / 0.2, (within(0.01) - 1) / 0.02) / size
    last_place = risk ** (1 / len(ends)) / density
    digits = math.floor(math.log10(size)) + 1 - math.floor(math.log10(last_place))
    return min(max(digits, 2), MOST_DIGITS)


def scaled(ranges: Ranges, factor: float) -> Ranges:
    """Multiply every range by a factor. A negative one turns an interval round."""
    step = 1 if factor > 0 else -1
    return tuple(
        [(low * factor, high * factor)[::step] for low, high in end]  # type: ignore[misc]
        for end in ranges[::step]
    )


def _roundings(value: float, fewest_digits: int, most_digits: int = MOST_DIGITS) -> Iterator[Range]:
    yield _around(value, SAME * abs(value) if value else 1e-9)
    if value and math.isfinite(value):
        for digits in range(fewest_digits, most_digits + 1):
            for nudge in (1 - 1e-10, 1 + 1e-10):
                rounded = float(f"{value * nudge:.{digits}g}")
                yield _around(rounded, NOISE * abs(rounded))


def _close_to(end: float, relative: float, within: float, width: float = 0.0) -> Range:
    margin = max(relative * abs(end), relative * width, within)
    return end - margin, end + margin


def _around(centre: float, margin: float) -> Range:
    return centre - margin, centre + margin

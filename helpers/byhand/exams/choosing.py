"""Choose the templates for an exam or a quiz, and draw their versions."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

from byhand import locations
from byhand.bank.notebooks import Source, find_template, taught_templates, templates
from byhand.bank.versions import Version, take, usual_points
from byhand.display import listed
from byhand.errors import ByhandError
from byhand.questions.stored import lesson_number

MINUTES_A_POINT = 2
MOST_CALCULATION = 0.6  # as a share of the points, while there are choices left to ask


def read_lessons(words: Iterable[str], note: Callable[[str], object]) -> list[int]:
    """Read lessons' numbers as they are typed: 4, 1-5, or 2,4,6-7.

    A range passes over the course's lessons that have no questions, and a note names them.
    """
    lessons: set[int] = set()
    passed_over: set[int] = set()
    taught = set(map(lesson_number, locations.lessons()))
    unasked = taught - {source.lesson for source in taught_templates()}
    for word in re.sub(r"\s*([-–])\s*", r"\1", " ".join(words)).replace(",", " ").split():
        if not (numbers := locations.lesson_numbers(word, taught)):
            raise ByhandError(
                f"{word!r} is not a lesson's number. Write 4, or 1-5, or 2,4,6-7. "
                "To name a question, use --add."
            )
        # If nothing is left, as of a single lesson, the bank will refuse it by name.
        kept = set(numbers) - unasked or set(numbers)
        lessons |= kept
        passed_over |= set(numbers) - kept
    if passed_over:
        note(f"Lessons with no questions in the bank are left out: {listed(sorted(passed_over))}.")
    return sorted(lessons)


def candidates(lessons: Iterable[int], names: Iterable[str]) -> tuple[list[Source], list[Source]]:
    """List the templates that may be chosen from some lessons, and those that are named."""
    bank, named = _examinable(lessons), list(dict.fromkeys(map(find_template, names)))
    if not (bank or named):
        raise ByhandError(
            "Every question on these lessons is from an optional section. Name those that you "
            "want with --add. `byhand bank` lists them."
        )
    return bank, named


def total_points(sources: Iterable[Source]) -> float:
    return sum(map(usual_points, sources))


def balanced(
    bank: Sequence[Source], minutes: int, seed: str, required: Sequence[Source] = ()
) -> list[Source]:
    """Fill the time, giving each lesson about its share of the bank's points.

    A lesson starts with a calculation from its weightiest section. Then it balances the kinds,
    and spreads over its sections.
    """
    chosen = list(required)
    rest = [source for source in bank if source not in chosen]
    random.Random(seed).shuffle(rest)
    offered = _points_by_group(bank)

    def crowding(source: Source) -> tuple[float, ...]:
        points, lesson, section = usual_points(source), source.lesson, (source.lesson, source.see)
        left_out = {one.lesson for one in rest if not given[one.lesson]} - {lesson}
        is_number = source.kind == "number"
        return (
            points > max(room - len(left_out), 1),  # it would squeeze a lesson out
            is_number and given["number"] + points > MOST_CALCULATION * minutes / MINUTES_A_POINT,
            given[lesson] / offered[lesson],
            -offered[lesson],
            given[lesson, source.kind],
            not is_number,
            given[section] if given[lesson] else -offered[section],
        )

    while True:
        given = _points_by_group(chosen)
        room = minutes / MINUTES_A_POINT - total_points(chosen)
        if not (rest := [source for source in rest if usual_points(source) <= room]):
            break
        chosen.append(min(rest, key=crowding))
        rest.remove(chosen[-1])
    if not chosen:
        raise ByhandError(f"No question on these lessons fits in --minutes {minutes}.")
    places = {source: place for place, source in enumerate(templates())}
    return sorted(chosen, key=places.__getitem__)


def replacement(old: Source, used: Collection[str], seed: str) -> Source:
    """Find the unused template of the same lesson that is most like another."""
    rest = [source for source in _examinable([old.lesson]) if source.name not in used]
    if not rest:
        raise ByhandError(
            f"Lesson {old.lesson} has no other question to put in place of {old.name!r}. "
            "Name one from another lesson, as in --swap 3=NAME, or use --drop."
        )
    random.Random(seed).shuffle(rest)
    return min(
        rest, key=lambda new: (abs(usual_points(new) - usual_points(old)), new.kind != old.kind)
    )


def draw(source: Source, count: int, seed: str) -> list[Version]:
    """Draw versions that are worth the same, and that practice never shows."""
    versions = take(source, count, "assessment", seed, usual_points(source))
    for version in versions:
        version.add_slips()
    return versions


def _examinable(lessons: Iterable[int]) -> list[Source]:
    """List some lessons' templates, but for those on a section that students may skip."""
    return [source for source in templates(lessons) if not source.is_optional]


def _points_by_group(sources: Iterable[Source]) -> dict[object, float]:
    """Add up points by kind, by lesson, and by kind and section within a lesson."""
    totals: dict[object, float] = defaultdict(float)
    for one in sources:
        for group in (one.kind, one.lesson, (one.lesson, one.kind), (one.lesson, one.see)):
            totals[group] += usual_points(one)
    return totals

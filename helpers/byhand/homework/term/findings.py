"""Find the mistakes that persist or fade over a term, and the students who need help."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import mean, median
from typing import NamedTuple

from byhand.bank.advice import Practice
from byhand.homework.grade.grading import Result
from byhand.homework.grade.mistakes import STRUGGLING, Made, mistakes_made, practice_on
from byhand.homework.grade.student import Student
from byhand.homework.term.weeks import History, Week
from byhand.questions.model import lesson_in

FADED = 0.5  # of its earlier peak, below which a mistake has faded
SLIPPED = 0.2  # of the points: a fall this much greater than the class's
EXCUSED = ("not listed", "held", "pending")  # statuses with no score that are not absences


class Rate(NamedTuple):
    made: set[int]  # students, by their places in the class
    chances: int  # students who answered a question that could show the mistake

    @property
    def share(self) -> float:
        return len(self.made) / self.chances


@dataclass
class Trend:
    example: Made  # from the homework, and then the question, where it was commonest
    rates: dict[Week, Rate]
    practice: Practice | None

    @property
    def finding(self) -> str:
        *before, latest = self.rates.values()
        if not (peak := max((rate.share for rate in before), default=0)):
            return "untested"  # no later homework could show it
        return "faded" if latest.share < FADED * peak else "persists"

    @property
    def students(self) -> Counter[int]:
        """How many homeworks each student made it in."""
        return Counter(student for rate in self.rates.values() for student in rate.made)

    @property
    def repeaters(self) -> int:
        return sum(count > 1 for count in self.students.values())


@dataclass
class Follower:
    """One student, through the term."""

    history: History
    mistakes: dict[Week, list[Made]]
    finding: str = ""  # missing, slipping, struggling or nothing
    why: str = ""
    sections: list[str] = field(default_factory=list)
    practice: list[Practice] = field(default_factory=list)

    @property
    def student(self) -> Student:
        """The student as the best-informed homework knows them."""
        students = [result.student for result in reversed(self.history.values())]
        return max(students, key=lambda one: (bool(one.person), bool(one.submitter)))

    @property
    def shares(self) -> dict[Week, float]:
        found = {week: share_of(result) for week, result in self.history.items()}
        return {week: share for week, share in found.items() if share is not None}

    @property
    def repeated(self) -> list[Made]:
        """The latest case of each mistake that was made in more than one homework."""
        weekly = [{one.id: one for one in made} for made in self.mistakes.values()]
        counts = Counter(name for week in weekly for name in week)
        latest = {name: one for week in weekly for name, one in week.items()}
        return [latest[name] for name, count in counts.most_common() if count > 1]

    def status(self, week: Week) -> str:
        """Say why there is no score. One whom a gradebook does not list is not in the class."""
        if week in self.history:
            return self.history[week].status
        was_listed = any(result.student.person for result in self.history.values())
        return "not listed" if week.has_class_list and was_listed else "missing"


def share_of(result: Result) -> float | None:
    """The share earned of the points that are marked so far."""
    marked = [one for one in result.outcomes.values() if one.points is not None]
    possible = sum(one.question.points for one in marked)
    return (result.so_far or 0) / possible if possible and not result.student.held else None


def follow(weeks: Sequence[Week], histories: Sequence[History]) -> list[Follower]:
    """List the class by name, with a finding and advice for each student who needs them."""
    everyone = [
        Follower(one, {w: list(mistakes_made(r, w.assignment.name)) for w, r in one.items()})
        for one in histories
    ]
    shares = [one.shares for one in everyone]
    medians = {week: median([s[week] for s in shares if week in s] or [0]) for week in weeks}
    for one in everyone:
        absent = [w for w in weeks if w not in one.shares and one.status(w) not in EXCUSED]
        if one.status(weeks[-1]) == "not listed":
            continue
        if absent:
            _note_absence(one, absent)
        if fall := _fall(one.shares, medians):
            _note_fall(one, *fall)
    return sorted(everyone, key=lambda one: one.student.name.casefold())


def _note_absence(one: Follower, absent: list[Week]) -> None:
    one.finding = "missing"
    one.why = f"No work that can be marked for {', '.join(week.label for week in absent)}."
    for week in absent:
        taught = Counter(lesson_in(question.see) for question in week.assignment.questions)
        # A homework may look back at an earlier lesson in a question or two.
        lessons = sorted(n for n, count in taught.items() if n and count > max(taught.values()) / 3)
        one.sections += [f"lesson {lesson}" for lesson in lessons]
        one.practice += filter(None, map(week.adviser.whole_lesson, lessons))


def _fall(shares: dict[Week, float], medians: dict[Week, float]) -> tuple[str, str] | None:
    """Compare the latest score with the earlier ones, allowing for a harder homework."""
    if not shares:
        return None
    *before, latest = shares
    if before:
        usual = mean(shares[week] for week in before)
        class_fall = max(0, mean(medians[week] for week in before) - medians[latest])
        if usual - shares[latest] - class_fall >= SLIPPED - 1e-9:
            return "slipping", f"Fell from a mean of {usual:.0%} to {shares[latest]:.0%}."
    recent = list(shares)[-2:]
    if all(shares[week] < STRUGGLING for week in recent):
        return "struggling", f"Under half the points in {' and '.join(w.label for w in recent)}."
    return None


def _note_fall(one: Follower, finding: str, why: str) -> None:
    """Advise on the mistakes that were repeated, and on the section that last cost most."""
    one.finding, one.why = one.finding or finding, f"{one.why} {why}".strip()
    weeks = {week.assignment.name: week for week in one.history}
    wanted = [
        (made.outcome.question.see, made.practice(weeks[made.homework].adviser))
        for made in one.repeated[:2]
    ]
    latest = list(one.shares)[-1]
    outcomes = one.history[latest].outcomes
    lost: dict[str, dict[str, float]] = defaultdict(dict)  # by section, then by question
    for name, outcome in outcomes.items():
        if outcome.question.see and outcome.points not in (None, outcome.question.points):
            lost[outcome.question.see][name] = outcome.question.points - (outcome.points or 0)
    if lost:
        see = max(lost, key=lambda see: sum(lost[see].values()))
        worst = max(lost[see], key=lambda name: (bool(outcomes[name].mistakes), lost[see][name]))
        wanted.append((see, practice_on(outcomes[worst], latest.adviser)))
    one.sections = list(dict.fromkeys([*one.sections, *(see for see, _ in wanted if see)]))
    practice = (practice for _, practice in wanted)
    one.practice = list(dict.fromkeys([*one.practice, *filter(None, practice)]))


def trends(weeks: Sequence[Week], everyone: Sequence[Follower]) -> list[Trend]:
    """Rate each mistake in each homework that could show it, with the commonest first."""
    cases: dict[str, dict[Week, list[tuple[int, Made]]]] = defaultdict(lambda: defaultdict(list))
    for place, one in enumerate(everyone):
        for week, made in one.mistakes.items():
            for case in made:
                cases[case.id][week].append((place, case))
    found = []
    for name, by_week in cases.items():
        rates = {}
        for week in weeks:
            seen = by_week.get(week, [])
            questions = {case.outcome.question.name for _, case in seen}
            if chances := _answered(week, {*questions, *week.known_mistakes.get(name, ())}):
                rates[week] = Rate({place for place, _ in seen}, chances)
        worst = max(by_week, key=lambda week: len(by_week[week]))
        peak = [case for _, case in by_week[worst]]
        asked = Counter(case.outcome.question.name for case in peak)
        example = max(peak, key=lambda case: asked[case.outcome.question.name])
        found.append(Trend(example, rates, example.practice(worst.adviser)))
    return sorted(found, key=lambda trend: -len(trend.students))


def _answered(week: Week, questions: set[str]) -> int:
    return sum(
        any(result.outcomes[name].given is not None for name in questions)
        for result in week.results
        if result.outcomes and not result.student.held
    )

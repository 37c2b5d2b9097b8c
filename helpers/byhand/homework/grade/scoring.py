"""Mark the numbers, intervals and choices in one student's work."""

from functools import cached_property
from typing import Any

import numpy as np

from byhand.homework.assignment import Assignment
from byhand.homework.grade.follow_through import FollowThrough
from byhand.homework.grade.outcome import Outcome, withheld_points
from byhand.homework.grade.reworking import Solutions
from byhand.homework.grade.submission import Answer, Work
from byhand.questions.marker import mark
from byhand.questions.model import Question
from byhand.questions.ranges import NEAR

BLANK = "No answer was recorded."
ALTERED = "Your table had been sorted, cut or overwritten by then, which may be the cause."
COPIED = (
    "the numbers fit a different sample from the student's own, so nothing was followed through"
)


class Scorer:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.automatic = [one for one in assignment.questions if not one.by_hand]

    def knows(self, work: Work) -> bool:
        """Whether the work was done on data from this assignment."""
        return all(a.data in self.assignment.samples for a in work.answers.values() if a.data)

    def score(self, work: Work) -> tuple[dict[str, Outcome], list[str]]:
        """Each answer is marked on the data it was worked out from. Also gives any flags."""
        recorded = {name: answer for name, answer in work.answers.items() if answer.data}
        asked = [one for one in self.automatic if one.name in recorded]
        dealt = [data for one in recorded.values() for data in (one.data, *one.earlier)]
        markings, noticed = {}, []
        for data in dict.fromkeys(data for data in dealt if data in self.assignment.samples):
            markings[data] = {q.name: self._direct(q, recorded[q.name], data) for q in asked}
            noticed.append(self._follow_through(data, list(markings[data].values())))
        flags = min(noticed, key=len, default=[])

        own = self.assignment.samples[self.assignment.fingerprint_for(work.student_id)].answers
        outcomes = {
            q.name: Outcome(q, "blank", 0, None, own[q.name].right, BLANK) for q in self.automatic
        }
        outcomes |= {q.name: markings[recorded[q.name].data][q.name] for q in asked}
        # Variables outlive a change of id, so an answer may come from data dealt before it.
        for marking in markings.values():
            better = {n: one for n, one in marking.items() if one.points and not outcomes[n].points}
            if not all(one.question.has_options for one in better.values()):  # those may be luck
                outcomes |= better
                flags.append(
                    f"marked on the data of another id that was typed: {', '.join(better)}"
                )
        for name, outcome in outcomes.items():
            if outcome.verdict == "wrong" and recorded[name].altered:
                outcome.message = f"{outcome.message} {ALTERED}".strip()
        if any(
            self.assignment.fingerprint_for(one.student) != one.data for one in recorded.values()
        ):
            flags.append("these answers use a different sample from the one assigned to this id")
        return outcomes, flags + withheld_points(outcomes.values())

    def _direct(self, question: Question, answer: Answer, data: str) -> Outcome:
        key = self.assignment.key(question, data)
        verdict = mark(key, answer.value)
        if verdict.status == "right":
            return Outcome(question, "right", question.points, answer.value, key.right)
        outcome = Outcome(question, "wrong", 0, answer.value, key.right)
        outcome.lose(verdict)
        return outcome

    def _follow_through(self, data: str, outcomes: list[Outcome]) -> list[str]:
        if all(one.verdict == "right" for one in outcomes):
            return []
        keys = {one.question.name: self.assignment.key(one.question, data) for one in outcomes}
        reworking = self.solutions.on(self.assignment.samples[data].seed)
        work = FollowThrough(outcomes, keys, reworking)
        unnamed = [name for name in work.wrong if not work.outcomes[name].mistakes]
        unexplained = [name for name in unnamed if not work.is_consistent(name)]
        return [COPIED] if self._fits_another_sample(work.typed, unexplained) else work.apply()

    def _fits_another_sample(self, own: dict[str, Any], unexplained: list[str]) -> bool:
        """A classmate's answers follow from one another perfectly, so they must be spotted."""
        if len(unexplained) < 2:
            return False
        fits = {
            name: np.isclose(rights, own[name], NEAR, _rounding_error(own[name])).all(axis=1)
            for name, rights in self._right_numbers.items()
            if name in own
        }
        if len(fits) < 3:
            return False
        in_all = sum(fits.values()) >= max(3, 0.75 * len(fits))
        return bool(np.any(in_all & (sum(fits[n] for n in unexplained if n in fits) >= 2)))

    @cached_property
    def _right_numbers(self) -> dict[str, np.ndarray]:
        samples = self.assignment.samples.values()
        return {
            one.name: np.array([np.ravel(sample.answers[one.name].right) for sample in samples])
            for one in self.automatic
            if not one.has_options
        }

    @cached_property
    def solutions(self) -> Solutions:
        return Solutions(self.assignment)


def _rounding_error(given: Any) -> list[float]:
    """Allow for an answer typed to three figures. Two would fit many samples by chance."""
    return [
        10 ** np.floor(np.log10(abs(end))) / 199 if end and end == float(f"{end:.3g}") else 0
        for end in np.ravel(given)
    ]

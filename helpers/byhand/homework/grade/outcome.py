"""The mark and the feedback for one answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from byhand.questions.marker import Verdict
from byhand.questions.model import Mistake, Question


@dataclass
class Outcome:
    """`verdict` is right, followed, wrong or blank; for work marked by hand, pending or marked."""

    question: Question
    verdict: str
    points: float | None
    given: Any = None
    right: Any = None
    message: str = ""
    mistakes: tuple[Mistake, ...] = ()
    comment: str = ""
    untraced: tuple[str, ...] = ()  # the earlier answers for which its points are withheld

    def lose(self, verdict: Verdict) -> None:
        """Take the explanation of a wrong answer, and any points that it still earns."""
        self.points = round(verdict.share * self.question.points, 2) or 0
        self.message, self.mistakes = verdict.message, verdict.mistakes


def withheld_points(outcomes: Iterable[Outcome]) -> list[str]:
    """Flag the points that await the instructor's decision, if any do."""
    held = [one for one in outcomes if one.untraced and one.verdict == "wrong"]
    if not held:
        return []
    points = sum(one.question.points - (one.points or 0) for one in held)
    names = ", ".join(one.question.name for one in held)
    return [
        f"{', '.join(held[0].untraced)} could not be traced to the student's data. If the working "
        f"is honest, give {points:g} more for what follows: {names}"
    ]

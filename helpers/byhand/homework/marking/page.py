"""The marking page. The server, the packets and the copies in results/ are all this one page."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

from byhand.homework import pages, recorder
from byhand.homework.assignment import Assignment
from byhand.homework.grade.collecting import FIGURES
from byhand.homework.grade.grading import Graded, Result
from byhand.homework.grade.student import Student
from byhand.homework.marking.marks import BLANK, Marks, answer_digest
from byhand.homework.marking.signatures import without_signature
from byhand.questions.model import Question
from byhand.render.markdown import markdown_html

MOST_NUMBERS_SHOWN = 3  # for this many of the students who gave one answer


@dataclass
class Card:
    """One answer to a question, and everyone who gave it."""

    question: Question
    answer: str  # its digest
    results: list[Result]
    part: list[str]  # the questions of its own part of the homework

    @property
    def students(self) -> list[Student]:
        return [result.student for result in self.results]

    def is_unmarked(self, marks: Marks) -> bool:
        """Whether it awaits a first mark, and not a choice among those that it has."""
        found = (marks.for_answer(one, self.question.name, self.answer) for one in self.students)
        scores = {mark.score for theirs in found for mark in theirs}
        return scores <= {BLANK.score} and self._is_pending(marks)

    def _is_pending(self, marks: Marks) -> bool:
        outcomes = (
            marks.apply(one.student, one.outcomes[self.question.name]) for one in self.results
        )
        return any(outcome.points is None for outcome in outcomes)

    def content(self, figure_url: Callable[[str], str]) -> dict[str, Any]:
        """What a marker is shown. None of it names a student."""
        figures = self._given if self.question.kind == "plot" else []
        return self._words | {"figures": list(map(figure_url, figures))}

    def standing(self, marks: Marks) -> dict[str, Any]:
        """The marks that this answer has now, and whose it is."""
        name, rubric = self.question.name, marks.rubrics[self.question.name]
        overruled = [marks.overruling(student, name).typed for student in self.students]
        others = [one for one, typed in zip(self.students, overruled, strict=True) if typed is None]
        found = [marks.for_answer(student, name, self.answer) for student in others]
        # If only some of these students have a mark, having none is listed beside it.
        given = dict.fromkeys(mark for own in found if any(found) for mark in own or [BLANK])
        earlier = (
            mark
            for student in ([] if given else others)
            for mark in marks.for_earlier_answers(student, name)
            if mark.points(rubric) is not None
        )
        return {
            "names": [student.name for student in self.students],
            "marks": list(map(vars, given)),
            "disputed": any(len(theirs) > 1 for theirs in found),
            "pending": self._is_pending(marks),
            "overruled": [typed for typed in overruled if typed is not None],
            "earlier": next(map(vars, earlier), None),
        }

    @property
    def _given(self) -> Any:
        return self.results[0].outcomes[self.question.name].given

    @cached_property
    def _words(self) -> dict[str, Any]:
        is_written = self.question.kind == "written"
        numbers = (_numbers(one, self.part) for one in self.results[:MOST_NUMBERS_SHOWN])
        return {
            "answer": self.answer,
            "count": len(self.results),
            "text": reduce(without_signature, self.students, self._given) if is_written else "",
            "numbers": list(filter(None, numbers)) if is_written else [],
            "stray": any(one.work.answers[self.question.name].stray for one in self.students),
        }


def group_answers(graded: Graded, questions: list[Question]) -> list[Card]:
    """Gather identical answers. They come in order of digest, which says nothing of whose."""
    cards = []
    parts = graded.assignment.parts or [[one.name for one in graded.assignment.questions]]
    for question in questions:
        part = next(one for one in parts if question.name in one)
        alike = defaultdict(list)
        for result in graded.results:
            if result.outcomes and (given := result.outcomes[question.name].given) is not None:
                alike[answer_digest(given)].append(result)
        cards += [Card(question, answer, alike[answer], part) for answer in sorted(alike)]
    return cards


def hand_marked(assignment: Assignment) -> list[Question]:
    return [question for question in assignment.questions if question.by_hand]


def describe(
    questions: list[Question],
    cards: Iterable[Card],
    marks: Marks,
    show: Callable[[Card], dict] | None = None,
) -> list[dict]:
    """The rubrics and answers as the page's script reads them. `show` describes one answer."""
    shown: dict[str, list[dict]] = {question.name: [] for question in questions}
    for card in cards:
        shown[card.question.name].append(
            show(card) if show else card.content(_beside_results) | card.standing(marks)
        )
    return [
        {
            "name": question.name,
            "outOf": question.points,
            "lines": [
                {"id": key, "text": line.text, "points": line.points}
                for key, line in marks.rubrics[question.name].lines.items()
            ],
            "cards": shown[question.name],
        }
        for question in questions
    ]


def render(title: str, questions: list[Question], data: dict[str, Any]) -> str:
    """`data["mode"]` is server, packet or copy. A packet has no model answers."""
    body = pages.fragment(
        "marking/templates/marking.html", questions=questions, data=data, markdown=markdown_html
    )
    script = "".join(pages.static(f"marking/templates/{name}.js") for name in ("stores", "marking"))
    style = pages.static("marking/templates/marking.css")
    return pages.page(title, body, "marking", style=style, script=script)


def reading_copy(graded: Graded, question: Question, marks: Marks) -> str:
    """A question's answers and marks, for results/. It takes no marks, as it could save none."""
    data = {
        "mode": "copy",
        "folder": str(graded.folder.resolve()),
        "questions": describe([question], group_answers(graded, [question]), marks),
    }
    return render(question.title, [question], data)


def _beside_results(figure: str) -> str:
    return f"../../{FIGURES.as_posix()}/{figure}"


def _numbers(result: Result, part: list[str]) -> str:
    return "; ".join(
        f"{name} = {recorder.shown(outcome.given)}"
        for name, outcome in result.outcomes.items()
        if name in part
        and outcome.question.kind in ("number", "interval")
        and outcome.given is not None
    )

"""The page on which one written answer or plot is marked for the whole class."""

from byhand.handouts import markdown_html
from byhand.homework import pages
from byhand.homework.assignment import Question
from byhand.homework.grading import Graded
from byhand.homework.marks import Marks, answer_digest


def marking_page(graded: Graded, question: Question, marks: Marks, live: bool = False) -> str:
    """Only a `live` page, which `byhand mark` serves, takes marks: no other could save them."""
    cards = []
    for result in graded.results:
        if result.outcomes and (given := result.outcomes[question.name].given) is not None:
            mark, earlier = result.marks_for(question, marks)
            numbers = [
                outcome
                for outcome in result.outcomes.values()
                if outcome.question.kind in ("number", "interval") and outcome.given is not None
            ]
            cards.append(
                {
                    "student": result.student,
                    "given": given,
                    "digest": answer_digest(given),
                    "stray": result.student.work.answers[question.name].stray,
                    "mark": mark,
                    "earlier": None if mark else earlier,
                    "numbers": numbers,
                }
            )
    body = pages.fragment(
        "marking",
        question=question,
        others=[one for one in graded.assignment.questions if one.by_hand],
        asked=markdown_html(question.text),
        solution=markdown_html(question.solution),
        cards=cards,
        live=live,
        folder=graded.folder.resolve(),
    )
    return pages.page(question.title, body, "marking", script=live)

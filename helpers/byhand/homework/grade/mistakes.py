"""Who made which mistake, on what, and the practice that would help."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from byhand.bank.advice import Adviser, Practice, Topic
from byhand.bank.notebooks import Source, taught_templates
from byhand.homework.assignment import Assignment
from byhand.homework.grade.grading import Result
from byhand.homework.grade.mistake_names import UNNAMED_CHOICE, renamed
from byhand.homework.grade.outcome import Outcome
from byhand.homework.grade.reworking import Solutions
from byhand.homework.grade.student import Student
from byhand.homework.recorder import shown
from byhand.questions.model import Mistake, Question

COLUMNS = (
    *("student_id", "name", "homework", "question", "title", "answer"),
    *("mistake_id", "mistake", "explanation", "section", "practice"),
)
STRUGGLING = 0.5  # of the points marked so far
MOST_PRACTICE = 4  # skills, in one student's feedback


class Made(NamedTuple):
    """One mistake in one answer."""

    student: Student
    homework: str
    outcome: Outcome
    mistake: Mistake

    @property
    def id(self) -> str:
        return mistake_id(self.mistake, self.outcome.question, self.homework)

    @property
    def name(self) -> str:
        letter = UNNAMED_CHOICE.fullmatch(self.mistake.name)
        if letter and (words := option_words(self.outcome.question, letter[1])):
            return f"{self.mistake.name.split()[0]} “{words}”"
        return self.mistake.name

    def practice(self, adviser: Adviser) -> Practice | None:
        return adviser.practice(self.outcome.question.name, [self.id])

    def row(self, adviser: Adviser) -> list[str]:
        question, practice = self.outcome.question, self.practice(adviser)
        return [
            *(self.student.student_id, self.student.name, self.homework),
            *(question.name, question.title, shown(self.outcome.given)),
            *(self.id, self.name, self.mistake.explanation),
            *(question.see, practice.call if practice else ""),
        ]


def mistake_id(mistake: Mistake, question: Question, homework: str) -> str:
    """Identify a mistake across homeworks. A bare letter means something else in each question."""
    is_letter = UNNAMED_CHOICE.fullmatch(mistake.name)
    return f"{homework}-{question.name}-{mistake.id}" if is_letter else mistake.id


def listed_mistakes(assignment: Assignment, question: Question) -> frozenset[str]:
    """Find the ids of the mistakes that a question's key lists, on any sample."""
    samples = () if question.by_hand else assignment.samples.values()
    places = {place for sample in samples for place, _ in sample.answers[question.name].wrong}
    listed = (renamed(Mistake(*assignment.mistakes[place])) for place in places)
    return frozenset(mistake_id(mistake, question, assignment.name) for mistake in listed)


def adviser_for(
    assignment: Assignment, read_bank: Callable[[], list[Source]] = taught_templates
) -> Adviser:
    """Tell an adviser what each question asks for, as the stored solutions and keys show it."""
    quantities = Solutions(assignment).quantities
    topics = {
        one.name: Topic(
            one.see,
            one.kind in ("number", "interval"),
            quantities.get(one.name, ""),
            listed_mistakes(assignment, one),
        )
        for one in assignment.questions
    }
    return Adviser(topics, read_bank)


def mistakes_made(result: Result, homework: str) -> Iterator[Made]:
    """Yield a student's mistakes, but none from held work or an answer given full marks."""
    for outcome in result.outcomes.values() if not result.student.held else ():
        if outcome.verdict != "marked" or outcome.points != outcome.question.points:
            made = (Made(result.student, homework, outcome, renamed(m)) for m in outcome.mistakes)
            yield from {one.id: one for one in made}.values()


def practice_on(outcome: Outcome, adviser: Adviser) -> Practice | None:
    return adviser.practice(outcome.question.name, [renamed(one).id for one in outcome.mistakes])


def practice_for(result: Result, adviser: Adviser) -> list[Practice]:
    """Choose practice on a student's named mistakes, and then where they lost most points."""
    lost = {
        name: one.question.points - one.points
        for name, one in result.outcomes.items()
        if one.points is not None and one.points < one.question.points
    }
    order = sorted(lost, key=lambda name: (not result.outcomes[name].mistakes, -lost[name]))
    found = (practice_on(result.outcomes[name], adviser) for name in order)
    return list(dict.fromkeys(filter(None, found)))[:MOST_PRACTICE]


def option_words(question: Question, letter: str) -> str:
    """Find the words of one of a question's options, as Markdown."""
    item = rf"^\s*[-*] +\**\({letter}\)\**(.*?)(?=^\s*[-*] |\n\s*\n|\Z)"
    found = re.search(item, question.text, re.MULTILINE | re.DOTALL)
    return " ".join(found[1].split()) if found else ""

"""The class summary: scores by question, mistakes, markers' means and who needs a message."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import mean, median

from byhand.homework import pages
from byhand.homework.grade import feedback
from byhand.homework.grade.grading import Graded, Result
from byhand.homework.grade.mistake_names import UNNAMED_CHOICE
from byhand.homework.grade.mistakes import STRUGGLING, Made, option_words
from byhand.homework.marking.marks import HandMarked, answer_digest
from byhand.questions.model import Question
from byhand.render.markdown import inline_html

COMMONEST = 10
UNNAMED_MARKER = "No name given"


@dataclass
class QuestionRow:
    question: Question
    share: float | None  # of its points, on average, among the answers that have a mark
    marked: int
    verdicts: Counter[str]


@dataclass
class MistakeRow:
    name: str
    students: set[str] = field(default_factory=set)
    questions: dict[str, set[str]] = field(default_factory=dict)  # students, by question's title
    chosen: dict[str, set[str]] = field(default_factory=dict)  # options' words, by the same
    explanations: Counter[str] = field(default_factory=Counter)


@dataclass
class MarkerRow:
    name: str
    means: dict[str, tuple[float, int]]  # by question: the mean mark, and of how many answers
    against_others: float | None  # in points an answer


def summary_page(graded: Graded, results: list[Result], made: list[Made], notes: list[str]) -> str:
    marked = [result for result in results if result.outcomes]
    scores = [result.score for result in results if result.score is not None]
    body = pages.fragment(
        "grade/templates/summary.html",
        assignment=graded.assignment,
        results=results,
        statuses=Counter(result.status for result in results),
        middle=median(scores) if scores else None,
        rows=[_question_row(question, marked) for question in graded.assignment.questions],
        mistakes=_count_mistakes(made)[:COMMONEST],
        markers=_compare_markers(marked),
        messages=[(result, why) for result in results if (why := reasons_to_write(result))],
        notes=notes,
        file_name=feedback.file_name,
        inline=inline_html,
    )
    return pages.page(f"Summary: {graded.assignment.title}", body, "summary")


def reasons_to_write(result: Result) -> list[str]:
    reasons = [result.problem] if result.problem else []
    marked = [one for one in result.outcomes.values() if one.points is not None]
    earned, possible = result.so_far or 0, sum(one.question.points for one in marked)
    if earned < STRUGGLING * possible:
        so_far = " marked so far" if len(marked) < len(result.outcomes) else ""
        reasons.append(f"Earned {earned:g} of the {possible:g} points{so_far}.")
    for flag in result.flags:  # one may open with a question's name, and t is not T
        is_name = flag.split()[0].rstrip(",") in result.outcomes
        reasons.append(f"{flag}." if is_name else f"{flag[0].upper()}{flag[1:]}.")
    return reasons


def _question_row(question: Question, results: list[Result]) -> QuestionRow:
    outcomes = [result.outcomes[question.name] for result in results]
    given = [one.points for one in outcomes if one.points is not None and one.verdict != "blank"]
    share = mean(given) / question.points if given else None
    return QuestionRow(question, share, len(given), Counter(one.verdict for one in outcomes))


def _count_mistakes(made: list[Made]) -> list[MistakeRow]:
    """Count each mistake once for a student, in whichever questions it was made."""
    rows: dict[str, MistakeRow] = {}
    for one in made:
        row, question = rows.setdefault(one.id, MistakeRow(one.name)), one.outcome.question
        if question.kind == "choice" and not UNNAMED_CHOICE.fullmatch(one.mistake.name):
            row.chosen.setdefault(question.title, set()).add(
                option_words(question, one.outcome.given)
            )
        row.students.add(one.student.key)
        row.questions.setdefault(question.title, set()).add(one.student.key)
        row.explanations[one.mistake.explanation] += 1
    return sorted(rows.values(), key=lambda row: -len(row.students))


def _compare_markers(results: list[Result]) -> list[MarkerRow]:
    """Average each marker's marks. An answer that several students gave counts once."""
    given: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for outcome in (outcome for result in results for outcome in result.outcomes.values()):
        if isinstance(outcome, HandMarked) and outcome.marker is not None:
            answers = given[outcome.marker or UNNAMED_MARKER][outcome.question.name]
            answers[answer_digest(outcome.given)] = outcome.points or 0
    rows = []
    for marker, questions in sorted(given.items()):
        gaps = []
        for name, answers in questions.items():
            others = [
                points
                for other, theirs in given.items()
                if other != marker
                for points in theirs.get(name, {}).values()
            ]
            gaps += [mean(answers.values()) - mean(others)] * len(answers) if others else []
        means = {name: (mean(one.values()), len(one)) for name, one in questions.items()}
        rows.append(MarkerRow(marker, means, mean(gaps) if gaps else None))
    return rows if set(given) != {UNNAMED_MARKER} else []

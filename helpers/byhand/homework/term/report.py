"""`byhand term`: write one page and one CSV file for a term's homeworks."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from byhand.errors import ByhandError
from byhand.homework import pages, sheets
from byhand.homework.assignment import KEY
from byhand.homework.grade.mistakes import COLUMNS
from byhand.homework.results_folder import ResultsFolder
from byhand.homework.term import findings
from byhand.homework.term.findings import Follower, Trend
from byhand.homework.term.weeks import Week, follow_students, read_weeks
from byhand.render.markdown import inline_html

PAGE, SHEET = "term.html", "mistakes.csv"
NOTABLE = 0.05  # of the class in one homework, and two at least; the CSV file has the rest
UNFINISHED = {
    "pending": "Scores that await hand marks, and so are shares of the other questions",
    "held": "Work that is held, and so left out",
}


class Term(NamedTuple):
    weeks: list[str]
    students: int
    findings: Counter[str]  # of the mistakes on the page, and of students
    files: list[Path]
    notes: list[str]


def write_term(folders: Sequence[Path], out: Path) -> Term:
    folder = _open(out)
    notes: list[str] = []
    weeks = read_weeks([one for one in folders if one.resolve() != out.resolve()], notes)
    everyone = findings.follow(weeks, follow_students(weeks))
    trends = findings.trends(weeks, everyone)
    notes += _cautions(weeks, everyone)
    least = max(2, math.ceil(NOTABLE * len(everyone)))
    notable = [t for t in trends if any(len(rate.made) >= least for rate in t.rates.values())]
    body = pages.fragment(
        "term/templates/term.html",
        weeks=weeks,
        everyone=everyone,
        trends=notable,
        least=least,
        notes=notes,
        inline=inline_html,
    )
    folder.write(SHEET, sheets.for_excel(_rows(everyone, trends)))
    folder.write(PAGE, pages.page("The term so far", body, "summary term"))
    folder.close()
    counts = Counter(one.finding for one in notable) + Counter(one.finding for one in everyone)
    labels = [week.label for week in weeks]
    return Term(labels, len(everyone), counts, [out / PAGE, out / SHEET], notes + folder.notes)


def _open(out: Path) -> ResultsFolder:
    if out.exists() and not out.is_dir():
        raise ByhandError(f"{out} is a file. Give --out a folder.")
    if any((place / KEY).is_file() for place in (out.resolve(), *out.resolve().parents)):
        raise ByhandError(f"{out} belongs to an assignment. Give --out a folder of its own.")
    folder = ResultsFolder(out)
    for name in (PAGE, SHEET):
        if (out / name).exists() and name not in folder.before and SHEET not in folder.before:
            raise ByhandError(f"{out / name} was not made by byhand term. Choose another --out.")
    if folder.before.keys() - {PAGE, SHEET}:
        raise ByhandError(f"{out} holds a homework's results. Give --out a folder of its own.")
    return folder


def _cautions(weeks: Sequence[Week], everyone: Sequence[Follower]) -> Iterator[str]:
    for status, words in UNFINISHED.items():
        counts = {w.label: sum(result.status == status for result in w.results) for w in weeks}
        if places := [f"{count} in {label}" for label, count in counts.items() if count]:
            yield f"{words}: {', '.join(places)}."
    if not any(week.has_class_list for week in weeks):
        yield "No gradebook was given to grade, so a student who never handed in is not listed."
    if len(weeks) > 1 and 2 * sum(len(one.history) == 1 for one in everyone) > len(everyone):
        yield (
            "Most students appear in only one homework. If these are one class, their ids differ "
            "from week to week: grade each again with --gradebook."
        )


def _rows(everyone: Sequence[Follower], trends: Sequence[Trend]) -> Iterator[list[str]]:
    """Yield a row for each student who needs help, and one for each mistake made."""
    finding = {trend.example.id: trend.finding for trend in trends}
    yield [*COLUMNS, "finding"]
    for one in everyone:
        who = {"student_id": one.student.student_id, "name": one.student.name}
        if one.finding:
            advice = {
                "explanation": one.why,
                "section": "; ".join(one.sections),
                "practice": "; ".join(practice.call for practice in one.practice),
            }
            yield [*((who | advice).get(column, "") for column in COLUMNS), one.finding]
        for week, mistakes in one.mistakes.items():
            for made in mistakes:
                yield [*who.values(), *made.row(week.adviser)[len(who) :], finding[made.id]]

"""Read a term's assignment folders, and recognise each student from one to the next."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from byhand.bank.advice import Adviser
from byhand.errors import ByhandError
from byhand.files import natural_key
from byhand.homework import sheets
from byhand.homework.assignment import KEY, Assignment
from byhand.homework.grade import collecting
from byhand.homework.grade.grading import Result, grade
from byhand.homework.grade.match_students import words
from byhand.homework.grade.mistakes import adviser_for
from byhand.homework.grade.student import Student, bare_id


@dataclass(eq=False)
class Week:
    label: str
    assignment: Assignment
    results: list[Result]
    has_class_list: bool

    @cached_property
    def adviser(self) -> Adviser:
        return adviser_for(self.assignment)

    @cached_property
    def known_mistakes(self) -> dict[str, set[str]]:
        """The questions whose keys list each mistake, by its id."""
        found = defaultdict(set)
        for question, topic in self.adviser.topics.items():
            for mistake in topic.mistakes:
                found[mistake].add(question)
        return found


History = dict[Week, Result]  # one student's


def read_weeks(folders: Sequence[Path], notes: list[str]) -> list[Week]:
    """Mark each folder's class as it now stands, with the hand marks so far."""
    handed_in = {}
    for folder in {folder.resolve(): folder for folder in folders}.values():
        if not folder.exists():
            raise ByhandError(f"There is no folder {folder}.")
        if not (folder / KEY).is_file():
            notes.append(f"Left out {folder}, which is not an assignment folder.")
        elif attempts := collecting.current(collecting.load_attempts(folder)):
            handed_in[folder] = attempts
        else:
            notes.append(f"Left out {folder}, where nothing is graded yet.")
    real = [f for f, files in handed_in.items() if not collecting.SIMULATED.search(files[0].file)]
    if real:
        notes += [f"Left out {f}, whose class is simulated." for f in handed_in if f not in real]
    if not handed_in:
        raise ByhandError(" ".join(["Name assignment folders that have been graded.", *notes]))

    chosen, weeks = _in_order(real or list(handed_in)), dict[str, Week]()
    names = Counter(folder.resolve().name for folder in chosen)
    for folder in chosen:
        graded = grade(folder, solutions=None)
        marks, name = graded.marks(), folder.resolve().name
        if other := weeks.get(graded.assignment.name):
            raise ByhandError(
                f"{other.label} and {folder} hold the same homework. If they are two classes, run "
                "byhand term for each. If not, leave one out."
            )
        weeks[graded.assignment.name] = Week(
            name if names[name] == 1 else str(folder),
            graded.assignment,
            [result.with_marks(marks) for result in graded.results],
            graded.gradebook is not None,
        )
    return list(weeks.values())


def _in_order(folders: list[Path]) -> list[Path]:
    """Keep the order that was typed, but put week2 before week10 where a shell has sorted them."""
    names = list(map(str, folders))
    # A shell sorts by the user's language, which may put punctuation first, or pass over it.
    keys = (str, str.casefold, lambda name: re.sub(r"[\W_]", " ", name.casefold()), sheets.heading)
    is_sorted = any(names == sorted(names, key=key) for key in keys)
    return sorted(folders, key=lambda folder: natural_key(str(folder))) if is_sorted else folders


def follow_students(weeks: Sequence[Week]) -> list[History]:
    """Join each student's results, by the surest evidence first and never against it."""
    histories = {id(one): {week: one} for week in weeks for one in week.results}
    for surer, evidence in enumerate(EVIDENCE):
        sharing = defaultdict(list)
        for week in weeks:
            clues = [(clue, one) for one in week.results for clue in set(evidence(one.student))]
            counts = Counter(clue for clue, _ in clues)
            for clue, result in clues:
                if counts[clue] == 1:
                    sharing[clue].append(result)
        for first, *others in sharing.values():
            for other in others:
                ours, theirs = histories[id(first)], histories[id(other)]
                if ours.keys().isdisjoint(theirs) and not _differ(ours, theirs, min(surer, 2)):
                    ours |= theirs
                    histories |= dict.fromkeys(map(id, theirs.values()), ours)
    distinct = {id(history): history for history in histories.values()}.values()
    return [{week: history[week] for week in weeks if week in history} for history in distinct]


def _differ(ours: History, theirs: History, kinds: int) -> bool:
    """Test whether any of the first few kinds of evidence shows these to be two people."""
    for evidence in EVIDENCE[:kinds]:
        one, other = ({c for r in h.values() for c in evidence(r.student)} for h in (ours, theirs))
        if one and other and one.isdisjoint(other):
            return True
    return False


def _account(student: Student) -> list[str]:
    """Moodle is left out, since it numbers the participants afresh in each assignment."""
    known = student.person or student.submitter
    return [known.key] if known and not known.key.startswith("moodle-") else []


def _logins(student: Student) -> list[str]:
    return list(filter(None, map(bare_id, student.logins)))


def _lms_name(student: Student) -> list[str]:
    """In Moodle's blind marking the name is the participant's number, which does not last."""
    known = student.person or student.submitter
    name = sorted(words(student.name)) if known else []
    is_blind = known and known.key.startswith("moodle-") and known.key.partition("-")[2] in name
    return [" ".join(name)] if name and not is_blind else []


def _any_id(student: Student) -> list[str]:
    return _logins(student) or list(filter(None, [bare_id(student.work.student_id)]))


EVIDENCE: list[Callable[[Student], Iterable[str]]] = [_account, _logins, _lms_name, _any_id]

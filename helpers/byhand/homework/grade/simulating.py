"""`byhand simulate`: make up a class, with mistakes and accidents, to try grading on."""

import contextlib
import json
import random
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from byhand.errors import ByhandError
from byhand.files import write_file, write_zip
from byhand.homework import recorder, sheets, solving
from byhand.homework.assign.issuing import issued_master
from byhand.homework.assign.student_notebook import student_notebook
from byhand.homework.assignment import Assignment
from byhand.homework.grade.collecting import SIMULATED
from byhand.homework.grade.reworking import Solutions
from byhand.homework.master import name_of
from byhand.homework.progress import progress
from byhand.questions.model import Question
from byhand.ticks import join_ticks, split_ticks

FILE_NAMES = {
    "canvas": "simulatedstudent{n:04}_{late}{id}_{upload}_{file}",
    "moodle": "Simulated Student {n:04}_{id}_assignsubmission_file/{file}",
    "blackboard": "Simulated student 0_{login}_attempt_2026-03-{day:02}-14-05-00_{file}",
    "brightspace": "{id}-5001 - Simulated Student {n:04} - Mar {day}, 2026 205 PM/{file}",
}
ACCIDENTS = (
    *("outputs cleared", "classmate's id", "late", "truncated", "renamed", "edited"),
    *("no id", "two attempts", "metadata lost", "mistyped id", "not handed in"),
)
ACCIDENT_EVERY = 7
MODELS = 8  # drawing is slow, so the class shares this many figures and written answers


@dataclass(frozen=True)
class SimulatedStudent:
    n: int

    @property
    def login(self) -> str:
        return f"sim{self.n:04}"

    @property
    def id(self) -> int:
        return 900_000_000 + self.n

    @property
    def accident(self) -> str:
        turn, rest = divmod(self.n, ACCIDENT_EVERY)
        return "" if rest else ACCIDENTS[(turn - 1) % len(ACCIDENTS)]


class Simulator:
    """Writes notebooks as a kernel would have saved them, without starting one."""

    def __init__(self, folder: Path) -> None:
        self.assignment = assignment = Assignment.load(folder)
        master = issued_master(folder, assignment)
        self.template = json.dumps(student_notebook(master, assignment, solved=True))
        self.solutions = Solutions(assignment)
        self.told = assignment.for_recorder()
        self.asks = {
            cell.solved: list(map(name_of, cell.calls)) for cell in master.cells if cell.calls
        }
        seeds = self.told["pool"][:MODELS]
        self.models = [solving.solve(master, assignment, seed, whole=True) for seed in seeds]

    def right_answers(self, student_id: str) -> dict[str, Any]:
        sample = self.assignment.samples[self.assignment.fingerprint_for(student_id)]
        model = self.models[recorder.seed_of(sample.seed, 0) % len(self.models)]
        return {
            one.name: model.asked[one.name].key.right
            if one.by_hand
            else sample.answers[one.name].right
            for one in self.assignment.questions
        } | model.figures

    def answers(self, student_id: str, rng: random.Random) -> dict[str, Any]:
        """Right answers, known mistakes carried into later questions, slips and gaps."""
        sample = self.assignment.samples[self.assignment.fingerprint_for(student_id)]
        care = rng.betavariate(8, 1.5)
        reworking = self.solutions.on(sample.seed)
        right, given = self.right_answers(student_id), {}
        for question in self.assignment.questions:
            name = question.name
            if rng.random() < care:
                given[name] = right[name]
            elif rng.random() < 0.85:
                known = [] if question.by_hand else sample.answers[name].wrong
                given[name] = _wrong(question, right[name], known, rng)
                if question.kind in ("number", "interval"):
                    own = {one: given[one] for one in sample.answers if one in given}
                    for later in sample.answers.keys() - own.keys():
                        with contextlib.suppress(Exception):  # as a negative variance may raise
                            if (followed := reworking.answer(later, own)) is not None:
                                right[later] = followed
        return given

    def notebook(self, student_id: str, answers: dict[str, Any]) -> dict:
        notebook: dict = json.loads(self.template)
        hw = recorder.Recorder(self.told, student_id)
        for cell in notebook["cells"]:
            if cell["source"] == 'STUDENT_ID = ""':
                cell["source"] = f"STUDENT_ID = {json.dumps(student_id)}"
            asked = self.asks.get(cell["source"], [])
            if asked and answers.keys().isdisjoint(asked):
                cell["source"] = "# (left blank)"
            for name in filter(answers.__contains__, asked):
                shown, value = [], answers[name]
                if hw.questions[name]["kind"] == "plot":
                    shown, value = [{"image/png": value}], "figure"
                record = hw.record(name, value, cell["source"])
                shown.append(recorder.output(f"Recorded {name}", [record]))
                for data in shown:
                    output = {"output_type": "display_data", "data": data, "metadata": {}}
                    cell["outputs"].append(output)
        return notebook


def simulate(folder: Path, out: Path, size: int, lms: str = "canvas", seed: int = 0) -> list[Path]:
    """Write the zip, and beside it the gradebook that the LMS would export."""
    if out.suffix.lower() != ".zip":
        raise ByhandError(f"The class is written as a zip, so end {out} with .zip.")
    export = out.with_name(f"{out.stem}-gradebook.csv")
    if not (_may_replace_zip(out) and _may_replace_export(export)):
        raise ByhandError(f"{out} or {export} exists and is not simulated. Choose another name.")
    simulator, rng = Simulator(folder), random.Random(seed)
    students = [SimulatedStudent(n) for n in range(1, size + 1)]
    with write_zip(out) as archive, progress("Simulating", size) as advance:
        for student in students:
            for name, content in _hand_in(student, simulator, lms, rng):
                archive.writestr(name, content, compresslevel=1)
            advance()
    if lms not in ("canvas", "moodle"):
        return [out]
    write_file(export, sheets.csv_text(_export(students, simulator.assignment, lms)))
    return [out, export]


def _may_replace_zip(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return not path.exists()
    with zipfile.ZipFile(path) as archive:
        return all(map(SIMULATED.search, archive.namelist()))


def _may_replace_export(path: Path) -> bool:
    return not path.exists() or b"Simulated Student 0001" in path.read_bytes()


def _wrong(question: Question, right: Any, known: list[list], rng: random.Random) -> Any:
    if question.by_hand:
        return right if question.kind == "plot" else re.split(r"(?<=\.)\s", right)[0]
    if question.kind == "select_all":
        misjudged = rng.sample(question.letters, rng.choice([1, 1, 2]))
        return join_ticks(split_ticks(right).symmetric_difference(misjudged) or question.letters)
    if known and (question.kind == "choice" or rng.random() < 0.8):
        # Some mistakes are far commoner than others.
        return rng.choices(known, [0.5**at for at in range(len(known))])[0][1]
    if question.kind == "choice":
        return rng.choice(question.letters)
    slip = rng.uniform(1.05, 1.3)
    return [end * slip for end in right] if question.kind == "interval" else right * slip


def _hand_in(
    student: SimulatedStudent, simulator: Simulator, lms: str, rng: random.Random
) -> list[tuple[str, str]]:
    accident = student.accident
    ids = {
        "classmate's id": SimulatedStudent(student.n - 1).login,
        "no id": "",
        "mistyped id": f"smi{student.n}",
    }
    typed = ids.get(accident, student.login)
    files = []
    for attempt in range({"two attempts": 2, "not handed in": 0}.get(accident, 1)):
        notebook = simulator.notebook(typed, simulator.answers(typed, rng))
        answered = [cell for cell in notebook["cells"] if cell.get("outputs")]
        if accident == "outputs cleared":
            for cell in answered:
                cell["outputs"] = []
        elif accident == "edited" and answered:
            answered[0]["source"] += "\nprint('checked')"
        elif accident == "metadata lost":
            for holder in (notebook, *notebook["cells"]):
                holder["metadata"] = {}
        stem = "my homework (final)" if accident == "renamed" else simulator.assignment.name
        name = FILE_NAMES[lms].format(
            n=student.n,
            id=student.id,
            login=student.login,
            upload=10 * student.n + attempt,
            late="LATE_" if accident == "late" else "",
            day=12 if accident == "late" else 8 + attempt,
            file=f"{stem}{'-1' * attempt}.ipynb",
        )
        text = json.dumps(notebook, indent=1)
        files.append((name, text[: len(text) // 2] if accident == "truncated" else text))
    return files


def _export(students: list[SimulatedStudent], assignment: Assignment, lms: str) -> list[list[str]]:
    points = f"{assignment.points:.2f}"
    if lms == "canvas":
        rows = [
            ["Student", "ID", "SIS Login ID", "Section", f"{assignment.name} (5001)"],
            ["    Points Possible", "", "", "", points],
        ]
        return rows + [
            [f"Simulated Student {p.n:04}", str(p.id), p.login, "A", ""] for p in students
        ]
    rows = [
        [
            *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"),
            *("Grade can be changed", "Last modified (submission)", "Last modified (grade)"),
        ]
    ]
    for student in students:
        who = [f"Participant {student.id}", f"Simulated Student {student.n:04}"]
        status = "Submitted for grading" + " - 2 days late" * (student.accident == "late")
        rows.append([*who, f"{student.login}@example.edu", status, "", points, "Yes", "-", "-"])
    return rows

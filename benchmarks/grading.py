"""Time `byhand grade` beside nbgrader, on each homework, with feedback and a gradebook.

    python -m benchmarks.grading NBGRADER [NUMBER ...]

NBGRADER is the path of an nbgrader command. It is not a dependency: install it, with seaborn and
statsmodels, in an environment of its own. This needs Linux or macOS.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from byhand import locations
from byhand.cli.speed import use_one_blas_thread
from byhand.homework import recorder
from byhand.homework.assignment import Assignment, Expected
from byhand.homework.master import Master, name_of, read_master
from byhand.questions.model import Question

BYHAND = (sys.executable, "-m", "byhand")
CLASS, LARGE_CLASS = 200, 2000
ROUNDS = 3  # of which the median is shown
SCALED = ("hw04", "hw08")  # the lightest and the heaviest are also graded for the large class
PEER_CLASSES = (2, 10)  # the difference between them leaves out nbgrader's start-up
# ru_maxrss counts what a process was forked from, so a small one starts the command.
MEASURE = (
    "import resource, subprocess, sys; "
    "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True); "
    "used = resource.getrusage(resource.RUSAGE_CHILDREN); "
    "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
)


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def measure(folder: Path, *commands: tuple[str, ...]) -> Cost:
    start, cpu, peak = time.perf_counter(), 0.0, 0.0
    for command in commands:
        path = f"{Path(command[0]).parent}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(
            [sys.executable, "-c", MEASURE, *command],
            cwd=folder,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            sys.exit(done.stderr)
        seconds, memory = map(float, done.stdout.split())
        cpu, peak = cpu + seconds, max(peak, memory / (1e6 if sys.platform == "darwin" else 1e3))
    return Cost(time.perf_counter() - start, cpu, peak)


def grade_with_byhand(folder: Path, students: int) -> Cost:
    copy = tempfile.mkdtemp(dir=folder)
    shutil.copytree(folder / "assigned", copy, dirs_exist_ok=True)
    measure(folder, (*BYHAND, "simulate", copy, f"--students={students}"))
    return measure(folder, (*BYHAND, "grade", copy, "class.zip", "--gradebook=class-gradebook.csv"))


def for_nbgrader(master: Master, made: Assignment) -> nbformat.NotebookNode:
    """The same questions and solutions, on one sample, with a test after each answer."""
    sample = next(iter(made.samples.values()))
    tables = zip(made.variables, recorder.deal(made.name, sample.seed, made.tables), strict=True)
    imports = [line for line in master.imports if "byhand" not in line]
    data = [f"{name} = pd.DataFrame({table})" for name, table in tables]
    cells = [new_code_cell("\n".join([*imports, "import numpy as np, pandas as pd", *data]))]

    def graded(source: str, name: str, points: float | None, solution: bool) -> None:
        about = {"grade_id": name, "grade": points is not None, "solution": solution}
        about |= {"locked": not solution, "schema_version": 3, "task": False}
        about |= {} if points is None else {"points": points}
        cells.append(new_code_cell(source, metadata={"nbgrader": about}))

    questions = {one.name: one for one in made.questions}
    for cell in master.cells:
        working = re.sub(r"(?ms)^hw\.\w+\(.*?\)$", "", cell.solved) if cell.is_code else cell.source
        if cell.role in ("text", "given"):
            cells.append((new_code_cell if cell.is_code else new_markdown_cell)(working))
        elif cell.role == "answer":
            asked = [questions[name_of(call)] for call in cell.calls]
            points = sum(one.points for one in asked if one.by_hand) or None
            graded(f"### BEGIN SOLUTION\n{working}\n### END SOLUTION", asked[0].name, points, True)
            for one in (one for one in asked if not one.by_hand):
                graded(_test(one, sample.answers[one.name]), f"test_{one.name}", one.points, False)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def _test(question: Question, key: Expected) -> str:
    given = question.variable
    if question.kind == "select_all":
        ticked = f"[k for k in {given} if {given}[k]] if type({given}) is dict else {given}"
        return f"assert set({ticked}) - set(', ') == set({key.right!r}) - set(', ')"
    if question.kind == "choice":
        return f"assert {given} == {key.right!r}"
    return f"assert np.allclose({given}, {key.right}, 1e-3, {key.within})"


def grade_with_nbgrader(folder: Path, nbgrader: str, students: int) -> Cost:
    made = Assignment.load(folder / "assigned")
    notebook = for_nbgrader(read_master(locations.HOMEWORK / f"{made.name}.ipynb"), made)
    root = folder / f"nbgrader-{students}"
    for place in ("source", *(f"submitted/s{number}" for number in range(students))):
        (root / place / made.name).mkdir(parents=True)
        nbformat.write(notebook, root / place / made.name / f"{made.name}.ipynb")
    measure(root, (nbgrader, "generate_assignment", made.name))
    steps = (("autograde", made.name), ("generate_feedback", made.name), ("export",))
    cost = measure(root, *((nbgrader, *step) for step in steps))
    automatic = sum(one.points for one in made.questions if not one.by_hand)
    if (root / "grades.csv").read_text(encoding="utf-8").count(f",{automatic:.1f},") < students:
        sys.exit("nbgrader did not give the solutions their marks, so its time would mislead.")
    return cost


def compare(name: str, nbgrader: str, folder: Path) -> str:
    measure(folder, (*BYHAND, "assign", name, "--out=assigned"))
    rounds = [grade_with_byhand(folder, CLASS) for _ in range(ROUNDS)]
    ours = sorted(rounds, key=lambda cost: cost.cpu)[ROUNDS // 2]
    few, more = (grade_with_nbgrader(folder, nbgrader, students) for students in PEER_CLASSES)
    each, theirs = ours.cpu / CLASS, (more.cpu - few.cpu) / (PEER_CLASSES[1] - PEER_CLASSES[0])
    line = (
        f"| {name} | {ours.cpu:.1f} | {ours.megabytes:.0f} | {1e3 * each:.0f} | {1e3 * theirs:.0f} "
    )
    line += f"| {theirs / each:.0f} |"
    if name not in SCALED:
        return f"{line} | |"
    large = grade_with_byhand(folder, LARGE_CLASS)
    return f"{line} {large.cpu:.0f} | {large.megabytes:.0f} |"


def main(nbgrader: str, *numbers: str) -> None:
    use_one_blas_thread()  # on both sides
    print(
        f"| Homework | {CLASS} students (CPU s) | MB | Each (CPU ms) | nbgrader, each (CPU ms) "
        f"| Times faster | {LARGE_CLASS:,} students (CPU s) | MB |\n| --- |{' ---: |' * 7}"
    )
    names = [f"hw{number.zfill(2)}" for number in numbers]
    for name in names or sorted(path.stem for path in locations.HOMEWORK.glob("hw*.ipynb")):
        with tempfile.TemporaryDirectory() as scratch:
            print(compare(name, str(Path(nbgrader).absolute()), Path(scratch)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

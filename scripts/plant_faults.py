"""Do the tests protect the lessons? python -m scripts.plant_faults [SEED] [KIND ...]

Plants one fault at a time in a copy of the course, and runs that lesson's tests. For each lesson
and each kind of fault, a seeded draw chooses among all the places that scripts/faults.py finds.
"""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from byhand import course
from scripts.faults import Fault, possible_faults

PER_LESSON = {"formula": 3, "prose": 1, "data": 1, "plot": 1, "key": 1}
COPIED = [
    "conftest.py",
    "pyproject.toml",
    "data",
    "docs",
    "helpers",
    "notebooks",
    "scripts",
    "tests",
]


def draw(seed: int, kinds: list[str]) -> list[Fault]:
    chooser, drawn = random.Random(seed), []
    for lesson in course.lessons():
        possible = list(possible_faults(lesson))
        for kind in kinds:
            of_kind = [fault for fault in possible if fault.kind == kind]
            drawn += chooser.sample(of_kind, min(PER_LESSON[kind], len(of_kind)))
    return drawn


def first_failure(lesson: Path, fault: Fault | None = None) -> str | None:
    """The test that fails first in a copy of the course, or None if all of the lesson's pass."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        for name in COPIED:
            source = course.ROOT / name
            (shutil.copytree if source.is_dir() else shutil.copy)(source, copy / name)
        if fault:
            (copy / fault.file.relative_to(course.ROOT)).write_text(
                fault.planted(), encoding="utf-8"
            )
        tests = [
            "tests/lessons/test_lessons.py",
            f"notebooks/{lesson.name}",
            "tests/data/test_load.py",
        ]
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "-xq", *tests, "-k", f"{lesson.stem} or test_load"],
            cwd=copy,
            env={**os.environ, "PYTHONPATH": str(copy / "helpers")},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
    if done.returncode not in (0, 1):
        sys.exit(f"The tests could not run, which is not a catch:\n{done.stdout}{done.stderr}")
    failed = re.search(r"^FAILED (\S+?)::(\w+)", done.stdout, re.MULTILINE)
    return failed and ("nbval" if failed[1].endswith(".ipynb") else failed[2])


def main() -> int:
    seed = next((int(word) for word in sys.argv[1:] if word.isdigit()), 0)
    faults = draw(seed, [kind for kind in PER_LESSON if kind in sys.argv] or list(PER_LESSON))
    missed: Counter[str] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        if any(pool.map(first_failure, course.lessons())):
            sys.exit("The tests fail with no fault planted, so a catch would prove nothing.")
        results = pool.map(lambda fault: first_failure(fault.lesson, fault), faults)
        for fault, test in zip(faults, results, strict=True):
            missed[fault.kind] += test is None
            verdict = f"caught by {test}" if test else "NOT CAUGHT"
            print(
                f"{fault.lesson.name[:2]} {fault.kind}, {fault.description}: {verdict}", flush=True
            )
    print("\n| Fault | Planted | Caught |\n| --- | ---: | ---: |")
    for kind, planted in Counter(fault.kind for fault in faults).items():
        print(f"| {kind} | {planted} | {planted - missed[kind]} |")
    return int(missed.total() > 0)


if __name__ == "__main__":
    sys.exit(main())

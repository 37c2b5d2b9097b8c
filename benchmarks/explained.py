"""Measure the share of wrong answers that a lesson explains.

    python -m benchmarks.explained [--list]

Each lesson runs in this process, and each key is made afresh with its slips. Wrong answers come
from one-token slips drawn by rule, from three model-written sets, and from random numbers.
`--list` prints every wrong cell with its message, for judging whether the right cause was named.
"""

import ast
import gc
import json
import linecache
import random
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import byhand as bh
from benchmarks.token_slips import slipped
from byhand import locations
from byhand.lesson.working import store_slips, with_steps
from byhand.notebook import ipynb
from byhand.notebook.cells import answer_calls, plain_python
from byhand.questions import marker, stored
from byhand.questions.keys import make_key
from byhand.questions.marker import Verdict
from byhand.questions.model import Exercise, Key
from byhand.questions.script import quietly
from byhand.render.lookup import page_key

SEED = 3
SLIPS_EACH = 10
DECOYS_EACH = 200
COLD = {
    "Model-written, first set": Path(__file__).with_name("cold_answers.json"),
    "Model-written, second set": Path(__file__).with_name("cold_answers_2.json"),
    "Model-written, third set": Path(__file__).with_name("cold_answers_3.json"),
}
COLUMNS = ("Cause named", "Told what is wrong", "Cause suggested", "Nothing")
COLUMN_OF = {"mistake": 0, "slip": 0, "possible": 2, "unrecognised": 3}


class Checked(NamedTuple):
    verdict: Verdict
    before: Verdict  # without derived slips or steps
    seconds: float


def run_cell(code: str, names: dict[str, Any], check: Callable) -> None:
    """Run a cell as IPython would, with its source where `bh.check` looks for it."""
    file = f"cell-{hash(code)}"
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    bh.check = check
    with quietly():
        exec(compile(plain_python(code), file, "exec"), names)


def exercises(path: Path) -> Iterator[tuple[Exercise, dict[str, Any], dict[str, Any]]]:
    """Yield each computed exercise, with the variables before and after its solution."""
    questions = {name: one.question for name, one in stored.exercises_in(path).items()}
    names: dict[str, Any] = {"__name__": "__main__"}
    keys: dict[str, Key] = {}

    def check(name: str, answer: Any, **options: Any) -> None:
        keys[name] = make_key(name, answer, **options)
        store_slips(keys[name], name, sys._getframe(1))

    for cell in ipynb.load(path).cells:
        if cell.cell_type == "code":
            before = dict(names)
            run_cell(cell.source, names, check)
            for name in map(stored.checked_name, answer_calls(cell.source)):
                if any(part.kind != "choice" for part in keys[name].parts or [keys[name]]):
                    yield Exercise(questions[name], keys[name]), before, names


def attempt(code: str, exercise: Exercise, names: dict[str, Any]) -> Checked | None:
    """Check a student's cell. It is left out, as None, if it raises an error or is right."""
    found = []

    def check(name: str, answer: Any) -> None:
        start, key = time.process_time(), exercise.key
        verdict = with_steps(marker.mark(key, answer), exercise, answer, sys._getframe(1))
        found.append(Checked(verdict, marker.mark(bare(key), answer), time.process_time() - start))

    tables = {name: one.copy() for name, one in names.items() if isinstance(one, pd.DataFrame)}
    try:
        run_cell(code, names | tables, check)
    except Exception:
        return None
    return found[0] if found and found[0].verdict.code not in ("right", "error") else None


def bare(key: Key) -> Key:
    parts = [bare(part) for part in key.parts]
    return replace(key, slips=[], parts=parts)


def closing(exercise: Exercise) -> str:
    """Write the last line of the student's cell."""
    question = exercise.question
    (call,) = (c for c in answer_calls(question.source) if stored.checked_name(c) == question.name)
    return f'\nbh.check("{question.name}", {ast.unparse(call.args[1])})'


def by_rule(exercise: Exercise, before: dict, after: dict) -> Iterator[tuple[str, Checked]]:
    code = stored.solution_code(exercise.question.source)
    seen = {code}
    for _, described, changed in slipped(
        code, after, random.Random(f"{SEED} {exercise.question.name}")
    ):
        if changed not in seen and "ax" not in described[:7]:  # a slip in a plot is no wrong answer
            seen.add(changed)
            if checked := attempt(changed + closing(exercise), exercise, before):
                yield described, checked


def model_written(
    answers: list[dict[str, str]], exercise: Exercise, before: dict
) -> Iterator[tuple[str, Checked]]:
    for answer in (one for one in answers if one["exercise"] == exercise.question.name):
        code = answer["code"] + closing(exercise) * ("bh.check" not in answer["code"])
        if checked := attempt(code, exercise, before):
            yield answer["cause"], checked


def decoys(key: Key, rng: random.Random) -> Iterator[tuple[str, Verdict]]:
    """Mark numbers between half and twice the answer, which no slip has led to."""
    for digits in (2, 3, 4, 12) * (DECOYS_EACH // 4) if key.kind == "number" else ():
        value = float(f"{key.right * 2 ** rng.uniform(-1, 1):.{digits}g}")
        if marker.mark(bare(key), value).code in marker.UNEXPLAINED:
            yield f"Random numbers, {digits} digits", marker.mark(key, value)


def print_table(counts: dict[str, Counter[int]]) -> None:
    print(f"| Wrong answers | Number | {' | '.join(COLUMNS)} |\n| --- |{' ---: |' * 5}")
    for source, counted in sorted(counts.items()):
        shares = (f"{counted[column] / counted.total():.1%}" for column in range(len(COLUMNS)))
        print(f"| {source} | {counted.total():,} | {' | '.join(shares)} |")
    print()


def main(listing: bool) -> None:
    plt.switch_backend("agg")
    gc.disable()  # or its pauses, over every lesson's variables, would be charged to a check
    bh.show = lambda *_, **__: plt.close("all")
    cold = {source: json.loads(path.read_text(encoding="utf-8")) for source, path in COLD.items()}
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    sizes: Counter[str] = Counter()
    seconds, rng = [], random.Random(0)

    def count(source: str, name: str, described: str, checked: Checked) -> None:
        counts[source][COLUMN_OF.get(checked.verdict.code, 1)] += 1
        counts[f"{source}, without slips or steps"][COLUMN_OF.get(checked.before.code, 1)] += 1
        seconds.append(checked.seconds)
        if listing:
            print(
                source,
                name,
                described,
                checked.verdict.code,
                checked.verdict.message,
                f"{checked.seconds:.3f} s",
                sep=" | ",
            )

    for path in locations.lessons():
        gc.collect()
        for exercise, before, after in exercises(path):
            name = exercise.question.name
            for _, found in zip(range(SLIPS_EACH), by_rule(exercise, before, after), strict=False):
                count("By rule", name, *found)
            for source, answers in cold.items():
                for found in model_written(answers, exercise, before):
                    count(source, name, *found)
            if exercise.key.kind != "function":
                sizes[path.name] += len(json.dumps(page_key(exercise.key), separators=(",", ":")))
            for source, verdict in decoys(exercise.key, rng):
                counts[source][{"slip": 0, "possible": 2}.get(verdict.code, 3)] += 1

    print_table(counts)
    for source, answers in cold.items():
        print(f"{source}: {len(answers) - counts[source].total()} of {len(answers)} were left out.")
    print(f"The largest lesson's keys take {max(sizes.values()) // 1000} kB of a page.")
    median, slow, most = 1e3 * np.quantile(seconds, [0.5, 0.99, 1])
    print(f"A check takes {median:.0f} ms; 99% take under {slow:.0f}, and the slowest {most:.0f}.")


if __name__ == "__main__":
    main("--list" in sys.argv)

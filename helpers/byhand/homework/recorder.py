"""Deal a student their data, and write each answer into the notebook's saved output.

A copy of this file travels in every student's notebook. It knows no right answer. Work that
has been issued relies on how it deals and what it writes, so a change to either is a new FORMAT.
"""

from __future__ import annotations

import base64
import functools
import hashlib
import importlib.util
import io
import json
import math
import re
import sys
import time
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from byhand import ticks

FORMAT = 1
MIME = "application/vnd.byhand.record+json"
TEXT_PREFIX = "byhand-record "
RIGHT_FORM = {
    "number": "one number",
    "interval": "two numbers, such as (1.5, 2.5)",
    "choice": 'one of the letters, in quotes, such as "a"',
    "select_all": ticks.FORM,
    "written": "text between the triple quotes",
    "plot": "a figure, such as the fig from fig, ax = plt.subplots()",
}
# The names that the lessons import, which work in every homework.
LIBRARIES = {
    "np": "numpy",
    "pd": "pandas",
    "plt": "matplotlib.pyplot",
    "sns": "seaborn",
    "stats": "scipy.stats",
    "sm": "statsmodels.api",
    "smf": "statsmodels.formula.api",
    "bh": "byhand",
}
# In a string that is not raw, Python reads the start of these TeX commands as a control character.
EATEN_TEX = re.compile(
    r"[\a\b\f\v]|\r(?=[a-z])|\t(?=(?:imes|au|heta|ext[a-z]*|ilde|frac|herefore)(?![a-z]))"
    r"|\n(?=(?:eq|abla)(?![a-z]))"
)
EATEN_IN_MATHS = re.compile(r"\t(?=[a-z])|\n(?=(?:e|u|ot)(?![a-z.]))")
ESCAPES = {chr(code): "\\" + letter for code, letter in enumerate("abtnvfr", start=7)}
BOUND = re.compile(r"\s*(?:p(?:-value)?\s*)?[<>≤≥]=?\s*[\d.]", re.IGNORECASE)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:12]


def code_digest(source: str) -> str:
    """The same for any spacing and comments."""
    return digest(re.sub(r"#.*|\s", "", source))


def tidy_id(student_id: object) -> str:
    return "" if student_id in (None, ...) else " ".join(str(student_id).casefold().split())


def place_in_pool(homework: str, student_id: str, size: int) -> int:
    """Ids that count up, such as s001 and s002, take neighbouring places and so never share."""
    stem = re.sub(r"[0-9]", "", student_id)
    number = re.sub(r"[^0-9]", "", student_id)[-18:]
    return (int(digest(f"{homework}:{stem}"), 16) + int(number or 0)) % size


def deal(homework: str, seed: int | list[int], tables: list[dict]) -> list[dict[str, list]]:
    """A sample of each table."""
    return list(map(take, tables, rows_dealt(homework, seed, tables)))


def rows_dealt(homework: str, seed: int | list[int], tables: list[dict]) -> list[np.ndarray]:
    """A hash shuffles the rows, since random streams change with time.

    A homework in parts has a seed for each table, and each of its tables knows its own number.
    """
    dealt = []
    for place, table in enumerate(tables):
        size, wanted = len(next(iter(table["columns"].values()))), table["rows"]
        rows = np.arange(size)
        if wanted:
            salt = f"{homework}:{seed_of(seed, place)}:{table.get('number', place)}"
            noise = hashlib.shake_256(salt.encode()).digest(8 * size)
            lots = np.frombuffer(noise, dtype=">u8").astype(np.uint64)
            if table["by"]:
                groups = _groups(tuple(table["columns"][table["by"]]))
                rows = np.sort(np.concatenate([one[_least(lots[one], wanted)] for one in groups]))
                rows = rows[lots[rows].argsort(kind="stable")]
            else:
                rows = _least(lots, wanted)
        dealt.append(rows)
    return dealt


def seed_of(seed: int | list[int], table: int) -> int:
    return seed[table] if isinstance(seed, list) else seed


def take(table: dict, rows: np.ndarray) -> dict[str, list]:
    places = rows.tolist()
    return {name: [values[at] for at in places] for name, values in table["columns"].items()}


@functools.lru_cache(maxsize=8)
def _groups(labels: tuple) -> list[np.ndarray]:
    column = np.array(labels)
    return [np.flatnonzero(column == label) for label in set(column)]


def _least(lots: np.ndarray, count: int) -> np.ndarray:
    """The positions of the smallest values, in their order, found without sorting them all."""
    low = (lots <= np.partition(lots, count - 1)[count - 1]).nonzero()[0]
    return low[lots[low].argsort(kind="stable")[:count]]


def fingerprint(dealt: list[dict[str, list]]) -> str:
    return digest(json.dumps(dealt))


def restore_tex(text: str) -> str:
    """Put back the backslash of each TeX command that Python took for an escape."""

    def restore(pattern: re.Pattern, text: str) -> str:
        return pattern.sub(lambda eaten: ESCAPES[eaten[0]], text)

    text = restore(EATEN_TEX, text)
    return re.sub(r"\$[^ $][^$]{0,200}(?<=\S)\$", lambda m: restore(EATEN_IN_MATHS, m[0]), text)


def read_answer(kind: str, value: Any, letters: str = "") -> Any:
    """An answer in the form that is recorded, or None if it has another form."""
    if kind == "written":
        return (restore_tex(value).strip() or None) if isinstance(value, str) else None
    if kind == "choice":
        letter = str(value).strip(" ().").lower()
        return letter if len(letter) == 1 and letter in letters else None
    if kind == "select_all":
        return ticks.read_ticks(value, letters) or None
    if isinstance(value, (bool, np.bool_)):  # such as p < .001, which would count as 1
        return None
    try:
        numbers = sorted(np.asarray(value, dtype=float).ravel().tolist())
    except (TypeError, ValueError, OverflowError):
        return None
    if len(numbers) != (1 if kind == "number" else 2) or not all(map(math.isfinite, numbers)):
        return None
    return numbers[0] if kind == "number" else numbers


def shown(value: Any) -> str:
    if isinstance(value, list):
        return f"({shown(value[0])}, {shown(value[1])})"
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def picture(drawing: Any) -> str | None:
    """A figure, or anything drawn on one, as a PNG in base 64."""
    import matplotlib.pyplot as plt

    if isinstance(drawing, (list, tuple, np.ndarray)) and len(drawing):
        return picture(drawing[0])
    if drawing is None or drawing is ...:
        drawing = plt.gcf() if plt.get_fignums() else None
    figure: Any = getattr(drawing, "figure", None)
    if not getattr(figure, "axes", None):
        return None
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=96, bbox_inches="tight", facecolor="white")
    plt.close(figure)
    return base64.b64encode(image.getvalue()).decode()


def seed_seaborn_when_used() -> None:
    """Make a bootstrap band the same on every run, so that an unchanged figure keeps its mark."""
    from IPython import get_ipython

    def seed(cell: Any) -> None:
        if re.search(r"\b(?:sns|seaborn)\b", cell.raw_cell) and importlib.util.find_spec("seaborn"):
            for plot in vars(importlib.import_module("seaborn")).values():
                if "seed" in (getattr(plot, "__kwdefaults__", None) or {}):
                    plot.__kwdefaults__["seed"] = 0

    get_ipython().events.register("pre_run_cell", seed)


def explain_errors() -> None:
    """Report errors as a lesson does. An older Python keeps its own reports, and still records."""
    from IPython import get_ipython

    if sys.version_info >= (3, 11):  # noqa: UP036
        from byhand.lesson import tracebacks

        tracebacks.explain_errors(get_ipython())


def output(message: str, records: list[dict], fine: bool = True) -> dict:
    """Records go out twice, so that an editor which drops one form keeps the other."""
    edge = "#0072B2" if fine else "#D55E00"
    style = f"border-left: 4px solid {edge}; padding: 0.3em 0.8em; white-space: pre-wrap"
    return {
        "text/html": f'<div style="{style}">{escape(message)}</div>',
        "text/plain": f"{message}\n{TEXT_PREFIX}{json.dumps(records)}",
        MIME: {"records": records},
    }


class Library:
    """Stands in for a library until its first use, so that the set-up cell stays quick."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") and name != "__version__":  # an editor, looking at variables
            raise AttributeError(name)
        return getattr(self._load(), name)

    def __dir__(self) -> list[str]:
        return dir(self._load())

    def _load(self) -> Any:
        return importlib.import_module(self._module)


class Recorder:
    def __init__(self, homework: dict, student_id: object) -> None:
        self.watched = homework["watched"]
        self.name = homework["name"]
        self.questions = homework["questions"]
        self.variables = homework["variables"]
        self.student_id = tidy_id(student_id)
        pool = homework["pool"]
        seed = pool[place_in_pool(self.name, self.student_id, len(pool))]
        self._dealt = deal(self.name, seed, homework["tables"])
        self._data = fingerprint(self._dealt)
        self._answers: dict[str, dict] = {}
        self._stale: set[str] = set()
        self._earlier: list[str] = []  # other data that this kernel has dealt
        self._names: dict[str, Any] = {}
        self.origins: Any = None  # of the variables, in a homework that has parts

    def join(self, names: dict[str, Any]) -> None:
        """Watch the notebook's variables, and take over from any recorder already among them."""
        self._names, before = names, names.get("_hw")
        names["_hw"] = self
        for name, module in LIBRARIES.items():
            names.setdefault(name, sys.modules.get(module) or Library(module))
        self._keep_the_name_hw()
        seed_seaborn_when_used()
        explain_errors()
        if before and before._data == self._data:
            self._answers, self._stale = before._answers, before._stale
        if before:
            self._earlier = [one for one in (*before._earlier, before._data) if one != self._data]

    def start(self) -> list[pd.DataFrame]:
        tables = [pd.DataFrame(columns) for columns in self._dealt]
        sizes = zip(self.variables, map(len, tables))  # noqa: B905 (students' Python may be old)
        holding = " and ".join(f"{name} ({rows} rows)" for name, rows in sizes)
        if self.student_id:
            message = f"The data for {self.student_id} are in {holding}."
        else:
            message = "STUDENT_ID is empty. Fill it in above, then run that cell and this one."
        if self._earlier and not self._answers:
            message += " They have changed, so run every cell below this one again, in order."
        self._display(output(message, [self.record(None, None, "")], bool(self.student_id)))
        return tables

    def number(self, name: str, value: Any) -> None:
        self._hand_in(name, value)

    interval = choice = select_all = written = plot = number

    def show(self, alt: str = "") -> None:
        import matplotlib.pyplot as plt

        plt.show()

    def finish(self) -> None:
        """List what is unanswered, and repeat the records in case a cell has lost its own."""
        left = [one["title"] for name, one in self.questions.items() if name not in self._answers]
        lines = [f"{len(self._answers)} of {len(self.questions)} answers are recorded."]
        if left:
            lines += ["Still unanswered:", *(f"    {title}" for title in dict.fromkeys(left))]
        if stale := [name for name in self._answers if name in self._stale]:
            lines.append(f"An earlier answer has changed, so run these again: {', '.join(stale)}.")
        lines += self._warnings()
        fine = len(lines) == 1
        lines.append("Save the notebook before you hand it in.")
        self._display(output("\n".join(lines), list(self._answers.values()), fine))

    def record(self, question: str | None, value: Any, source: str) -> dict:
        return {
            "format": FORMAT,
            "homework": self.name,
            "student": self.student_id,
            "data": self._data,
            "earlier": self._earlier[-3:],
            "altered": bool(self._altered()),
            "question": question,
            "value": value,
            "code": code_digest(source),
            "time": round(time.time(), 3),
        }

    def _hand_in(self, name: str, given: Any) -> None:
        from IPython import get_ipython

        if name not in self.questions:
            raise ValueError(f"There is no question {name!r}. Use one of {list(self.questions)}.")
        kind = self.questions[name]["kind"]
        image = picture(given) if kind == "plot" else None
        if kind == "plot":
            value = "figure" if image else None
        else:
            value = read_answer(kind, given, self.questions[name]["letters"])
        source = get_ipython().history_manager.input_hist_raw[-1]
        warnings = self._warnings()
        if kind == "select_all" and ticks.LOST_LETTER.search(source):
            warnings.append(ticks.ONE_PAIR_OF_QUOTES)
        objection = self.origins and value is not None and self.origins.objections.get(name)
        if objection:
            value = image = None
        record = self.record(name, value, source)
        self._stale.discard(name)
        if objection:
            self._answers.pop(name, None)
            message = f"Not recorded: {objection}."
        elif value is None:
            self._answers.pop(name, None)
            blank = given is ... or (isinstance(given, str) and not given.strip())
            state = "Not answered yet" if blank else f"Not recorded: this is {_form_of(given)}"
            message = f"{state}. The answer to {name} should be {RIGHT_FORM[kind]}."
            if kind == "number" and _is_a_bound(given):
                message += (
                    ' A bound such as "< .001" is right in a sentence. Here, hand in the value '
                    "itself, however small, such as the variable that holds it."
                )
        else:
            if later := self._outdated_by(name, value):
                self._stale.update(later)
                warnings.append("This has changed, so run the answer cells below it again.")
            self._answers[name] = record
            detail = f"{len(value.split())} words" if kind == "written" else shown(value)
            message = f"Recorded {name}: {detail}"
            if kind == "number" and value % 1 and value == float(f"{value:.2g}"):
                message += ". If you rounded this, hand in the unrounded value instead."
        if image:
            self._display({"image/png": image, "text/plain": f"Your figure for {name}"})
        fine = value is not None and not warnings
        self._display(output("\n".join([message, *warnings]), [record], fine))

    def _outdated_by(self, name: str, value: Any) -> list[str]:
        """The later answers that may rest on the number which `value` replaces."""
        old = self._answers.get(name, {}).get("value", value)
        part = self.questions[name].get("part")
        order = [other for other, one in self.questions.items() if one.get("part") == part]
        later = order[order.index(name) + 1 :] if old != value else []
        return [] if isinstance(value, str) else [one for one in later if one in self._answers]

    def _warnings(self) -> list[str]:
        found = [
            f"{name} has been sorted, cut or overwritten. Unless a question asked for that, work "
            f"on {name}.copy() instead, then restart and run every cell."
            for name in self._altered()
        ]
        if tidy_id(self._names.get("STUDENT_ID", self.student_id)) != self.student_id:
            found.append("STUDENT_ID has changed, but your data have not. Run every cell again.")
        elif not self.student_id:
            found.append("STUDENT_ID is empty. Fill it in, then run every cell again.")
        return found

    def _altered(self) -> list[str]:
        """The tables that no longer hold what was dealt. Added columns do no harm."""
        return [
            name
            for name, columns in zip(self.variables, self._dealt)  # noqa: B905
            if name in self.watched and self._names and not _holds(self._names.get(name), columns)
        ]

    def _keep_the_name_hw(self) -> None:
        """A student may call a half-width hw, so have IPython send the answer calls to _hw."""
        from IPython import get_ipython

        kinds, names = "|".join(RIGHT_FORM), "|".join(self.questions)
        asks = rf"""(?:{kinds})\(\s*["'](?:{names})["']"""
        call = re.compile(rf"(?<![\w.])hw\.(?={asks}|finish\(|show\()")

        def redirect(lines: list[str]) -> list[str]:
            return [call.sub("_hw.", line) for line in lines] if "_hw" in self._names else lines

        get_ipython().input_transformers_post.append(redirect)

    @staticmethod
    def _display(bundle: dict) -> None:
        from IPython.display import display

        display(bundle, raw=True)


def _holds(table: Any, columns: dict[str, list]) -> bool:
    if not isinstance(table, pd.DataFrame) or not set(columns) <= set(table.columns):
        return False
    return bool(table[list(columns)].astype(object).equals(pd.DataFrame(columns).astype(object)))


def _is_a_bound(value: Any) -> bool:
    return isinstance(value, (bool, np.bool_)) or (
        isinstance(value, str) and bool(BOUND.match(value))
    )


def _form_of(value: Any) -> str:
    if isinstance(value, np.bool_):
        return str(value)
    if callable(value):
        return "a function, perhaps with its () left off"
    if isinstance(value, (pd.Series, pd.DataFrame, np.ndarray)) and value.size > 2:
        return f"a set of {value.size} values"
    return repr(value)[:60]

"""A lesson's exercises, as `byhand refresh` stores them in its notebook.

Each answer cell holds its keys in its metadata, where no reader sees them.
"""

import ast
import hashlib
import re
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from byhand import locations
from byhand.errors import ByhandError
from byhand.notebook import ipynb
from byhand.notebook.cells import AUTHOR_NOTE, OPTION, answer_calls
from byhand.notebook.solutions import is_private, is_solution
from byhand.questions.model import Exercise, Key, Question, section_reference

METADATA = "byhand"
HEADING = re.compile(r"^### Exercise(?: [\d.]*\d)?(?:[:.] *(.*))?$", re.MULTILINE)
SECTION = re.compile(r"^## (.+)", re.MULTILINE)
SECTION_AND_NOTE = re.compile(r"^(#{1,3}) (?!Exercise)(.*)\n*(> \*\*Optional\.\*\*)?", re.MULTILINE)
FOR_THE_KEY = re.compile(r"^# For the key\b", re.MULTILINE | re.IGNORECASE)
LOADS = re.compile(r"""\bload\(\s*["']([^"'\n]+)|["'/]([^"'/\n]+\.csv)["']""", re.IGNORECASE)


def stored_keys(cell: Any) -> dict[str, Key]:
    """Read the keys in a cell's metadata, by the name of their exercise."""
    keys = cell.metadata.get(METADATA, {}).get("keys", {})
    return {name: Key.from_json(key) for name, key in keys.items()}


def numbered_cells(notebook: Any) -> Iterator[tuple[int, int, int | None]]:
    """Yield each exercise's number, its first cell's position, and its answer cell's if any."""
    number, heading = 0, None
    for position, cell in enumerate(notebook.cells):
        if cell.cell_type == "markdown" and HEADING.search(cell.source):
            if heading is not None:
                yield number, heading, None
            number, heading = number + 1, position
        elif cell.cell_type == "code" and answer_calls(cell.source):
            number += heading is None
            yield number, position if heading is None else heading, position
            heading = None
    if heading is not None:
        yield number, heading, None


def read_exercises(notebook: Any, lesson: int) -> Iterator[Exercise]:
    """Yield a lesson's exercises in order, each with its prompt, solution and stored key."""
    cells = notebook.cells
    for number, first, last in numbered_cells(notebook):
        if last is None:
            continue
        prompt = _prose(cell for cell in cells[first:last] if not is_private(cell))
        heading = HEADING.search(prompt)
        sections = SECTION.findall(_prose(cells[:last]))
        explanation = _prose(explanation_cells(cells, last))
        keys = stored_keys(cells[last])
        for call in answer_calls(cells[last].source):
            if key := keys.get(name := checked_name(call)):
                code = solution_code(cells[last].source)
                question = Question(
                    name,
                    key.kind,
                    see=section_reference(lesson, sections[-1]) if sections else "",
                    title=(heading and heading[1]) or "",
                    text=prompt[heading.end() if heading else 0 :].strip(),
                    letters="".join(OPTION.findall(prompt)),
                    solution=f"```python\n{code}\n```\n\n{explanation or key.because}".strip(),
                    source=cells[last].source.strip(),
                    number=f"{lesson}.{number}",
                    explanation=explanation,
                )
                yield Exercise(question, key)


def explanation_cells(cells: list[Any], answer: int) -> list[Any]:
    """List the cells that explain the answer cell at this position."""
    return list(takewhile(is_solution, cells[answer + 1 :]))


def exercises_in(path: Path) -> dict[str, Exercise]:
    """Load the exercises of one of the course's lessons, by name."""
    return _exercises_in(path, path.stat().st_mtime_ns)


def find_exercise(wanted: str) -> Exercise | None:
    """Find an exercise in the course by its name, or by its number, such as "4.7"."""
    for path in locations.lessons():
        # Searching the bytes is much quicker than reading every lesson's cells.
        if wanted.partition(".")[0] == str(lesson_number(path)) or _mentions(path, wanted):
            for name, exercise in exercises_in(path).items():
                if wanted in (name, exercise.question.number):
                    return exercise
    return None


def lesson_number(path: Path) -> int:
    return int(path.name[:2]) if path.name[:2].isdigit() else 0


def lesson_title(path: Path) -> str:
    """Name a lesson from its file's name, as in "4. Simple linear regression"."""
    return f"{lesson_number(path)}. {path.stem[3:].replace('_', ' ').capitalize()}"


def checked_name(call: ast.Call) -> str:
    """Read the exercise's name from a call of `bh.check`. It is empty unless typed as text."""
    first = call.args[0] if call.args else None
    return first.value if isinstance(first, ast.Constant) and isinstance(first.value, str) else ""


def solution_code(source: str) -> str:
    """Cut an answer cell down to its solution, without its checks and what serves only them."""
    lines = source.splitlines()
    for call in reversed(answer_calls(source)):
        answer = [a for a in call.args[1:2] if not isinstance(a, ast.Name)]
        lines[call.lineno - 1 : call.end_lineno] = [ast.unparse(one) for one in answer]
    return FOR_THE_KEY.split("\n".join(lines))[0].strip()


def code_digest(notebook: Any) -> str:
    """Digest all that a lesson's keys are worked out from: its code, and the data that it loads."""
    sources = (cell.source.strip() for cell in notebook.cells if cell.cell_type == "code")
    code = "\n".join(filter(None, sources))
    digest = hashlib.sha256(code.encode("utf-8", "replace"))
    for file in data_read_by(code):
        digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def data_read_by(code: str) -> list[Path]:
    """List the course's data files that some code loads, or reads by their names."""
    names = {loaded or named for loaded, named in LOADS.findall(code)}
    return sorted({file for name in names if (file := locations.data_file(name))})


def mark_refreshed(notebook: Any) -> None:
    """Record that a lesson's keys, if it has any, go with its code and data as they now are."""
    notebook.metadata.pop(METADATA, None)
    if any(map(stored_keys, notebook.cells)):
        notebook.metadata[METADATA] = {"code": code_digest(notebook)}


def needs_refresh(notebook: Any) -> bool:
    """Test whether a lesson has exercises whose keys are missing, or older than its code."""
    answers = [notebook.cells[last] for *_, last in numbered_cells(notebook) if last is not None]
    for cell in answers:
        keys = cell.metadata.get(METADATA, {}).get("keys", {})
        if any(checked_name(call) not in keys for call in answer_calls(cell.source)):
            return True
    stamp = notebook.metadata.get(METADATA, {}).get("code")
    return bool(answers) and stamp != code_digest(notebook)


def require_keys(notebook: Any, path: Path) -> None:
    """Refuse a lesson whose exercises would be marked wrongly, or not at all."""
    try:
        is_stale = needs_refresh(notebook)
    except ByhandError:  # an answer cell that is not Python, which refresh will name
        is_stale = True
    if is_stale:
        raise ByhandError(
            f"{path.name}: its exercises' keys are missing, or older than its code or data. "
            f"Run `byhand refresh {path.name[:2]}`."
        )


def _mentions(path: Path, name: str) -> bool:
    return name.encode("utf-8", "replace") in path.read_bytes()


@cache
def _exercises_in(path: Path, modified: int) -> dict[str, Exercise]:
    found = read_exercises(ipynb.load(path), lesson_number(path))
    return {exercise.question.name: exercise for exercise in found}


def _prose(cells: Any) -> str:
    markdown = (cell.source for cell in cells if cell.cell_type == "markdown")
    return "\n\n".join(AUTHOR_NOTE.sub("", source) for source in markdown)

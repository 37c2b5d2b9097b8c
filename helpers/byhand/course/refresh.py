"""`byhand refresh`: run a notebook, and store its outputs and its exercises' keys."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from byhand import locations
from byhand.bank.advice import store_mistakes
from byhand.bank.notebooks import sources_in
from byhand.bank.settings import bank_folder
from byhand.drill.pools import store_pools
from byhand.errors import ByhandError
from byhand.lesson.checking import KEY_OUTPUT, REFRESHING
from byhand.lesson.copies import for_students
from byhand.notebook import ipynb, vectors
from byhand.notebook.cells import AUTHOR_NOTE, OPTION, answer_calls, has_tag
from byhand.notebook.solutions import homework_cell
from byhand.questions import stored
from byhand.questions.keys import check_options
from byhand.questions.marker import mark
from byhand.questions.model import Key
from byhand.slides.markup import has_slides

WIDGET = "application/vnd.jupyter.widget-view+json"
NAME = re.compile(r"[^\W\d][\w-]*")


def refresh(path: Path) -> NotebookNode:
    """Run a notebook and save it. If a cell or an exercise is broken, the file stays as it was."""
    ipynb.load(path)  # says in plain words if this is no notebook
    before = path.read_bytes()
    notebook = nbformat.reads(before.decode("utf-8-sig"), as_version=4)
    is_in_bank = path.resolve().parent == bank_folder().resolve()  # which is never blanked
    if not is_in_bank and not homework_cell(notebook.cells):
        for_students(notebook)  # stops at whatever `lab` would
    _check_names(notebook, path)
    _run(notebook, path.parent)
    notebook.metadata.update(nbformat.from_dict(ipynb.new([]).metadata))
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            _tidy(cell)
    _store_exercises(notebook, stored.lesson_number(path))
    if is_in_bank:
        sources = sources_in(notebook, path)
        store_pools(notebook, sources)
        store_mistakes(notebook, sources)
    if path.read_bytes() != before:
        raise ByhandError("it was saved while it was running. Refresh it again.")
    ipynb.save(notebook, path)
    return notebook


def _check_names(notebook: NotebookNode, path: Path) -> None:
    """Students' copies find an exercise by its name, so that must be fixed text, used once."""
    seen: Counter[str] = Counter()
    for number, cell in enumerate(notebook.cells, start=1):
        for call in answer_calls(cell.source) if cell.cell_type == "code" else []:
            name = stored.checked_name(call)
            seen[name] += 1
            if not NAME.fullmatch(name):
                raise ByhandError(
                    f"cell {number}: name the exercise with letters, digits and hyphens, as in "
                    'bh.check("nap-slope", slope).'
                )
            if seen[name] > 1:
                raise ByhandError(f"cell {number}: two exercises are called {name!r}.")
    for other in locations.lessons() if seen and path.resolve() in locations.lessons() else []:
        for name in seen.keys() & stored.exercises_in(other) if other != path.resolve() else []:
            raise ByhandError(f"{other.name} has an exercise called {name!r} too. Rename one.")


def _run(notebook: NotebookNode, folder: Path) -> None:
    running: list[int] = []
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        resources={"metadata": {"path": folder}},
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
        on_cell_start=lambda cell, cell_index: running.append(cell_index + 1),
    )
    settings = {REFRESHING: "1", vectors.WANTED: "1" if has_slides(notebook) else ""}
    try:
        client.execute(env={**os.environ, **settings})
    except CellExecutionError as error:
        kind = "" if error.ename == ByhandError.__name__ else f"{error.ename}: "
        raise ByhandError(f"cell {running[-1]} fails. {kind}{error.evalue}") from None
    except DeadKernelError:
        raise ByhandError(f"Python stopped while it was running cell {running[-1]}.") from None


def _tidy(cell: NotebookNode) -> None:
    cell.metadata.pop(stored.METADATA, None)
    if has_tag(cell, "diagram"):
        cell.metadata["jupyter"] = {"source_hidden": True}
    for output in cell.outputs:
        # With no kernel behind it a widget is blank. Without this entry, its picture shows.
        output.get("data", {}).pop(WIDGET, None)


def _store_exercises(notebook: NotebookNode, lesson: int) -> None:
    cells = notebook.cells
    for number, first, last in list(stored.numbered_cells(notebook)):
        if cells[first].cell_type == "markdown":
            cells[first].source = _renumbered(cells[first].source, f"{lesson}.{number}")
        if last is None:
            continue
        prompt = "\n".join(c.source for c in cells[first:last] if c.cell_type == "markdown")
        try:
            keys = dict(_take_keys(cells[last], OPTION.findall(AUTHOR_NOTE.sub("", prompt))))
        except ByhandError as error:
            raise ByhandError(f"cell {last + 1}: {error}") from None
        cells[last].metadata[stored.METADATA] = {"keys": keys}
    stored.mark_refreshed(notebook)


def _renumbered(source: str, number: str) -> str:
    return stored.HEADING.sub(
        lambda heading: f"### Exercise {number}" + (f": {heading[1]}" if heading[1] else ""), source
    )


def _take_keys(cell: NotebookNode, letters: list[str]) -> Iterator[tuple[str, Any]]:
    """Take each key out of an answer cell's outputs, and check that it can be marked by."""
    sent = [json.loads(o.data[KEY_OUTPUT]) for o in cell.outputs if KEY_OUTPUT in o.get("data", {})]
    cell.outputs = [output for output in cell.outputs if KEY_OUTPUT not in output.get("data", {})]
    for name in map(stored.checked_name, answer_calls(cell.source)):
        found = [one["key"] for one in sent if one["name"] == name]
        if len(found) != 1:
            raise ByhandError(f"the check of {name!r} ran {len(found)} times. It must run once.")
        key = Key.from_json(found[0])
        if key.kind == "select_all" or (key.kind == "choice" and letters):
            check_options(name, key, letters)
            key.options = letters
        for part in key.parts if key.kind == "blanks" else [key]:
            _check_mistakes(name, part)
        yield name, _rounded(key.to_json())


def _check_mistakes(name: str, key: Key) -> None:
    for mistake, value in key.wrong if key.kind != "select_all" else ():
        if mark(key, value).status == "right":
            raise ByhandError(
                f"in {name!r}, the mistake {mistake.name!r} gives the right answer. Choose other "
                "data, or leave that mistake out."
            )


def _rounded(value: Any) -> Any:
    """Round every float to 12 digits, since the last few differ from machine to machine."""
    if isinstance(value, dict):
        return {name: _rounded(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return float(f"{value:.12g}") if isinstance(value, float) else value

"""Read, build and write notebooks. Importing nbformat takes longer than most commands do."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from byhand.errors import ByhandError
from byhand.files import write_file

MOST_BYTES = 100_000_000
OPENING_SIZE = 50_000  # characters
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


class Node(dict[str, Any]):
    """A dictionary whose keys are attributes too, as in nbformat."""

    __setattr__ = dict.__setitem__

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    def __deepcopy__(self, memo: object) -> "Node":
        return _copied(self)


def load(path: Path) -> Any:
    if path.stat().st_size > MOST_BYTES:
        raise ByhandError(f"{path} is over {MOST_BYTES // 10**6} MB. Clear its largest outputs.")
    try:
        notebook = json.loads(path.read_bytes(), object_hook=Node)
        if notebook.nbformat != 4:
            raise ByhandError(f"{path} is in another format. Open it in JupyterLab, and save it.")
        notebook.setdefault("metadata", Node())
        for cell in notebook.cells:
            _join_lines(cell)
    except (ValueError, AttributeError, TypeError):
        raise ByhandError(f"{path} is not a Jupyter notebook, or is damaged.") from None
    return notebook


def opening(path: Path) -> str:
    """Read the text of a notebook's first cell, or "" if it is code, without reading the rest."""
    with path.open(encoding="utf-8", errors="replace") as file:
        start = file.read(OPENING_SIZE).partition('"cells"')[2]
    try:
        cell = json.JSONDecoder().raw_decode(start, start.index("{"))[0]
        return "".join(cell["source"]) if cell["cell_type"] == "markdown" else ""
    except (ValueError, KeyError, TypeError):
        return ""


def markdown_cell(source: str, **metadata: object) -> Node:
    return Node(cell_type="markdown", metadata=Node(metadata), source=source)


def code_cell(source: str, shown: Mapping[str, Any] | None = None, **metadata: object) -> Node:
    """A code cell that has not been run. `shown` is an output to store with it, by MIME type."""
    outputs = [Node(output_type="display_data", metadata=Node(), data=Node(shown))] if shown else []
    cell = Node(cell_type="code", metadata=Node(metadata), source=source)
    cell.update(execution_count=None, outputs=outputs)
    return cell


def new(cells: Iterable[Node]) -> Any:
    """A Python notebook of these cells, each given an id."""
    numbered = [Node(cell, id=f"cell-{number}") for number, cell in enumerate(cells)]
    metadata = Node(kernelspec=Node(KERNEL), language_info=Node(name="python"))
    return Node(cells=numbered, metadata=metadata, nbformat=4, nbformat_minor=5)


def of_markdown(text: str) -> Any:
    return new([markdown_cell(text)])


def dumps(notebook: Mapping[str, Any]) -> str:
    """The text of a notebook's file, laid out as Jupyter saves it."""
    stored = {**notebook, "cells": [_split_lines(cell) for cell in notebook["cells"]]}
    return json.dumps(stored, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def save(notebook: Mapping[str, Any], path: Path, *, overwrite: bool = True) -> None:
    write_file(path, dumps(notebook), overwrite=overwrite)


def _copied(value: Any) -> Any:
    """Copy JSON data, several times as fast as the `copy` module does."""
    if isinstance(value, dict):
        return type(value)({key: _copied(item) for key, item in value.items()})
    return list(map(_copied, value)) if isinstance(value, list) else value


def _split_lines(cell: Mapping[str, Any]) -> dict[str, Any]:
    """A copy with each text as a list of its lines, which keeps a diff short."""

    def split(holder: Mapping[str, Any]) -> dict[str, Any]:
        parts = dict(holder)
        for key, value in holder.items():
            is_text = key in ("source", "text", "image/svg+xml") or key.startswith("text/")
            if is_text and isinstance(value, str):
                parts[key] = value.splitlines(keepends=True)
            elif key == "outputs":
                parts[key] = [split(output) for output in value]
            elif key == "data":
                parts[key] = split(value)
        return parts

    return split(cell)


def _join_lines(cell: Node) -> None:
    """A file may store any text as a list of its lines."""
    cell.setdefault("metadata", Node())
    cell["source"] = "".join(cell.source).replace("\r\n", "\n")
    bundles = list(cell.get("attachments", {}).values())
    for output in cell.outputs if cell.cell_type == "code" else []:
        if output.output_type == "stream":
            output["text"] = "".join(output.text)
        elif output.output_type != "error":
            bundles.append(output.data)
    for bundle in bundles:
        bundle.update({kind: "".join(bundle[kind]) for kind in bundle if "json" not in kind})

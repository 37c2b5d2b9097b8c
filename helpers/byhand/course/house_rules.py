"""The rules of docs/authoring.md that a program can check. Each rule yields what breaks it."""

import ast
import html
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode

from byhand import locations
from byhand.course.quoted_numbers import LISTS, listing, quotes
from byhand.errors import ByhandError
from byhand.files import write_file
from byhand.notebook.cells import answer_calls
from byhand.notebook.links import mend_links
from byhand.notebook.names import assigned, inputs
from byhand.questions.stored import SECTION_AND_NOTE
from byhand.slides.deck import build_deck
from byhand.slides.lesson import Lesson
from byhand.slides.markup import has_slides

Problems = Iterator[str]
SHORTEST_ALT_TEXT = 8  # words; fewer cannot state a pattern
THROWAWAY = {"_", "fig", "ax"}  # every cell that needs one of these sets it again
HAS_UNIT = re.compile(r".+\(.+\)|(Number|Share) of .+|Year", re.DOTALL)


def code_cells(notebook: NotebookNode) -> Iterator[tuple[int, NotebookNode]]:
    cells = enumerate(notebook.cells, start=1)
    return ((number, cell) for number, cell in cells if cell.cell_type == "code")


def unrun_cells(notebook: NotebookNode, path: Path) -> Problems:
    """nbval skips a cell that was saved without being run, so nothing would test it."""
    for expected, (number, cell) in enumerate(code_cells(notebook), start=1):
        if cell.execution_count != expected:
            yield f"cell {number} was not run, or was run out of order"


def stored_warnings(notebook: NotebookNode, path: Path) -> Problems:
    for number, cell in code_cells(notebook):
        for output in cell.outputs:
            if output.output_type == "error" or output.get("name") == "stderr":
                yield f"cell {number} stores a warning or an error: {output.get('text', '')[:300]}"


def undescribed_figures(notebook: NotebookNode, path: Path) -> Problems:
    for number, cell in code_cells(notebook):
        for data in (output.get("data", {}) for output in cell.outputs):
            if any(kind.startswith("image/") for kind in data):
                yield f"cell {number} has a figure with no alt text: end it with bh.show(alt=...)"
            for image in re.findall(r"<img\b[^>]*>", data.get("text/html", "")):
                alt = re.search(r'alt="([^"]*)"', image)
                if not alt or len(html.unescape(alt[1]).split()) < SHORTEST_ALT_TEXT:
                    yield f"cell {number} has alt text too short to state a pattern"


def axes_without_units(notebook: NotebookNode, path: Path) -> Problems:
    for number, cell in code_cells(notebook):
        for digest in (output.get("data", {}).get("text/plain", "") for output in cell.outputs):
            shared = dict(_labels(digest, "  shared labels"))
            for side, label in _labels(digest, "  panel"):
                if not HAS_UNIT.fullmatch(label or shared.get(side, "")):
                    yield f"cell {number}: the {side} axis, {label!r}, needs a unit in brackets"


def broken_links(notebook: NotebookNode, path: Path) -> Problems:
    for number, cell in enumerate(notebook.cells, start=1):
        if cell.cell_type == "markdown":
            yield from (f"cell {number}: {link}" for link in dead_links(cell.source, path))


def dead_links(markdown: str, path: Path) -> Problems:
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", markdown, flags=re.DOTALL)
    for link in re.findall(r"\]\((?!https?:|attachment:)([^)\s]+)\)", prose):
        file, _, anchor = unquote(link).partition("#")
        target = path.parent / file if file else path
        if not target.exists():
            yield f"the link to {link} leads to no file"
        elif anchor and anchor not in _anchors(target):
            yield f"the link to {link} leads to no heading"


def unsupported_numbers(notebook: NotebookNode, path: Path) -> Problems:
    for quote in quotes(notebook):
        if quote.source is None:
            yield f"cell {quote.cell} ({quote.section}) quotes {quote.text}, which no output shows"


def broken_slides(notebook: NotebookNode, path: Path) -> Problems:
    problems: list[str] = []
    try:
        if has_slides(notebook):
            build_deck(Lesson(notebook, path, problems.append))
    except ByhandError as error:
        problems.append(str(error))
    yield from problems


def reliance_on_answers(notebook: NotebookNode, path: Path) -> Problems:
    """A student may leave any answer blank, or get it wrong, and the lesson must still be true."""
    from_answers: set[str] = set()
    from_lesson: set[str] = set()
    for number, cell in code_cells(notebook):
        reads, sets = inputs([cell.source]), assigned(cell.source)
        for name in sorted(reads & from_answers):
            yield f"cell {number} uses {name}, which an earlier answer cell sets"
        if answer_calls(cell.source):
            for name in sorted(sets & from_lesson - THROWAWAY):
                yield f"cell {number} is a solution, and reuses the lesson's {name}"
            from_answers |= sets
        else:
            from_answers, from_lesson = from_answers - sets, from_lesson | sets


def reliance_on_optional_sections(notebook: NotebookNode, path: Path) -> Problems:
    """A student who keeps to the path does not run the optional sections."""
    optional_level, from_optional = 0, set[str]()
    for number, cell in enumerate(notebook.cells, start=1):
        if cell.cell_type == "markdown":
            for hashes, _, is_optional in SECTION_AND_NOTE.findall(cell.source):
                if not optional_level or len(hashes) <= optional_level:
                    optional_level = len(hashes) if is_optional else 0
        elif cell.cell_type == "code" and optional_level:
            from_optional |= assigned(cell.source) - inputs([cell.source])
        elif cell.cell_type == "code":
            for name in sorted(inputs([cell.source]) & from_optional):
                yield f"cell {number} uses {name}, which an optional section sets"
            from_optional -= assigned(cell.source)


RULES: list[Callable[[NotebookNode, Path], Problems]] = [
    unrun_cells,
    stored_warnings,
    undescribed_figures,
    axes_without_units,
    broken_links,
]
LESSON_RULES = [
    *RULES,
    unsupported_numbers,
    broken_slides,
    reliance_on_answers,
    reliance_on_optional_sections,
]


def are_binding(path: Path) -> bool:
    """Whether a notebook is one of this project's own. For any other, the rules are advice."""
    return not locations.course().is_custom and path.resolve().is_relative_to(locations.NOTEBOOKS)


def review(notebook: NotebookNode, path: Path) -> list[str]:
    """List the rules that a notebook breaks, and record where a lesson's numbers come from."""
    is_lesson = path.resolve() in locations.lessons()
    if is_lesson and are_binding(path) and LISTS.is_dir():
        write_file(LISTS / f"{path.stem}.txt", listing(notebook))
    if is_lesson and not are_binding(path):
        mend_links(notebook, path)  # a lesson may be left out
    rules = LESSON_RULES if is_lesson else RULES
    return [problem for rule in rules for problem in rule(notebook, path)]


def _labels(digest: str, prefix: str) -> Iterator[tuple[str, str]]:
    for line in digest.splitlines():
        if line.startswith(prefix):
            found = re.findall(r""" ([xy])=('[^']*'|"[^"]*")""", line.partition(" text=")[0])
            yield from ((side, ast.literal_eval(label)) for side, label in found)


def _anchors(path: Path) -> set[str]:
    """JupyterLab keeps a heading's capitals and punctuation. Markdown hosts drop them."""
    if path.suffix == ".ipynb":
        cells = nbformat.read(path, as_version=4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    else:
        text = re.sub(r"[^\w\s#-]", "", path.read_text(encoding="utf-8").lower())
    return {title.replace(" ", "-") for title in re.findall(r"^#+ (.+)", text, re.MULTILINE)}

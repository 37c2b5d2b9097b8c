"""Read the templates in the bank's notebooks."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from byhand import locations
from byhand.bank.settings import bank_folder
from byhand.errors import ByhandError, suggest
from byhand.notebook import ipynb
from byhand.notebook.cells import AUTHOR_NOTE, answer_calls, has_tag, plain_python
from byhand.questions.model import section_reference
from byhand.questions.stored import (
    FOR_THE_KEY,
    HEADING,
    METADATA,
    SECTION,
    SECTION_AND_NOTE,
    lesson_number,
)

CALLS = ("q.number", "q.choice")
# Found without parsing, which would be most of the time that it takes to list the bank.
ASKS = re.compile(r"^[^#\n]*?\bq\.(number|choice)\s*\(", re.MULTILINE)
NAME = re.compile(r"""^q = Template\(\s*["']([\w-]+)""", re.MULTILINE)


@dataclass
class SetUp:
    """The code that a notebook's templates share, which is run once."""

    code: list[str] = field(default_factory=list)

    @cached_property
    def names(self) -> dict[str, Any]:
        names: dict[str, Any] = {}
        exec(compile("\n".join(self.code), "<set-up>", "exec"), names)
        return names


@dataclass(eq=False)
class Source:
    """One template, as its cells have it."""

    path: Path
    set_up: SetUp
    section: str  # of the lesson that teaches it
    title: str
    prompt: str
    stored: dict[str, Any]  # in its notebook, by `byhand refresh`
    draws: str = ""  # the code that chooses the numbers
    answer: str = ""  # the answer cell
    explanation: str = ""

    @cached_property
    def lesson(self) -> int:
        return lesson_number(self.path)

    @property
    def see(self) -> str:
        return section_reference(self.lesson, self.section) if self.section else ""

    @cached_property
    def is_optional(self) -> bool:
        """Whether its lesson tells students that they may skip its section."""
        lessons = (path for path in locations.lessons() if lesson_number(path) == self.lesson)
        return any(
            self.section in _optional_sections(one, one.stat().st_mtime_ns) for one in lessons
        )

    @cached_property
    def name(self) -> str:
        if not (found := NAME.search(self.draws)) or len(ASKS.findall(self.answer)) != 1:
            raise ByhandError(
                f"{self.path.name}, “{self.title}”: a template needs a cell with "
                'q = Template("name"), and then a cell with one call of q.number or q.choice.'
            )
        return found[1]

    @cached_property
    def kind(self) -> str:
        return ASKS.findall(self.answer)[0]

    @cached_property
    def working(self) -> str:
        """The steps that a student would take, ending on a line that gives the answer."""
        (call,) = answer_calls(self.answer, CALLS)
        steps = "\n".join(self.answer.splitlines()[: call.lineno - 1])
        return f"{FOR_THE_KEY.split(steps)[0]}\n{ast.unparse(call.args[0])}"


def templates(lessons: Iterable[int] | None = None) -> list[Source]:
    """List the bank's templates in order, for some lessons or for all."""
    paths = sorted(bank_folder().glob("[0-9][0-9]_*.ipynb"))
    covered = sorted(set(map(lesson_number, paths)))
    wanted = covered if lessons is None else list(lessons)
    for missing in sorted(set(wanted) - set(covered)):
        offer = suggest("", covered) if covered else f"It has no notebook in {bank_folder()}."
        raise ByhandError(f"The bank has no questions on lesson {missing}. {offer}")
    found: dict[str, Source] = {}
    for path in (path for path in paths if lesson_number(path) in wanted):
        for source in _read(path, path.stat().st_mtime_ns):
            if found.setdefault(source.name, source) is not source:
                raise ByhandError(f"{path.name}: two templates are called {source.name!r}.")
    return list(found.values())


def taught_templates() -> list[Source]:
    """List the bank's templates, but for those on a lesson that the course leaves out."""
    taught = set(map(lesson_number, locations.lessons()))
    return [source for source in templates() if source.lesson in taught]


def find_template(name: str) -> Source:
    by_name = {source.name: source for source in templates()}
    if name not in by_name:
        raise ByhandError(f"The bank has no question {name!r}. {suggest(name, by_name, most=5)}")
    return by_name[name]


@cache
def _optional_sections(lesson: Path, modified: int) -> set[str]:
    cells = ipynb.load(lesson).cells
    prose = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return {
        title.strip() for _, title, is_optional in SECTION_AND_NOTE.findall(prose) if is_optional
    }


@cache
def _read(path: Path, modified: int) -> list[Source]:
    return sources_in(ipynb.load(path), path)


def sources_in(notebook: Any, path: Path) -> list[Source]:
    found = []
    stored = notebook.metadata.get(METADATA, {})
    set_up, section, source = SetUp(), "", None
    for cell in notebook.cells:
        if cell.cell_type == "code":
            code = plain_python(cell.source)
            if source is None or source.answer:
                set_up.code.append(code)
            elif ASKS.search(code):
                source.answer = code
            else:
                source.draws += f"{code}\n"
        elif cell.cell_type == "markdown":
            text = AUTHOR_NOTE.sub("", cell.source).strip()
            section = [section, *SECTION.findall(text)][-1].strip()
            if heading := HEADING.search(text):
                prompt = text[heading.end() :].strip()
                found.append(
                    source := Source(path, set_up, section, heading[1] or "", prompt, stored)
                )
            elif source and source.answer and has_tag(cell, "solution"):
                source.explanation += f"{text}\n\n"
    return found

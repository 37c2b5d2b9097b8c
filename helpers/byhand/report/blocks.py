"""A part of the report, and how it shows itself in a terminal and in a notebook."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from byhand.display import render, text_table

WIDTH = 88


class Prose(NamedTuple):
    text: str
    lead: str = ""  # a word or two in bold before it


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


class Picture(NamedTuple):
    html: str
    digest: str


class Plot(NamedTuple):
    """Drawn only when asked for, so that a report in a terminal never loads matplotlib."""

    draw: Callable[[], Picture]
    sketch: Callable[[], str] | None = None


Block = Prose | Table | Plot


@dataclass(frozen=True, repr=False)
class Part:
    title: str
    blocks: Sequence[Block]

    def __repr__(self) -> str:
        return self._text(lambda at, plot: plot.sketch() if plot.sketch else "")

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {
            "text/plain": self._text(lambda at, plot: self._pictures[at].digest),
            "text/html": self.html(),
        }

    def html(self, with_title: bool = False) -> str:
        return render("report/part.html", part=self, pictures=self._pictures, with_title=with_title)

    @cached_property
    def _pictures(self) -> dict[int, Picture]:
        return {at: each.draw() for at, each in enumerate(self.blocks) if isinstance(each, Plot)}

    def _text(self, show: Callable[[int, Plot], str]) -> str:
        pieces = []
        for at, block in enumerate(self.blocks):
            if isinstance(block, Prose):
                text = f"{block.lead} {block.text}".strip()
                pieces.append(textwrap.fill(text, WIDTH, break_on_hyphens=False))
            elif isinstance(block, Table):
                pieces.append(text_table([block.header, *block.rows]))
            else:
                pieces.append(show(at, block))
        return "\n\n".join(filter(None, pieces))

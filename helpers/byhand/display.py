"""Put a result in front of the user, in a notebook or in a terminal."""

import sys
from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Environment

ROWS_LISTED = 10


def in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel")


def emit(
    text: str, rich: str, kind: str = "text/html", metadata: dict[str, Any] | None = None
) -> None:
    """Show `rich` in a notebook, and `text` anywhere else."""
    if in_notebook():
        from IPython.display import display

        display({"text/plain": text, kind: rich}, metadata=metadata, raw=True)
    else:
        print(text)


def emit_markdown(text: str) -> None:
    emit(text, text, "text/markdown")


def render(template: str, **values: object) -> str:
    """Fill one of the package's templates, named by its path inside the package."""
    return _templates().get_template(template).render(**values)


def text_table(rows: Iterable[Sequence[str]]) -> str:
    """Rows lined up in columns: the first to the left, the others to the right."""
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    )


def listed(items: Iterable[object], total: int = 0) -> str:
    """Such as "1, 2 and 3", or "1, 2 and 8 more" if the items are the first of a `total` of 10."""
    shown = list(map(str, items))
    *others, last = shown + [f"{total - len(shown):,} more"] * (total > len(shown))
    return f"{', '.join(others)} and {last}" if others else last


def listed_rows(rows: Sequence[object], total: int = 0) -> str:
    """Such as "row 3" or "rows 3 and 10". Of a long list, only the first are given."""
    total = total or len(rows)
    return f"row{'s' * (total > 1)} {listed(rows[:ROWS_LISTED], total)}"


def code_spans(text: str) -> str:
    """Text as HTML, keeping its lines, with anything between backticks set as code."""
    pieces = escape(text, quote=False).replace("\n", "<br>").split("`")
    return "".join(f"<code>{part}</code>" if at % 2 else part for at, part in enumerate(pieces))


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("byhand", "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
    )
    environment.filters["code_spans"] = code_spans
    return environment

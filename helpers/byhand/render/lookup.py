"""Turn a key into a table of verdicts, so that a page can mark an answer by looking it up.

Every verdict comes from the marker. static/answers.js reads the table, and then a number's slips.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from byhand.display import code_spans
from byhand.questions import marker
from byhand.questions.limits import LARGEST
from byhand.questions.marker import Rule, Verdict
from byhand.questions.model import Key
from byhand.questions.ranges import MOST_DIGITS, NEAR, SAME

DIGITS = 10  # of an answer that a page reads; this keeps the table's numbers short
NO_PRINTING = "Check each step of your working, and its brackets."
SENTENCE_END = re.compile(r"(?<=[.?:] )|(?<=<br>)")


def page_key(key: Key, verdicts: "Verdicts | None" = None) -> dict[str, Any]:
    """Convert a key of any kind but a function to the data that `byhandAnswers` marks by.

    | parts     | one for each blank, or else just one: its `kind`, and its `table` of verdicts |
    | verdicts  | each is [status, code, its message's sentences, its mistakes' names]          |
    | texts     | the sentences, as HTML, and the names; verdicts refer to them by position     |
    | right     | the verdict when every part is right                                          |

    Keys that are made with the same `verdicts` can all use the last one's verdicts and texts.
    """
    verdicts = verdicts or Verdicts()
    parts = []
    for number, part in enumerate(key.parts or [key], start=1):
        verdicts.prefix = f"Blank {number}: " if key.parts else ""
        tabulate = {"choice": _choices, "select_all": _ticks, "number": _number}.get(
            part.kind, _ranges
        )
        parts.append(tabulate(part, verdicts))
    verdicts.prefix = ""
    right = verdicts.add(marker.RIGHT._replace(message=key.because))
    return {
        "digits": DIGITS,
        "parts": parts,
        "right": right,
        "verdicts": list(verdicts.rows),
        "texts": list(verdicts.texts),
    }


class Verdicts:
    """The distinct verdicts of one key. Most sentences are shared, so each is stored once."""

    def __init__(self) -> None:
        self.rows: dict[tuple[Any, ...], int] = {}
        self.texts: dict[str, int] = {}
        self.prefix = ""

    def add(self, verdict: Verdict) -> int:
        message = verdict.message.replace(marker.UNRECOGNISED.message, NO_PRINTING)
        sentences = SENTENCE_END.split(code_spans(self.prefix + message))
        names = [mistake.name for mistake in verdict.mistakes]
        row = (verdict.status, verdict.code, self._positions(sentences), self._positions(names))
        return self.rows.setdefault(row, len(self.rows))

    def _positions(self, texts: list[str]) -> tuple[int, ...]:
        return tuple(self.texts.setdefault(text, len(self.texts)) for text in texts)


def _choices(key: Key, verdicts: Verdicts) -> dict[str, Any]:
    table = [(option, verdicts.add(marker.mark(key, option))) for option in key.options]
    if set(key.options) - {key.right, *key.accept}:
        # A list with several wordings of the right answer would point to it.
        synonyms = {word for word in key.accept if len(word) > 1} - {key.right}
        return {"kind": "choice", "table": [row for row in table if row[0] not in synonyms]}
    # To list these options would be to give the answer, so the word is typed.
    return {"kind": "word", "table": table, "other": verdicts.add(marker.mark(key, ""))}


def _ticks(key: Key, verdicts: Verdicts) -> dict[str, Any]:
    """Tabulate every combination of options, by its letters run together."""
    sizes = range(1, len(key.options) + 1)
    answers = ("".join(ticked) for size in sizes for ticked in combinations(key.options, size))
    table = [(answer, verdicts.add(marker.mark(key, list(answer)))) for answer in answers]
    return {"kind": key.kind, "options": key.options, "table": table}


def _number(key: Key, verdicts: Verdicts) -> dict[str, Any]:
    """Tabulate a number's verdicts, and list its slips, whose ranges would take ten times the room.

    The slips are columns of `marker.slip_matches`, for where the table's verdict is `open`.
    """
    part = _ranges(replace(key, slips=[]), verdicts)
    rows = [
        (value, max(margin, SAME), sure, verdicts.add(verdict), fair, verdicts.add(suggestion))
        for (value,), margin, sure, verdict, fair, suggestion in marker.slip_matches(key)
    ]
    rule = {"open": marker.UNEXPLAINED, "near": NEAR, "most": MOST_DIGITS, "also": marker.ALSO}
    return part | {"slips": {"columns": list(zip(*rows, strict=True)), **rule}} if rows else part


def _ranges(key: Key, verdicts: Verdicts) -> dict[str, Any]:
    """Tabulate a number's verdicts, or an interval's.

    A table is [edges, entries], with an entry for below the first edge, for that edge itself, for
    between it and the next, and so on. An entry is a verdict, except that for an interval's low
    end it is the table in which to look up the high end. The last table is the one to start from.
    """
    ranked = [(rank, rule) for rank, tier in enumerate(marker.rules(key)) for rule in tier]
    ends = 2 if key.kind == "interval" else 1
    tables: list[tuple[list[float], list[int]]] = []
    known: list[dict[tuple[int, ...], int]] = [{} for _ in range(ends + 1)]

    def entry(fitting: tuple[int, ...], end: int) -> int:
        if fitting in known[end]:
            return known[end][fitting]
        if end == ends:
            found = [
                ranked[at][1].verdict for at in fitting if ranked[at][0] == ranked[fitting[0]][0]
            ]
            position = verdicts.add(marker.combine(found) if found else marker.UNRECOGNISED)
        else:
            edges, stretches = _divide({at: ranked[at][1] for at in fitting}, end)
            tables.append(_simplify(edges, [entry(stretch, end + 1) for stretch in stretches]))
            position = len(tables) - 1
        known[end][fitting] = position
        return position

    entry(tuple(range(len(ranked))), 0)
    return {"kind": key.kind, "table": tables}


def _divide(rules: dict[int, Rule], end: int) -> tuple[list[float], list[tuple[int, ...]]]:
    """Cut the number line at the ends of all ranges, and list the rules that fit each stretch."""
    spans = [
        (at, low, high, _shorten(low), _shorten(high))
        for at, rule in rules.items()
        for low, high in rule.ranges[end]
    ]
    edges = sorted({edge for span in spans for edge in span[3:]})
    place = {edge: 2 * at + 1 for at, edge in enumerate(edges)}
    stretches: list[tuple[int, ...]] = [()] * (2 * len(edges) + 1)
    for at, low, high, first, last in spans:
        for stretch in range(place[first] + (first < low), place[last] + (last <= high)):
            if at not in stretches[stretch]:
                stretches[stretch] += (at,)
    return edges, stretches


def _simplify(edges: Sequence[float], entries: Sequence[int]) -> tuple[list[float], list[int]]:
    """Drop the edges at which nothing changes."""
    kept_edges, kept = [], [entries[0]]
    for edge, at, above in zip(edges, entries[1::2], entries[2::2], strict=True):
        if not kept[-1] == at == above:
            kept_edges.append(edge)
            kept += at, above
    return kept_edges, kept


def _shorten(value: float) -> float:
    return max(-LARGEST, min(float(f"{value:.{DIGITS}g}"), LARGEST))

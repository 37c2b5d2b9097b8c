"""Put one-token slips into code, by rule. This shares nothing with the course's catalogue."""

import io
import random
import tokenize
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

import pandas as pd

# Any token may be typed for another in its group.
GROUPS = [
    group.split()
    for group in (
        "+ - * / **",
        "< <= > >= == !=",
        "mean sum median max min std var count",
        "sqrt log log10 exp abs square ceil floor arctanh",
        "slope intercept r r2 s t p se_slope sse n",
        "residuals fitted",
        "params bse tvalues pvalues",
        "rsquared rsquared_adj ess ssr centered_tss",
        "pearson spearman kendall",
        "sf cdf ppf pdf",
        "idxmax idxmin",
    )
]
Splice = tuple[int, int, str]  # the tokens from and to, and the text that replaces them


class Slipped(NamedTuple):
    kind: str
    described: str
    code: str


def slipped(code: str, names: Mapping[str, Any], rng: random.Random) -> Iterator[Slipped]:
    """Yield every slip in some code, taking each kind in turn."""
    tokens = list(tokenize.generate_tokens(io.StringIO(code).readline))
    kinds = [[(kind, *one) for one in find(tokens, names)] for kind, find in KINDS.items()]
    for splices in (kinds, *kinds):
        rng.shuffle(splices)
    starts = [0, 0]
    for line in code.splitlines(keepends=True):
        starts.append(starts[-1] + len(line))
    for turn in zip_longest(*kinds):
        for kind, first, last, new in filter(None, turn):
            (row, column), (end_row, end_column) = tokens[first].start, tokens[last].end
            start, end = starts[row] + column, starts[end_row] + end_column
            described = tokens[first].line.strip() + f"   [{code[start:end]} -> {new or 'nothing'}]"
            yield Slipped(kind, described, code[:start] + new + code[end:])


def _swaps(tokens: list, names: Mapping[str, Any]) -> Iterator[Splice]:
    for at, token in enumerate(tokens):
        if token.type == tokenize.OP or tokens[at - 1].string == ".":
            for group in GROUPS:
                yield from ((at, at, one) for one in group if token.string in group)


def _numbers(tokens: list, names: Mapping[str, Any]) -> Iterator[Splice]:
    """One digit is one too high or too low."""
    for at, token in enumerate(tokens):
        for place, digit in enumerate(token.string if token.type == tokenize.NUMBER else ""):
            for step in (-1, 1) if digit.isdigit() else ():
                text = token.string
                yield at, at, text[:place] + str((int(digit) + step) % 10) + text[place + 1 :]


def _variables(tokens: list, names: Mapping[str, Any]) -> Iterator[Splice]:
    """A variable is typed for another in the cell, or for one of its type in the lesson."""
    places = [
        at
        for at, token in enumerate(tokens)
        if token.type == tokenize.NAME
        and tokens[at - 1].string not in (".", "def")
        and tokens[at + 1].string not in ("=", "(")
    ]
    here = {tokens[at].string for at in places}
    for at in places:
        kind = type(names.get(tokens[at].string, ...))
        alike = {name for name, value in names.items() if type(value) is kind and name[0] != "_"}
        # One of the lesson's stands for them all, or they would swamp every other slip.
        others = sorted(here) + sorted(alike - here)[at % 7 :][:1]
        yield from ((at, at, other) for other in others)


def _columns(tokens: list, names: Mapping[str, Any]) -> Iterator[Splice]:
    typed = {token.string for token in tokens}
    tables = [one for name, one in names.items() if name in typed and isinstance(one, pd.DataFrame)]
    for at, token in enumerate(tokens):
        for table in tables if token.type == tokenize.STRING else ():
            for column in (column for column in table if str(column) in token.string):
                yield from ((at, at, token.string.replace(column, str(other))) for other in table)


def _losses(tokens: list, names: Mapping[str, Any]) -> Iterator[Splice]:
    """An operator and its operand, a method call, a function's name or a bracket pair is lost."""
    opened: list[int] = []
    for at, token in enumerate(tokens):
        if token.string in GROUPS[0]:
            yield at, at + 1, ""
            yield at, at, ""
        elif token.string == "(":
            opened.append(at)
        elif token.string == ")":
            start = opened.pop()
            if tokens[start - 1].type != tokenize.NAME or tokens[start - 1].string == "return":
                yield start, at, " ".join(one.string for one in tokens[start + 1 : at])
            elif tokens[start - 2].string != ".":
                yield start - 1, start - 1, ""
            else:
                yield start - 2, at, ""
                yield start - 3, start - 1, ""


KINDS = {
    "Another operator or function": _swaps,
    "A digit out by one": _numbers,
    "Another variable": _variables,
    "Another column": _columns,
    "Something left out": _losses,
}

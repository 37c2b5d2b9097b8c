"""Find what is not data: blank rows, row counters, notes and summaries."""

import re
from statistics import mode

import numpy as np
import pandas as pd

from byhand.tables.cells import tidy
from byhand.tables.columns import kind_of

FOOT_ROWS = 20
NOTE = re.compile(r"#+(\s|$)|```|(source|note)s?:", re.IGNORECASE)
FOOTNOTE = re.compile(r"[#*`]|(source|note)s?\b|\S+ \S+ \S+", re.IGNORECASE)
TOTAL_OR_COMMENT = re.compile(r"total[se]?\b|^#+( |$)")
WHOLES = {"sum", "summe", "somme", "gesamt", "world", "overall", "all"}
ONLY_TOTAL = re.compile(r"(?i)((grand|overall) )?(total[se]?|sum|summe|gesamt):?")
# Max is also a name and SD a state, so a row with one of these labels must bear it out.
# A row with no label may hold means.
STATISTICS = {
    "mean": r"|.*\b(means?|averages?|avg|mittelwert|durchschnitt|moyenne|media|promedio)\b.*",
    "std": r"s\.?d|std|st(d|andard)?[. ]*(dev|abw).*|[ée]cart.type",
    "sem": r"sem?|st(d|andard)?[. ]*err\w*",
    "var": r"var|variance|varianz",
    "median": r"m[eé]diane?",
    "min": r"min|minimum|lowest",
    "max": r"max|maximum|highest",
    "count": r"n|count|anzahl",
}


def drop_blanks_and_notes(body: pd.DataFrame) -> tuple[pd.DataFrame, list[int]]:
    """The rows that hold something, down to any prose at the foot, and the rows of that prose."""
    blank = np.ones(len(body), bool)
    for _, cells in body.items():
        rest = np.asarray(cells)[blank]
        if rest.dtype == object:
            rest[[type(cell) is str and not cell.strip() for cell in rest]] = None
        blank[blank] = pd.isna(rest)
    body = body[~blank] if blank.any() else body
    foot, end = body.iloc[-FOOT_ROWS:].to_numpy(object), len(body)
    has_values = any(kind_of(cell) == "number" for cell in foot.flat)
    for back in range(1, len(foot)):
        first, kinds = tidy(foot[-back, 0]), [k for k in map(kind_of, foot[-back]) if k != "blank"]
        is_prose = kinds[-1] == "text" and not {"number", "date"} & set(kinds)
        if not (NOTE.match(first) or (is_prose and (has_values or len(kinds) == 1))):
            break
        after_gap = body.index[-back] > body.index[-back - 1] + 1
        if after_gap or NOTE.match(first) or (len(kinds) == 1 and FOOTNOTE.match(first)):
            end = len(body) - back
    return body.iloc[:end], body.index[end:].tolist()


def spare_columns(table: pd.DataFrame, has_header: bool) -> list[str]:
    """Unnamed columns that are empty, or that count the rows as pandas and R do."""
    unnamed = [name for name in table if re.fullmatch("column [A-Z]+", name)]
    spare = [name for name in unnamed if table[name].isna().all()]
    if has_header and "column A" in unnamed and (first := table["column A"]).dtype.kind == "i":
        spare += ["column A"] * bool(first.iloc[0] in (0, 1) and (np.diff(first) == 1).all())
    return spare


def find_summaries(numbers: pd.DataFrame, labels: pd.DataFrame) -> dict[int, bool]:
    """The rows that sum up others, each with whether that is certain."""
    found: dict[int, bool] = {}
    for find in _labelled_totals, _statistics, _sum_of_the_rest:
        found |= find(numbers.drop(list(found)) if found else numbers, labels)
    return found


def _labelled_totals(numbers: pd.DataFrame, labels: pd.DataFrame) -> dict[int, bool]:
    """Rows called totals. They are certain if they add up their group, or the whole table."""
    called = pd.Series(dtype=object)
    for _, cells in labels.items():
        if hits := [
            label
            for label in pd.unique(np.asarray(cells))
            if (key := str(label).lower().rstrip(":")) in WHOLES
            or (("total" in key or "#" in key) and TOTAL_OR_COMMENT.search(key))  # for speed
        ]:
            called = called.combine_first(cells[cells.isin(hits)].astype(object))
    if called.empty:
        return {}
    is_called = numbers.index.isin(called.index)
    own, parts = numbers[is_called].replace(0, np.nan), numbers[~is_called]
    groups = parts.groupby(is_called.cumsum()[~is_called]).sum().reindex(range(len(own) + 1))
    # Codes and rates do not add up, and rounded parts do so only nearly.
    sums = groups.iloc[:-1], groups.iloc[1:], parts.sum()
    matches = pd.Series(np.max([np.isclose(own, s, 0.002).sum(axis=1) for s in sums], 0), own.index)
    # A label that recurs, such as Total among kinds of knee, is judged by all of its rows.
    adds_up = (matches >= own.count(axis=1).clip(upper=2)).groupby(called).transform("all")
    is_alone = ~called.duplicated(keep=False)
    at_foot = is_alone & called.index.isin(numbers.index[-FOOT_ROWS:])
    is_likely = ~called.str.contains(r"Total [A-Z][a-z]") | (own > parts.max()).any(axis=1)
    is_plain = called.str.fullmatch(ONLY_TOTAL) | (is_likely & (matches > 0))
    certain = adds_up | called.str.match(NOTE) | (at_foot & is_plain)
    doubtful = ((matches > 0).groupby(called).transform("mean") > 0.5) | (is_alone & is_likely)
    return dict(certain[certain | doubtful].items())


def _statistics(numbers: pd.DataFrame, labels: pd.DataFrame) -> dict[int, bool]:
    """Means, SDs and the like at the foot, held against the rows above them."""
    found: dict[int, bool] = {}
    for at in range(max(2, len(numbers) - FOOT_ROWS), len(numbers)):
        row, own = numbers.index[at], numbers.iloc[at].dropna()
        label = next((cell for cell in labels.loc[row] if kind_of(cell) == "text"), "")
        key = label.casefold().rstrip(":.")
        name = next((name for name, form in STATISTICS.items() if re.fullmatch(form, key)), "")
        is_apart = row > numbers.index[at - 1] + 1 or bool(found)
        is_own_label = label and name and (labels == label).sum().sum() == 1
        if own.empty or not (is_own_label or (name and is_apart and (own % 1).any())):
            found |= {row: False} if any(found.values()) else {}
            continue
        above = numbers.iloc[:at].drop(list(found))[own.index]
        places = own.map(lambda value: len(np.format_float_positional(value).partition(".")[2]))
        rounding = 0.5 * 10.0**-places * (name in ("mean", "std", "sem", "var"))
        matches = (own - above.agg(name)).abs() <= rounding + 1e-9 * own.abs()
        is_central = name == "mean" and ((own - above.mean()).abs() < above.std() / 2).all()
        if matches.all() or (label and name == "mean" and matches.sum() > 1):
            found[row] = is_apart or key not in ("max", "min")
        elif label and (is_central or (is_apart and matches.any()) or any(found.values())):
            found[row] = False
    return found


def _sum_of_the_rest(numbers: pd.DataFrame, labels: pd.DataFrame) -> dict[int, bool]:
    """A row that equals the sum of all the others. Among a few small numbers that can be chance."""
    sums, tops = numbers.sum(), [cells.idxmax() for _, cells in numbers.items() if cells.any()]
    for row in {numbers.index[-1], mode(tops)} if tops and len(numbers) > 3 else ():
        own, has_label = numbers.loc[row], labels.loc[row].notna().any()
        near = own[np.isclose(2 * own, sums, 0.0005) & (own != 0) & np.isfinite(own)]
        near = near[(numbers[near.index].abs() > 0).sum() > 3]
        after_gap = row == numbers.index[-1] > numbers.index[-2] + 1
        if len(near) >= max(2, own.count() / 3) and (len(numbers) > 4 or not labels.empty):
            is_exact = len(numbers) > 10 and np.allclose(2 * near, sums[near.index], 1e-9)
            return {row: bool(is_exact or after_gap or not (has_label or labels.empty))}
        if (near.abs() >= 100).any() and not labels.empty:
            return {row: False}
    return {}

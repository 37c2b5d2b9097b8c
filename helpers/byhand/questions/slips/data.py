"""Slips in choosing data: the wrong variable, column, rows or model."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import pandas as pd

from byhand.questions.model import Mistake
from byhand.questions.slips.sites import (
    Change,
    Observed,
    Site,
    code_of,
    is_column,
    is_number,
    slip,
)

MOST_RIVALS = 16  # other columns, groups or variables to try in one place
MOST_ROWS = 40  # in a table from which each row in turn is dropped
LARGEST_COUNT = 100_000  # a count may become the length of a loop
SWAPPED = Mistake(
    "x and y swapped",
    "Two variables have changed places. Check what part each one plays, such as which is "
    "predicted from which.",
)
COEFFICIENTS_SWAPPED = Mistake(
    "slope and intercept swapped",
    "The slope and the intercept have changed places. The slope is the one that multiplies x.",
)
NUMBERS_SWAPPED = Mistake(
    "numbers mixed up", "Two of the question's numbers have changed places. Which stands for what?"
)
BOUNDARY = "boundary", "Values exactly at the cut-off are on the wrong side of it."
OTHER_SIDE = "condition reversed", "A condition is reversed, so it picks out the other rows."
EXACTLY = "equal for beyond", "A condition keeps only the rows exactly at its cut-off."
COMPARISONS = {
    "<": {"<=": BOUNDARY, ">": OTHER_SIDE, ">=": OTHER_SIDE, "==": EXACTLY},
    "<=": {"<": BOUNDARY, ">": OTHER_SIDE, ">=": OTHER_SIDE, "==": EXACTLY},
    ">": {">=": BOUNDARY, "<": OTHER_SIDE, "<=": OTHER_SIDE, "==": EXACTLY},
    ">=": {">": BOUNDARY, "<": OTHER_SIDE, "<=": OTHER_SIDE, "==": EXACTLY},
    "==": {"!=": OTHER_SIDE},
    "!=": {"==": OTHER_SIDE},
}
SIGNS: dict[type, str] = dict(
    zip((ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq), COMPARISONS, strict=True)
)
ALL_ROWS = "rows not selected", "This uses every row. The question is about only some of them."


def wrong_variable(site: Site) -> Iterator[Change]:
    if not isinstance(site.node, ast.Name):
        return
    name, script = site.node.id, site.observed.script
    rivals = [
        other
        for other, value in site.names.items()
        if other != name and other[0] != "_" and _could_pass_for(site, other, value)
    ]
    # The solution's own variables are likelier than the notebook's, and the latest are likeliest.
    rivals.reverse()
    rivals.sort(key=lambda other: other not in script.writers[-1])
    on_the_way = (script.statements[at].writes for at in script.needs(site.position))
    steps = set().union(*on_the_way) if site.is_answer else ()
    for other in rivals[:MOST_RIVALS]:
        if other in steps:
            why = "This is one of the values on the way to the answer. There is more to do."
            yield slip("stopped early", why, other)
        yield slip(
            "wrong variable",
            f"This is what comes of using `{other}` in a place that needs another variable. "
            "Check what it holds, and which data it came from.",
            other,
        )


def wrong_sample_size(site: Site) -> Iterator[Change]:
    is_part = isinstance(site.node, ast.Attribute) and site.node.attr == "n"
    if site.called == "len" or is_part:
        why = "This uses the n of other data. Count the rows in the data of this question."
        for name, rows in site.observed.names_before[site.position].items():
            if "n" in name.split("_") and isinstance(rows, int) and rows <= LARGEST_COUNT:
                yield slip("n of other data", why, name)
    if is_part:
        why = "This counts rows that have a missing value. Only complete pairs were used."
        every_row = f"{site.code} + {code_of(site.node.value)}.n_dropped"
        yield slip("missing values counted", why, every_row)
    if site.called == "len" and isinstance(site.value_of(site.subject), pd.DataFrame):
        why = "This counts all the cells of the table, where n is its number of rows."
        yield slip("cells for rows", why, f"{code_of(site.subject)}.size")


def wrong_column(site: Site) -> Iterator[Change]:
    for label in _columns_named(site):
        for other in _other_columns(site, label):
            why = f"This uses `{other}` in a place that needs another column."
            change = slip("wrong column", why, repr(_relabelled(site.value, {label: other})))
            yield change._replace(habit=(change.mistake, label))
    if isinstance(site.node, ast.Name) and isinstance(site.value, pd.Series):
        # A column that was given a name of its own before the question.
        for name, table in site.names.items():
            if isinstance(table, pd.DataFrame) and site.value.equals(table.get(site.value.name)):
                for other in _numeric_columns(table, site.value.name):
                    why = f"This uses `{other}` in a place that needs another column."
                    yield slip("wrong column", why, f"{name}[{other!r}]")
                break


def wrong_entry(site: Site) -> Iterator[Change]:
    if not isinstance(site.node, ast.Subscript):
        return
    whole, place = site.value_of(site.node.value), site.value_of(site.node.slice)
    if isinstance(place, str) and isinstance(whole, pd.Series):
        for other in whole.index[:MOST_RIVALS]:
            name = "the intercept's row" if other in ("Intercept", "const") else "wrong row"
            why = f"This reads the entry for `{other}`, and another one is needed."
            yield slip(name, why, site.with_part(site.node.slice, repr(other)))
    elif place == (0, 1) if isinstance(place, tuple) and all(map(is_number, place)) else False:
        why = "This reads the diagonal of the matrix, which pairs a variable with itself."
        for other in ("0, 0", "1, 1"):
            yield slip("diagonal of the matrix", why, site.with_part(site.node.slice, other))
    elif isinstance(site.node.slice, ast.Constant) and isinstance(place, int):
        why = "This takes a neighbouring entry. Python counts from 0."
        for other in (place - 1, place + 1):
            yield slip("wrong row", why, site.with_part(site.node.slice, repr(other)))


def rows_not_selected(site: Site) -> Iterator[Change]:
    match site.node:
        case ast.Call(func=ast.Attribute(value=whole, attr="query" | "drop" | "head" | "tail")):
            yield slip(*ALL_ROWS, code_of(whole))
            if site.value_of(whole).isna().any(axis=None):
                yield slip(*ALL_ROWS, f"{code_of(whole)}.dropna()")
            labels = site.value_of(whole).index
            if site.called == "drop" and len(site.value) == len(labels) - 1 < MOST_ROWS:
                why = "One row has been left out, but not the one that the question means."
                for row in range(len(labels)):
                    code = f"{code_of(whole)}.drop({code_of(whole)}.index[{row}])"
                    yield slip("wrong row dropped", why, code)
        case ast.Name() if isinstance(site.value, pd.DataFrame):
            # A table that was cut from a larger one before the question.
            for name, whole in site.names.items():
                if isinstance(whole, pd.DataFrame) and _is_cut_from(site.value, whole):
                    yield slip(*ALL_ROWS, name)
                    yield slip(*ALL_ROWS, f"{name}.dropna()")
        case ast.Subscript(value=whole, slice=mask) if is_column(site.value_of(mask), "b"):
            yield slip(*ALL_ROWS, site.with_part(mask, ":"))
    table = site.value
    if isinstance(table, pd.DataFrame) and site.called != "dropna" and table.isna().any(axis=None):
        yield slip(
            "too many rows dropped",
            "Rows were dropped for a gap in any column. Only gaps in the columns in use matter.",
            f"{site.code}.dropna()",
        )
        yield slip(
            "gaps filled with 0",
            "Missing values were counted as 0. A missing value is unknown, so leave its row out.",
            f"{site.code}.fillna(dict.fromkeys({site.code}.select_dtypes('number'), 0))",
        )


def wrong_condition(site: Site) -> Iterator[Change]:
    match site.node:
        case ast.Compare(left=left, ops=[operator], comparators=[right]) if type(operator) in SIGNS:
            others = COMPARISONS[SIGNS[type(operator)]]
            if is_column(site.value_of(left), "b") and is_column(site.value_of(right), "b"):
                both = (
                    "Only rows where both conditions are true were counted. Two falses agree too."
                )
                either = "Rows where either condition is true were counted, agreeing or not."
                others = others | {"&": ("both for agree", both), "|": ("either for agree", either)}
            for sign, (name, why) in others.items():
                yield slip(name, why, f"{code_of(left)} {sign} {code_of(right)}")
        case ast.BinOp(left=left, op=ast.BitAnd() | ast.BitOr() as operator, right=right):
            sign = "|" if isinstance(operator, ast.BitAnd) else "&"
            why = "Two conditions are joined wrongly. Must both hold, or is one enough?"
            yield slip("and, or", why, f"{code_of(left)} {sign} {code_of(right)}")
            for kept in (left, right):
                yield slip("condition left out", "One of two conditions is missing.", code_of(kept))
        case ast.Constant(value=str(query)) if site.parent and site.parent.called == "query":
            for found in re.finditer(r"[<>=!]=|[<>]", query):
                for sign, (name, why) in COMPARISONS[found[0]].items():
                    yield slip(name, why, _spliced(found, sign))
            for found in re.finditer(r"(?<![\w.])\d+(?![\w.])", query):
                why = "A condition has the wrong cut-off. Check it against the question."
                for other in _other_cut_offs(site, int(found[0])):
                    yield slip("wrong cut-off", why, _spliced(found, str(other)))
            for found in re.finditer(r"""(?<=['"])[^'"]+(?=['"])""", query):
                for change in _other_groups(site, found[0]):
                    yield change._replace(code=_spliced(found, change.code))
        case ast.Constant(value=str(group)) if isinstance(site.above, ast.Compare):
            for change in _other_groups(site, group):
                yield change._replace(code=repr(change.code))


def condition_for_values(site: Site) -> Iterator[Change]:
    """Work with a condition's trues and falses, in place of the rows that it picks."""
    if site.called == "query":
        whole, condition = code_of(site.subject), code_of(site.node.args[0])
        why = "This works with the condition's own `True` and `False`. Use it to pick rows first."
        named = (label for other in site.observed.sites() for label in _columns_named(other))
        for label in dict.fromkeys(named):
            code = f"{whole}.assign(**{{{label!r}: {whole}.eval{condition}}})"
            yield slip("condition for values", why, code)


def wrong_model(site: Site) -> Iterator[Change]:
    if isinstance(site.node, ast.Constant) and isinstance(site.value, str) and "~" in site.value:
        response, _, right = (part.strip() for part in site.value.partition("~"))
        terms = [term.strip() for term in right.split("+")]
        why = "This line is forced through (0, 0). The model needs its constant."
        yield slip("no constant in the model", why, repr(f"{site.value} - 1"))
        if len(terms) == 1:
            yield Change(SWAPPED, repr(f"{right} ~ {response}"))
            return
        for term in terms:
            kept = " + ".join(other for other in terms if other != term)
            why = f"The model leaves out `{term}`, so nothing is adjusted for it."
            yield slip("predictor left out", why, repr(f"{response} ~ {kept}"))
        why = "The model has an interaction, which changes what each slope means. Join with `+`."
        yield slip("interaction added", why, repr(f"{response} ~ {' * '.join(terms)}"))
    if isinstance(site.node, ast.Call):
        given = {keyword.arg: keyword for keyword in site.node.keywords}
        if "x" in given and "y" in given:
            other = {"x": "y", "y": "x"}
            keywords = [ast.keyword(other.get(k or "", k), one.value) for k, one in given.items()]
            code = ast.unparse(ast.Call(site.node.func, site.node.args, keywords))
            yield Change(SWAPPED, code, (SWAPPED, None))


def option_left_out(site: Site) -> Iterator[Change]:
    for keyword in site.node.keywords if isinstance(site.node, ast.Call) else []:
        if keyword.arg and isinstance(keyword.value, ast.Constant) and keyword.arg not in "xy":
            why = f"This leaves `{keyword.arg}` at its usual setting. The question needs another."
            yield slip("setting left out", why, site.with_option(keyword.arg, None))


def swaps(observed: Observed, sites: list[Site]) -> Iterator[tuple[Mistake, dict[Site, str]]]:
    """Exchange two variables throughout: in the student's part, or in a model fitted afresh too."""
    statements = observed.script.statements
    own = [site for site in sites if not statements[site.position].is_given]
    labels = list(dict.fromkeys(label for site in sites for label in _columns_named(site)))
    derived = {name for one in statements if not one.is_given for name in one.writes}
    columns = {
        site.node.id: len(site.value)
        for site in own
        if isinstance(site.node, ast.Name) and is_column(site.value) and site.value.ndim == 1
        if site.node.id not in derived
    }
    for scope in (own, sites) if len(own) < len(sites) else (own,):
        for one, other in combinations(labels[:MOST_RIVALS], 2):
            pair = {one: other, other: one}
            named = (site for site in scope if pair.keys() & _columns_named(site))
            yield SWAPPED, {site: repr(_relabelled(site.value, pair)) for site in named}
        for one, other in combinations(list(columns)[:MOST_RIVALS], 2):
            if columns[one] == columns[other]:
                yield SWAPPED, _exchanged(scope, one, other)
    typed = [
        site
        for site in own
        if isinstance(site.node, ast.Constant) and is_number(site.value) and site.value > 2
    ]
    for first, second in combinations(typed, 2):
        if second.position - first.position < 2 and first.value != second.value:
            yield NUMBERS_SWAPPED, {first: second.code, second: first.code}
    coefficients = _exchanged(own, "slope", "intercept")
    for site in own:
        if isinstance(site.node, ast.Attribute) and site.node.attr in ("slope", "intercept"):
            other = "slope" if site.node.attr == "intercept" else "intercept"
            coefficients[site] = f"{code_of(site.node.value)}.{other}"
    if len(coefficients) > 1:
        yield COEFFICIENTS_SWAPPED, coefficients


def _exchanged(sites: list[Site], one: str, other: str) -> dict[Site, str]:
    pair = {one: other, other: one}
    return {
        site: pair[site.node.id]
        for site in sites
        if isinstance(site.node, ast.Name) and site.node.id in pair
        if pair[site.node.id] in site.names
    }


def _is_cut_from(part: pd.DataFrame, whole: pd.DataFrame) -> bool:
    shared = part.columns.intersection(whole.columns)
    return len(whole) > len(part) and len(shared) > 1 and bool(part.index.isin(whole.index).all())


def _other_cut_offs(site: Site, cut: int) -> list[float]:
    """List round numbers near a cut-off, and the values in its column that lie nearest to it."""
    near: list[float] = [cut - 1, cut + 1, cut * 10, cut // 10]
    for label in _columns_named(site)[:1]:
        column = next(table[label] for table in site.observed.tables if label in table)
        values = column.dropna().drop_duplicates().sort_values()
        near += [*values[values < cut].tail(4), *values[values > cut].head(3)]
    return near


def _could_pass_for(site: Site, name: str, value: Any) -> bool:
    """Test whether a variable is like enough to the one at a site to be typed in its place."""
    right, script = site.value, site.observed.script
    is_related = (
        name in script.writers[-1]
        or any(name in script.statements[at].reads for at in site.observed.positions)
        or site.names is not site.observed.names_before[site.position]
        or bool({*name.split("_")} & {*site.node.id.split("_")})
    )
    if is_number(right):
        is_huge = isinstance(value, int) and abs(value) > LARGEST_COUNT
        return is_number(value) and is_related and not is_huge
    if is_column(right):
        if not is_column(value):
            return False
        # An array with more values than the data have rows holds pairs, or a simulation.
        rows = max(site.observed.lengths, default=value.size)
        is_data = isinstance(value, pd.Series) or value.size <= rows
        return value.shape == right.shape or (is_related and is_data)
    if isinstance(right, pd.DataFrame):
        return (
            isinstance(value, pd.DataFrame) and len(right.columns.intersection(value.columns)) > 1
        )
    return type(value) is type(right) and (hasattr(right, "slope") or hasattr(right, "params"))


def _columns_named(site: Site) -> list[str]:
    """List the numeric columns that a piece of text names: alone, in a formula or in a query."""
    if not (isinstance(site.node, ast.Constant) and isinstance(site.value, str)):
        return []
    return [
        word
        for word in dict.fromkeys([site.value, *re.findall(r"\w+", site.value)])
        if any(is_column(table.get(word)) for table in site.observed.tables)
    ]


def _other_columns(site: Site, label: str) -> list[Any]:
    holding = [table for table in site.observed.tables if label in table]
    return _numeric_columns(max(holding, key=lambda table: table.shape[1]), label)


def _numeric_columns(table: pd.DataFrame, but: Any) -> list[Any]:
    kinds = table.dtypes.items()
    return [str(name) for name, dtype in kinds if name != but and dtype.kind in "fiub"][
        :MOST_RIVALS
    ]


def _other_groups(site: Site, group: str) -> Iterator[Change]:
    tables = site.observed.tables
    columns = (column for table in tables for _, column in table.items() if not is_column(column))
    holding = next((column for column in columns if column.eq(group).any()), None)
    groups = [] if holding is None else holding.dropna().unique()
    for other in groups if len(groups) <= MOST_RIVALS else []:
        yield slip("wrong group", f"This picks the rows for {other}. Which are asked for?", other)


def _relabelled(text: str, labels: dict[str, str]) -> str:
    return labels.get(text) or re.sub(r"\w+", lambda word: labels.get(word[0], word[0]), text)


def _spliced(found: re.Match[str], new: str) -> str:
    return repr(found.string[: found.start()] + new + found.string[found.end() :])

"""The places in a solution where a slip can be made, with the values that were seen there."""

import ast
import contextlib
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from byhand.questions.model import Mistake
from byhand.questions.script import ANSWER, Run, Statement, replaced

NOTE = "__note_value__"
# A change here would alter only a simulation's luck or length, and could exhaust the memory.
SETTINGS = {"size", "seed", "random_state", "n_resamples", "default_rng", "range", "tile", "axis"}
STATISTICS = {
    "mean": "the mean",
    "median": "the median",
    "sum": "the total",
    "count": "the number of values",
    "std": "the SD",
    "var": "the variance",
    "sem": "the standard error",
    "max": "the largest value",
    "min": "the smallest value",
    "idxmax": "the row of the largest value",
    "idxmin": "the row of the smallest value",
    "cov": "the covariance",
    "corr": "the correlation",
}
# The parts of a result from byhand, statsmodels or scipy.
RESULT_PARTS = {
    "slope": "the slope",
    "intercept": "the intercept",
    "r": "the correlation",
    "r2": "R²",
    "adj_r2": "adjusted R²",
    "s": "the residual SD",
    "sse": "SSE",
    "se_slope": "the slope's standard error",
    "se_intercept": "the intercept's standard error",
    "t": "the t statistic",
    "t_intercept": "the intercept's t",
    "p": "the p-value",
    "p_intercept": "the intercept's p-value",
    "f": "the F statistic",
    "n": "the number of rows",
    "residuals": "the residuals",
    "fitted": "the fitted values",
    "params": "the coefficients",
    "bse": "the standard errors",
    "tvalues": "the t statistics",
    "pvalues": "the p-values",
    "rsquared": "R²",
    "rsquared_adj": "adjusted R²",
    "ess": "the line's sum of squares",
    "ssr": "the residuals' sum of squares",
    "centered_tss": "the total sum of squares",
    "uncentered_tss": "the sum of squares about 0",
    "mse_resid": "the mean square error",
    "fvalue": "the F statistic",
    "resid": "the residuals",
    "fittedvalues": "the fitted values",
    "statistic": "the test statistic",
    "pvalue": "the p-value",
}


class Change(NamedTuple):
    """A slip at one site: the code that takes the site's place."""

    mistake: Mistake
    code: str
    # Changes with one habit are also tried all at once, under its mistake. By default a habit is
    # one slip of method, or one slip of the pen in the same code.
    habit: tuple[Mistake, Hashable] | None = None


def slip(name: str, explanation: str, code: str) -> Change:
    return Change(Mistake(name, explanation[0].upper() + explanation[1:]), code)


class Observed:
    """The first value of every expression, in one run of the statements at some positions."""

    def __init__(self, run: Run, positions: Iterable[int]) -> None:
        self.script, self.positions = run.script, sorted(positions)
        self.values: dict[ast.AST, Any] = {}
        self._nodes: list[ast.AST] = []
        statements = self.script.statements
        noting = {at: Statement(self._noting(statements[at].node)) for at in self.positions}
        watched = Run(self.script, run.namespace, **run.helpers, **{NOTE: self._note})
        watched.clock = run.clock
        set_here = self.script.writers[-1]
        names = {k: v for k, v in run.namespace.items() if k not in set_here and k[:1] != "_"}
        self.names_before: dict[int, dict[str, Any]] = {}
        for at in self.positions:
            self.names_before[at] = names
            with contextlib.suppress(Exception):  # then no slip is tried in it
                names = names | watched.result(at, noting).names

    def sites(self) -> Iterator["Site"]:
        for at in self.positions:
            yield from self._sites_under(self.script.statements[at].node, at, None)

    @cached_property
    def tables(self) -> list[pd.DataFrame]:
        found = (value for value in self.values.values() if isinstance(value, pd.DataFrame))
        return list({id(table): table for table in found}.values())

    @cached_property
    def lengths(self) -> set[int]:
        """The numbers of rows in the data, which a solution may type as plain numbers."""
        data = (v for v in self.values.values() if isinstance(v, pd.Series | pd.DataFrame))
        return {len(one) for one in data if len(one) > 4}

    def _sites_under(self, node: ast.AST, at: int, parent: "Site | None") -> Iterator["Site"]:
        site = Site(node, at, parent, self)
        if node in self.values:
            yield site
        if not {getattr(node, "arg", None), site.called} & SETTINGS:
            for child in ast.iter_child_nodes(node):
                yield from self._sites_under(child, at, site)

    def _noting(self, node: Any) -> Any:
        if isinstance(node, ast.JoinedStr | ast.pattern) or _is_docstring(node):
            return node
        children = ast.iter_child_nodes(node)
        inside = replaced(node, {child: self._noting(child) for child in children})
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not (isinstance(node, ast.expr) and is_read) or isinstance(node, ast.Starred):
            return inside
        self._nodes.append(node)
        return ast.Call(
            ast.Name(NOTE, ast.Load()), [ast.Constant(len(self._nodes) - 1), inside], []
        )

    def _note(self, number: int, value: Any) -> Any:
        self.values.setdefault(self._nodes[number], value)
        return value


@dataclass(eq=False)
class Site:
    node: Any
    position: int  # of its statement
    parent: "Site | None"
    observed: Observed

    @property
    def value(self) -> Any:
        return self.value_of(self.node)

    def value_of(self, node: ast.AST | None) -> Any:
        return self.observed.values.get(node)  # type: ignore[arg-type]

    @property
    def above(self) -> Any:
        return self.parent.node if self.parent else None

    @property
    def is_answer(self) -> bool:
        """Whether this is the whole of what is handed in."""
        return isinstance(self.above, ast.Assign) and ast.unparse(self.above.targets[0]) == ANSWER

    @cached_property
    def code(self) -> str:
        return code_of(self.node)

    @property
    def called(self) -> str:
        """The name of the function or method that is called here, if one is."""
        return called_in(self.node)

    @property
    def subject(self) -> Any:
        """What a call works on: x, in both `x.mean()` and `np.mean(x)`."""
        if not isinstance(self.node, ast.Call):
            return None
        if self.is_method:
            return self.node.func.value  # type: ignore[attr-defined]
        return self.node.args[0] if self.node.args else None

    @property
    def is_method(self) -> bool:
        function = self.node.func
        return isinstance(function, ast.Attribute) and not isinstance(
            self.value_of(function.value), ModuleType
        )

    @cached_property
    def names(self) -> dict[str, Any]:
        """The variables that could be typed here. Inside a function, only its own."""
        for site in self.ancestors():
            if isinstance(site.node, ast.FunctionDef):
                used = (node for node in ast.walk(site.node) if isinstance(node, ast.Name))
                outer = self.observed.script.statements[self.position].reads
                values = self.observed.values
                return {n.id: values[n] for n in used if n in values and n.id not in outer}
        return self.observed.names_before[self.position]

    def longer_tables(self, rows: int) -> list[str]:
        """Name the tables that the solution reads, and that have more than so many rows."""
        reads = (self.observed.script.statements[at].reads for at in self.observed.positions)
        names = sorted(set().union(*reads) & self.names.keys())
        return [n for n in names if isinstance(t := self.names[n], pd.DataFrame) and len(t) > rows]

    def definition_of(self, node: ast.AST) -> ast.expr | None:
        """Find the expression that a name was set to, if it would still mean the same here."""
        script = self.observed.script
        writers = script.writers[self.position]
        if not (isinstance(node, ast.Name) and node.id in writers):
            return None
        statement, earlier = script.statements[writers[node.id]], script.writers[writers[node.id]]
        match statement.node:
            case ast.Assign(targets=[ast.Name()], value=value) if not statement.is_given:
                is_current = all(earlier.get(n) == writers.get(n) for n in statement.reads)
                return value if is_current else None
        return None

    def adjoins(self, other: "Site") -> bool:
        """Test whether this site is another, lies just inside it, or names what it helps to set."""
        writers = self.observed.script.writers[self.position]
        is_its_name = (
            isinstance(self.node, ast.Name) and writers.get(self.node.id) == other.position
        )
        return is_its_name or other in (self, self.parent)

    def ancestors(self) -> Iterator["Site"]:
        if self.parent:
            yield self.parent
            yield from self.parent.ancestors()

    def renamed(self, name: str) -> str:
        """Write this call with another function's name."""
        function = self.node.func
        owner = f"{code_of(function.value)}." if isinstance(function, ast.Attribute) else ""
        return self.with_part(function, owner + name)

    def with_part(self, part: ast.AST, code: str) -> str:
        """Write this expression with other code, exactly as given, in place of one part."""
        return ast.unparse(replaced(self.node, {part: ast.Name(code)}))

    def with_option(self, name: str, value: object) -> str:
        """Write this call with a keyword argument set, or left out if the value is None."""
        keywords = [one for one in self.node.keywords if one.arg != name]
        if value is not None:
            keywords.append(ast.keyword(name, ast.Name(repr(value))))
        return ast.unparse(ast.Call(self.node.func, self.node.args, keywords))

    def describe(
        self, node: ast.AST | None = None, otherwise: str = "a part of the formula"
    ) -> str:
        """Say what an expression is in words. This never quotes a number from the solution."""
        node = node or self.node
        part = Site(node, self.position, None, self.observed)
        match node:
            case ast.Name(id=name) | ast.Subscript(slice=ast.Constant(value=str(name))):
                return f"`{name}`"
            case ast.Call(func=ast.Name(id="len")):
                return "the number of rows"
            case ast.Attribute(attr=name) if name in RESULT_PARTS:
                return RESULT_PARTS[name]
            case ast.Call() if part.called in STATISTICS:
                is_of_one = part.subject and part.called not in ("cov", "corr")
                whose = self.describe(part.subject, "") if is_of_one else ""
                return STATISTICS[part.called] + (f" of {whose}" if whose else "")
            case ast.Call() if part.called in ("sqrt", "ppf"):
                return "the square root" if part.called == "sqrt" else "the multiplier"
            case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=2)):
                return "the squares" if is_column(part.value) else "a square"
            case ast.BinOp(left=left, op=ast.Mult(), right=right):
                if is_column(self.value_of(left)) and is_column(self.value_of(right)):
                    return "the products"
                for factor in (self.describe(left, "a number"), self.describe(right, "a number")):
                    if factor != "a number":
                        return factor if "term" in factor else f"the term with {factor}"
            case ast.Constant():
                return "a number"
        return otherwise


def code_of(node: Any) -> str:
    return f"({ast.unparse(node)})"


def called_in(node: Any) -> str:
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.integer | np.floating) and not isinstance(value, bool)


def is_column(value: Any, kinds: str = "fiub") -> bool:
    """Test for a column of numbers, or of the given numpy kinds."""
    return isinstance(value, pd.Series | np.ndarray) and value.dtype.kind in kinds


def is_numeric(value: Any) -> bool:
    return is_number(value) or is_column(value)


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)

"""The values that a kind of answer cannot take, whatever the data."""

import ast
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from byhand.questions.script import Script

LARGEST = sys.float_info.max  # JSON has no infinity


class Limits(NamedTuple):
    low: float
    high: float
    message: str


LIMITS = {
    "correlation": Limits(-1, 1, "A correlation cannot be below -1 or above 1."),
    "probability": Limits(0, 1, "A probability cannot be below 0 or above 1."),
    "share": Limits(0, 1, "A share cannot be below 0 or above 1."),
    "leverage": Limits(0, 1, "A leverage cannot be below 0 or above 1."),
    "count": Limits(0, LARGEST, "A count cannot be negative."),
    "squares": Limits(0, LARGEST, "A sum of squares cannot be negative."),
    "spread": Limits(0, LARGEST, "A measure of spread cannot be negative."),
    "chi-square": Limits(0, LARGEST, "Chi-square adds up squares, so it cannot be negative."),
    "distance": Limits(0, LARGEST, "A distance cannot be negative."),
    "ratio": Limits(0, LARGEST, "A ratio of two positive values cannot be negative."),
    "margin": Limits(0, LARGEST, "A margin cannot be negative."),
    "f": Limits(0, LARGEST, "F is a ratio of mean squares, so it cannot be negative."),
}
# By the name of a quantity, of a template's answer, or of the function or attribute that gives a
# solution its value.
MEASURES = {
    name: measure
    for measure, names in {
        "correlation": "r r_s spearman phi r_interval corr",
        "probability": "p pvalue sf cdf",
        "share": "r2 rsquared",
        "leverage": "leverage",
        "count": "len count",
        "squares": "sse ssr sst ess centered_tss",
        "spread": "s se_slope std var sem sd residual_sd se se_mean se_new variance",
        "chi-square": "chi_square",
        "distance": "cooks_distance",
        "ratio": "relative_risk odds_ratio",
        "margin": "margin",
        "f": "f fvalue",
    }.items()
    for name in names.split()
}


def measure_of(script: Script, position: int, values: Mapping[ast.AST, Any]) -> str:
    """Tell from its code what kind of value a statement assigns, or else return ""."""

    def of(node: ast.AST | None, at: int) -> str:
        match node:
            case ast.Name(id=name) if name in script.writers[at]:
                writer = script.writers[at][name]
                return of(script.statements[writer].node, writer)
            case ast.Assign(targets=[ast.Name()], value=value):
                return of(value, at)
            case ast.Call(func=ast.Attribute(value=column, attr="sum" | "mean" as statistic)):
                if getattr(values.get(column), "dtype", None) == np.dtype(bool):
                    return "count" if statistic == "sum" else "share"
                match column:
                    case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=2)):
                        return "squares"
            case ast.BinOp(left=ast.Constant(value=1), op=ast.Sub(), right=part):
                return found if (found := of(part, at)) in ("share", "probability") else ""
            case ast.BinOp(left=ast.Constant(value=2), op=ast.Mult(), right=ast.Call() as tail):
                return "probability" if of(tail, at) == "probability" else ""
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
                return MEASURES.get(name, "")
            case ast.Attribute(attr=name):
                return MEASURES.get(name, "")
        return ""

    return of(script.statements[position].node, position)

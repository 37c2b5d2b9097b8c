"""Write an expression from a template's working as it would stand on paper."""

import ast
import re
from typing import NamedTuple

from byhand.questions.slips.sites import Site, called_in

PLAIN_NAMES = (
    "df slope intercept total margin covariance variance residual deviation prediction leverage "
    "difference correlation mean value observed"
)
USUAL_NAMES = {
    **{name: name for name in PLAIN_NAMES.split()},
    **{name: name.upper() for name in ("sd", "se", "sse", "ssr", "sst", "mse", "msr", "f", "vif")},
    **{f"s{pair}": f"S{pair}" for pair in ("xx", "yy", "xy")},
    **{f"r_{pair}": f"r{pair}" for pair in ("xy", "xz", "yz")},
    **{f"{side}_{part}": f"{part} of {side}" for side in "xy" for part in ("mean", "rank")},
    **{name: f"SD of {side}" for side in "xy" for name in (f"s{side}", f"{side}_sd")},
    **{f"z_{side}": f"z score of {side}" for side in "xy"},
    **dict.fromkeys(("r2", "r_squared"), "R²"),
    **{f"{name}s": name for name in ("residual", "deviation", "difference", "product")},
    "at": "x",
    "fitted": "ŷ",
    "residual_sd": "s",
    "se_slope": "SE",
    "se_mean": "SE of the mean",
    "se_new": "SE for one case",
    "fisher_z": "Fisher's z",
    "rho": "ρ",
    "t_star": "t*",
    "z_star": "z*",
    "low": "lower limit",
    "high": "upper limit",
}
WORD = re.compile(r"([a-z]|sd|se|ss[ert]|s[xy]{2}|[a-z]*[aeiou][a-z]*)(\d?)")
SUM, PRODUCT, PHRASE, SYMBOL = range(4)  # how tightly each holds together
SIGNS: dict[type, tuple[str, int]] = {
    ast.Add: ("+", SUM),
    ast.Sub: ("−", SUM),
    ast.Mult: ("×", PRODUCT),
    ast.Div: ("÷", PRODUCT),
}
POWERS = {2: "²", 3: "³", 4: "⁴"}
FUNCTIONS = {
    **{name: name for name in ("exp", "tanh", "arctan")},
    **{"sqrt": "√", "log": "ln", "log10": "log₁₀", "log2": "log₂", "arctanh": "artanh"},
}
SUMMARIES = {
    **{name: name for name in ("mean", "median", "rank")},
    **{"std": "SD", "var": "variance", "max": "largest", "min": "smallest", "rankdata": "rank"},
}


class UnwritableError(Exception):
    """The expression has a name or a function that a student would not know."""


class _Written(NamedTuple):
    text: str
    binding: int

    def held(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


class _Place(NamedTuple):
    site: Site
    in_full: bool


def on_paper(node: ast.expr, site: Site, *, in_full: bool) -> str:
    """Write an expression at a site. `in_full` writes out each step that has no usual name."""
    return _written(node, _Place(site, in_full)).text


def usual_name(name: str, site: Site) -> str:
    """Find a variable's usual symbol, or else return "". Beside `r1`, `r2` is no R²."""
    is_second = name.endswith("2") and f"{name[:-1]}1" in site.names
    return "" if is_second else USUAL_NAMES.get(name, "")


def in_words(name: str, site: Site) -> str:
    """Write a variable's name as its usual symbol, or else as the words that it is made of."""
    if usual := usual_name(name, site):
        return usual
    words = []
    for part in name.split("_"):
        if not (found := WORD.fullmatch(part)):
            raise UnwritableError
        word, digit = found.groups()
        is_symbol = word[0] == "s" and len(word) < 4
        words.append(USUAL_NAMES.get(word, word) if is_symbol else word)
        words[-1] += "₀₁₂₃₄₅₆₇₈₉"[int(digit)] if digit else ""
    return " ".join(words)


def _written(node: ast.expr, place: _Place) -> _Written:
    match node:
        case ast.Constant(value=int(number) | float(number)):
            return _Written(f"{number:g}".replace("-", "−"), SYMBOL)
        case ast.Name(id=name) | ast.Attribute(value=ast.Name(id="fit"), attr=name):
            is_known = usual_name(name, place.site) or len(name) == 1
            if place.in_full and not is_known and (step := place.site.definition_of(node)):
                return _written(step, place)
            words = in_words(name, place.site)
            return _Written(words, PHRASE if " " in words else SYMBOL)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return _Written(f"−{_written(operand, place).held(PHRASE)}", SUM)
        case ast.BinOp():
            return _operation(node, place)
        case ast.Call(keywords=[]):
            return _call(node, place)
    raise UnwritableError


def _operation(node: ast.BinOp, place: _Place) -> _Written:
    first = _written(node.left, place)
    match node:
        case ast.BinOp(left=ast.Constant(value=float(1.0)), op=ast.Mult()):  # only makes a float
            return _written(node.right, place)
        case ast.BinOp(op=ast.Sub(), right=ast.Constant(value=0)):
            return first
        case ast.BinOp(op=ast.Sub(), right=ast.UnaryOp(ast.USub(), ast.Constant() as number)):
            return _operation(ast.BinOp(node.left, ast.Add(), number), place)
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=0.5)):
            return _Written(f"√({first.text})", PHRASE)
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=int(power))) if power in POWERS:
            return _Written(first.held(SYMBOL) + POWERS[power], PHRASE)
        case ast.BinOp(op=ast.Pow()):
            power_of = _written(node.right, place).held(SYMBOL)
            return _Written(f"{first.held(SYMBOL)} to the power {power_of}", SUM)
    if type(node.op) not in SIGNS:
        raise UnwritableError
    sign, binding = SIGNS[type(node.op)]
    second = _written(node.right, place)
    return _Written(f"{first.held(binding)} {sign} {second.held(binding + 1)}", binding)


def _call(node: ast.Call, place: _Place) -> _Written:
    name = called_in(node)
    match node:
        case ast.Call(func=ast.Attribute(attr="cov"), args=[_]):
            return _Written("covariance", SYMBOL)
        case ast.Call(args=[subject]) | ast.Call(func=ast.Attribute(value=subject), args=[]):
            inside = _written(subject, place)
        case _:
            raise UnwritableError
    if name == "len":
        return _Written("n", SYMBOL)
    if name == "sum":
        is_bare = inside.binding >= PHRASE and not re.match(r"[^\W\d²]{2}", inside.text)
        return _Written(f"Σ{inside.text}" if is_bare else f"Σ({inside.text})", PHRASE)
    if name == "square":
        return _Written(f"{inside.held(SYMBOL)}²", PHRASE)
    if name == "abs":
        return _Written(f"|{inside.text}|", SYMBOL)
    if name in FUNCTIONS:
        return _Written(f"{FUNCTIONS[name]}({inside.text})", PHRASE)
    if name in SUMMARIES:
        return _Written(f"{SUMMARIES[name]} of {inside.held(SYMBOL)}", PHRASE)
    raise UnwritableError

"""Slips in arithmetic: operators, terms, squares, brackets, typed numbers and rounding."""

import ast
from collections.abc import Iterator

from byhand.questions.model import ROUNDED, Mistake
from byhand.questions.slips.sites import (
    Change,
    Site,
    called_in,
    code_of,
    is_column,
    is_number,
    is_numeric,
    slip,
)

OPERATORS: dict[type, tuple[str, str]] = {
    ast.Add: ("+", "adds"),
    ast.Sub: ("-", "subtracts"),
    ast.Mult: ("*", "multiplies"),
    ast.Div: ("/", "divides"),
}
PRECEDENCE: dict[type, int] = {ast.Add: 1, ast.Sub: 1, ast.Mult: 2, ast.Div: 2, ast.Pow: 3}
AT_THE_END = "Keep every digit while you work, and round only at the end."
NO_BRACKETS = Mistake(
    "brackets left out",
    "A pair of brackets is missing, so the operations happen in the wrong order. Powers come "
    "first, then × and ÷, then + and -.",
)
DISTANCES = "The formula works with distances from the mean, not with raw values."
NOT_CENTRED = Mistake("no centring", f"The means were not subtracted. {DISTANCES}")


def wrong_operator(site: Site) -> Iterator[Change]:
    if not _is_arithmetic(site) or type(site.node.op) not in OPERATORS:
        return
    left, right = site.node.left, site.node.right
    needed = OPERATORS[type(site.node.op)][1]
    where = site.describe(right, "") or site.describe(left, "")
    look = f" Look at what you did with {where}." if where not in ("", "a number") else ""
    for sign, done in OPERATORS.values():
        if done != needed:
            yield slip(
                "wrong operation",
                f"At one point this {done} where the formula {needed}.{look}",
                f"{code_of(left)} {sign} {code_of(right)}",
            )
    if needed == "multiplies":  # as floats, so that the result cannot be astronomically long
        why = "This raises to a power where the formula multiplies. In Python, `**` is a power."
        yield slip("raised, not multiplied", why, f"(1.0 * {code_of(left)}) ** {code_of(right)}")


def reversed_operands(site: Site) -> Iterator[Change]:
    match site.node if _is_arithmetic(site) else None:
        case ast.BinOp(left=left, op=ast.Sub(), right=right):
            yield slip(
                "subtraction reversed",
                "A subtraction is the wrong way round. Check which is taken from which.",
                f"{code_of(right)} - {code_of(left)}",
            )
        case ast.BinOp(left=left, op=ast.Div(), right=right):
            yield slip(
                "fraction upside down",
                "A fraction is upside down. Check which part goes on top.",
                f"{code_of(right)} / {code_of(left)}",
            )
        case ast.BinOp(left=left, op=ast.Pow(), right=right) if _is_fraction(site.value_of(right)):
            yield slip(
                "base and power swapped",
                "The base and the power have changed places.",
                f"{code_of(right)} ** {code_of(left)}",
            )


def missing_part(site: Site) -> Iterator[Change]:
    match site.node if is_numeric(site.value) else None:
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            yield slip("sign lost", "A minus sign has been lost.", code_of(operand))
        case ast.BinOp(left=left, op=ast.Sub(), right=right) if called_in(right) == "mean":
            why = f"{site.describe(right)} was not subtracted. {DISTANCES}"
            yield slip(NOT_CENTRED.name, why, code_of(left))._replace(habit=(NOT_CENTRED, None))
            yield _left_out(site, left, right)
        case ast.BinOp(left=ast.Constant(value=1), op=ast.Sub(), right=right):
            yield slip(
                "not taken from 1",
                "One part was used as it stands, where the formula takes it away from 1.",
                code_of(right),
            )
        case ast.BinOp(left=ast.Constant(value=2), op=ast.Mult(), right=right) if called_in(
            right
        ) in ("sf", "cdf"):
            yield slip("one tail", "This counts one tail. The other counts too.", code_of(right))
        case ast.BinOp(left=left, op=ast.Div(), right=right):
            divisor = site.describe(right, "a number")
            said = "A division" if divisor == "a number" else f"The division by {divisor}"
            yield slip("division left out", f"{said} is missing.", code_of(left))
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() | ast.Mult(), right=right):
            yield _left_out(site, right, left)
            yield _left_out(site, left, right)
            if isinstance(site.node.op, ast.Sub):
                yield _left_out(site, left, ast.UnaryOp(ast.USub(), right))


def minus_sign_dropped(site: Site) -> Iterator[Change]:
    """Copy a negative number without its sign, as only someone with a calculator would."""
    if isinstance(site.node, ast.Name) and is_number(site.value) and site.value < 0:
        yield slip(
            "sign lost", f"A minus sign is lost: {site.describe()} is negative.", f"abs{site.code}"
        )


def wrong_power(site: Site) -> Iterator[Change]:
    match site.node if _is_arithmetic(site) else None:
        case ast.BinOp(left=left, op=ast.Pow(), right=right):
            base, is_square = code_of(left), ast.unparse(right) == "2"
            what = site.describe(left, "one part")
            what = "one part" if what == "a number" else what
            if is_square:
                yield slip("not squared", f"{what} should have been squared.", base)
                yield slip(
                    "absolute value for square",
                    "This uses a value's size, without any sign, where the formula squares it.",
                    f"abs{base}",
                )
                yield slip(
                    "root for square",
                    "This takes a square root where the formula squares.",
                    f"{base} ** 0.5",
                )
            else:
                yield slip("exponent left out", "A power has been left out.", base)
            yield slip(
                "multiplied, not raised",
                "This multiplies by a power instead of raising to it. In Python, a power is `**`.",
                f"{base} * {code_of(right)}",
            )
            if is_square and isinstance(left, ast.BinOp) and PRECEDENCE.get(type(left.op)) == 1:
                sign = OPERATORS[type(left.op)][0]
                yield slip(
                    "squared too early",
                    "The two terms were squared separately. Work out the bracket, then square it.",
                    f"{code_of(left.left)} ** 2 {sign} {code_of(left.right)} ** 2",
                )


def summed_too_early(site: Site) -> Iterator[Change]:
    match site.subject if site.called == "sum" else None:
        case ast.BinOp(left=left, op=ast.Pow(), right=right) if is_column(site.value_of(left)):
            yield slip(
                "summed, then squared",
                "The values were added up and then squared. Square each one first.",
                f"{code_of(left)}.sum() ** {code_of(right)}",
            )
        case ast.BinOp(left=left, op=ast.Mult(), right=right):
            yield slip(
                "summed, then multiplied",
                "Each column was added up and the totals multiplied. Multiply row by row first.",
                f"{code_of(left)}.sum() * {code_of(right)}.sum()",
            )


def wrong_brackets(site: Site) -> Iterator[Change]:
    """Drop or add each pair of brackets, in a whole run of arithmetic."""
    if not _is_arithmetic(site) or isinstance(site.above, ast.BinOp):
        return
    for outer in _operations(site.node):
        for inner in (outer.left, outer.right):
            if not (isinstance(inner, ast.BinOp) and type(inner.op) in PRECEDENCE):
                continue
            # Without its brackets, an exponent could become astronomically large.
            is_exponent = isinstance(outer.op, ast.Pow) and inner is outer.right
            bare = site.with_part(inner, ast.unparse(inner))
            if bare != ast.unparse(site.node) and not is_exponent:
                yield Change(NO_BRACKETS, bare)
            elif {type(outer.op), type(inner.op)} <= OPERATORS.keys():
                yield slip(
                    "brackets misplaced",
                    "The operations were done in the wrong order, as if brackets held two parts "
                    "that the formula keeps apart.",
                    site.with_part(outer, _regrouped(outer, inner)),
                )


def step_without_brackets(site: Site) -> Iterator[Change]:
    """Write an earlier step out in place of its name, without the brackets that it then needs."""
    if not _is_arithmetic(site) or isinstance(site.above, ast.BinOp):
        return
    for outer in _operations(site.node):
        for name in (outer.left, outer.right):
            step = site.definition_of(name)
            # A power of whole numbers could become astronomically long.
            is_safe = not (isinstance(outer.op, ast.Pow) and isinstance(site.value_of(name), int))
            if isinstance(step, ast.BinOp) and is_safe:
                yield Change(NO_BRACKETS, site.with_part(name, ast.unparse(step)))


def caret_for_power(site: Site) -> Iterator[Change]:
    """Write ^ for a power. It binds more loosely than + does, so the whole run is rewritten."""
    if _is_arithmetic(site) and not isinstance(site.above, ast.BinOp) and "**" in site.code:
        why = "In Python, `^` does not raise to a power. Write `**`."
        yield slip("^ for a power", why, site.code.replace("**", "^"))


def wrong_number(site: Site) -> Iterator[Change]:
    if not (isinstance(site.node, ast.Constant) and is_number(site.value) and site.value):
        return
    holder = site.parent.above if site.parent and isinstance(site.above, ast.List) else site.above
    if isinstance(holder, ast.Assign) and site.position in site.observed.positions[-2:]:
        return  # the answer itself, typed: to describe a change in it would give it away
    if isinstance(getattr(site.above, "op", None), ast.Pow) and site.node is site.above.right:
        for power in (site.value + 1, site.value + 2):
            yield slip("wrong power", "One part is raised to the wrong power.", repr(power))
        return
    if not isinstance(site.above, ast.Subscript | ast.Tuple):
        for other in _mistypings(repr(site.value)):
            yield slip(
                "a number mistyped",
                "One of the numbers in the working is wrong. Check each against the question and "
                "the formula.",
                other,
            )
    for factor in (10, 0.1, 100, 0.01, 1000, 0.001) if site.value not in (1, 2) else ():
        yield slip(
            "decimal point misplaced",
            "A number in the working is out by a power of ten. Check its units and its decimal "
            "point.",
            f"{site.value * factor:.12g}",
        )
    typed = (n.value for n in _nearby(site) if isinstance(n, ast.Constant) and is_number(n.value))
    for number in list(dict.fromkeys(one for one in typed if one not in (site.value, 0, 1, 2)))[:5]:
        yield slip(
            "numbers mixed up",
            "One of the question's numbers is in the place of another. Check what each stands for.",
            repr(number),
        )


def rounded_early(site: Site) -> Iterator[Change]:
    """Round each value that a student would write down, and then all of them together."""
    if site.is_answer:
        return
    is_named = isinstance(site.above, ast.Assign)
    is_looked_up = isinstance(site.node, ast.Call | ast.Attribute | ast.Subscript | ast.Name)
    is_input = isinstance(site.above, ast.BinOp | ast.Call | ast.UnaryOp)
    if is_column(site.value, "f") and is_named and not isinstance(site.node, ast.Subscript):
        codes = {places: f"{site.code}.round({places})" for places in (1, 2)}
    elif _is_fraction(site.value) and (is_named or (is_input and is_looked_up)):
        codes = {places: f"round({site.code}, {places})" for places in range(4)}
        for digits in (2, 3):
            if abs(site.value) < 10**digits:
                codes[-digits] = f"float(format({site.code}, '.{digits}g'))"
    else:
        return
    what = site.describe(site.above.targets[0] if is_named else None, "a value")
    one = slip(ROUNDED, f"{what} was rounded before it was used. {AT_THE_END}", "").mistake
    several = Mistake(ROUNDED, f"Values were rounded before they were used. {AT_THE_END}")
    for precision, code in codes.items():
        # Nobody rounds 0.3 to 0, or a slope of 1.4 to 1.
        if precision != 0 or abs(site.value) >= 3:
            yield Change(one, code, (several, (precision, is_looked_up)))


def _mistypings(number: str) -> Iterator[str]:
    """Yield a number with one digit out by one, or with two digits exchanged."""
    for at, digit in enumerate(number):
        if digit.isdigit() and not (at == 0 and number.startswith("0.")):
            rest = number[at + 1 :]
            typed = [f"{(int(digit) + step) % 10}{rest}" for step in (-1, 1)]
            typed += [rest[0] + digit + rest[1:]] if rest[:1].isdigit() else []
            yield from (
                repr(ast.literal_eval((number[:at] + end).lstrip("0") or "0")) for end in typed
            )
    if number.isdigit():  # across a ten, as from 10 to 9
        yield from (str(int(number) + step) for step in (-1, 1))


def _left_out(site: Site, lost: ast.expr, kept: ast.expr) -> Change:
    part = "factor" if isinstance(site.node.op, ast.Mult) else "term"
    what = site.describe(lost, "a number")
    what = f"one {part} of the formula" if what == "a number" else what
    if what in ("the square root", "a square"):  # or it would read as a root that was not taken
        what = f"a whole {part} of the formula, the one with {what}"
    return slip(f"{part} left out", f"This leaves out {what}.", code_of(kept))


def _is_arithmetic(site: Site) -> bool:
    return isinstance(site.node, ast.BinOp) and is_numeric(site.value)


def _is_fraction(value: object) -> bool:
    return is_number(value) and bool(value % 1)  # type: ignore[operator]


def _operations(node: ast.expr) -> Iterator[ast.BinOp]:
    if isinstance(node, ast.BinOp):
        yield node
        yield from _operations(node.left)
        yield from _operations(node.right)


def _regrouped(outer: ast.BinOp, inner: ast.BinOp) -> str:
    """Write a + (b * c) as (a + b) * c, or (a * b) + c as a * (b + c)."""
    if inner is outer.right:
        return code_of(
            ast.BinOp(ast.BinOp(outer.left, outer.op, inner.left), inner.op, inner.right)
        )
    return code_of(ast.BinOp(inner.left, inner.op, ast.BinOp(inner.right, outer.op, outer.right)))


def _nearby(site: Site) -> Iterator[ast.AST]:
    """Yield the nodes of a site's statement, and of the one before it."""
    statements = site.observed.script.statements
    for at in (site.position, site.position - 1):
        if at in site.observed.names_before:
            yield from ast.walk(statements[at].node)

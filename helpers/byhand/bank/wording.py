"""Reword explanations that were written for Python, for a student who has a calculator."""

import ast
import contextlib
import re
from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np

from byhand.bank.notation import UnwritableError, in_words, on_paper, usual_name
from byhand.questions.catalogue import CATALOGUE
from byhand.questions.model import ROUNDED, Key, Mistake, Wrong
from byhand.questions.script import replaced
from byhand.questions.slips.sites import Site, is_column
from byhand.questions.slips.variants import Variant

CODE = r"`[^`]+`"
ASIDE = re.compile(rf" \([^()`]*(?:{CODE}[^()`]*)+\)|, as (?:[\w ]*{CODE})+[\w ]*")
SENTENCE_END = re.compile(r"(?<=[.?]) ")
LONGEST = 90  # characters of formulas that can be taken in at a glance
CODE_NAME = re.compile(r"`(\w+)`")
COUNT = re.compile(r"n(?: [-+] \d)? (?:degrees of freedom|for n.*)")
WRONG_COUNT = "The count is wrong"
# These go on to quote the step, as it was done and as it should be.
OPENINGS = {
    "no square root": "A square root is not taken",
    "root over too little": "A square root covers too little",
    "halved, not rooted": "A value is halved where its square root is needed",
    "square for root": "A value is squared where its square root is needed",
    **dict.fromkeys(
        ("not squared", "absolute value for square", "root for square"), "A value is not squared"
    ),
    "squared too early": "Two terms are squared separately",
    "summed, then squared": "The adding is done before the squaring",
    "summed, then multiplied": "The adding is done before the multiplying",
    "no centring": "A mean is not subtracted",
    "not taken from 1": "A value is not taken from 1",
    "term left out": "A term is left out",
    "factor left out": "A factor is left out",
    "division left out": "A division is left out",
    "fraction upside down": "A fraction is upside down",
    "subtraction reversed": "A subtraction is the wrong way round",
    **dict.fromkeys(("wrong operation", "raised, not multiplied"), "An operation is wrong"),
    "multiplied, not raised": "A power is taken for a multiplication",
    "wrong power": "A power is wrong",
    "wrong function": "The wrong function is used",
    **dict.fromkeys(("wrong variable", "n of other data"), "One quantity is taken for another"),
    "brackets left out": "Brackets are left out",
    "brackets misplaced": "The operations are done in the wrong order",
    **dict.fromkeys(
        ("a number mistyped", "decimal point misplaced", "numbers mixed up"),
        "A number in the formula is wrong",
    ),
}
ONLY_IN_CODE = ("^ for a power", "setting left out", "wrong row", "diagonal of the matrix")
# Any other slip keeps a lesson's words, less their remarks about code.
SAID = {
    "signs dropped": "Negative values are added up as if they were positive.",
    "slope and intercept swapped": "The slope and the intercept have changed places.",
    "tanh for arctanh": "This uses tanh where its inverse, artanh, is needed.",
    "arctan for arctanh": "This uses the inverse of tan where the inverse of tanh is needed.",
    "arctanh for tanh": "This uses artanh again, where tanh is needed to turn back to r.",
    "Fisher's z left out": "The correlation itself is used in place of its Fisher's z.",
    "Fisher's z not turned back": "This is still on the scale of Fisher's z. Apply tanh.",
    "not back-transformed": "This is still on the log scale.",
    "logarithm left out": "A value is used in place of its logarithm.",
    "bases mixed": "A logarithm or a power is in the wrong base.",
    "rounded down": "This is rounded down, and should be rounded up.",
    "divided by n": "An SD, variance or covariance is found by dividing by n, and not by n − 1.",
}


def reword_catalogue(key: Key) -> None:
    """Take Python out of the mistakes that a key has from the catalogue. An author's own stay."""
    if key.quantity:
        listed = {mistake.explanation for mistake in CATALOGUE[key.quantity].mistakes}
        reworded = (
            (_without_code(mistake) if mistake.explanation in listed else mistake, value)
            for mistake, value in key.wrong
        )
        key.wrong = [Wrong(mistake, value) for mistake, value in reworded if mistake]


def reword_slip(variant: Variant) -> Mistake | None:
    """Say what a slip does, in a student's notation. It is None if it cannot be made on paper."""
    name = variant.mistake.name
    if name in ONLY_IN_CODE or any(_is_bookkeeping(name, *one) for one in variant.changes.items()):
        return None
    if said := SAID.get(name) or _naming_a_value(variant):
        return Mistake(name, said)
    opening = WRONG_COUNT if COUNT.fullmatch(name) else OPENINGS.get(name)
    for quoted in _quotations(variant) if opening else ():
        if len(quoted) <= LONGEST:
            return Mistake(name, f"{opening}: {quoted}.")
    if CODE_NAME.match(variant.mistake.explanation):  # a symbol cannot take a capital letter
        return Mistake(name, f"{opening}.") if opening else None
    site = next(iter(variant.changes))
    said = CODE_NAME.sub(lambda found: _in_words(found[1], site), variant.mistake.explanation)
    return _without_code(Mistake(name, said))


def _is_bookkeeping(name: str, site: Site, code: str) -> bool:
    """Test for a slip in what only a program has: an `if`'s test, or trues and falses."""
    if any(one.node is getattr(one.above, "test", None) for one in (site, *site.ancestors())):
        return True
    if name in ("wrong variable", "stopped early"):
        return any(np.asarray(one).dtype == bool for one in (site.value, site.names.get(code)))
    return is_column(site.value_of(site.subject), "b") and name != "share for count"


def _naming_a_value(variant: Variant) -> str:
    """Describe a slip in which one value is rounded too soon, or handed in as the answer."""
    name, ((site, code), *others) = variant.mistake.name, variant.changes.items()
    if name == ROUNDED:
        rounded = site.above.targets[0] if isinstance(site.above, ast.Assign) else site.node
        which = "Values were" if others else f"One value{_aside(ast.unparse(rounded), site)} was"
        return f"{which} rounded too soon. Keep at least four significant digits as you work."
    if site.is_answer and name == "stopped early":
        return f"This is a value on the way to the answer{_aside(code, site)}. There is more to do."
    if site.is_answer and name == "wrong variable":
        return f"This is another quantity{_aside(code, site)}, and not the one that is asked for."
    return ""


def _aside(variable: str, site: Site) -> str:
    return f" ({usual})" if (usual := usual_name(variable, site)) else ""


def _quotations(variant: Variant) -> Iterator[str]:
    """Yield ways to quote a step as it was done and as it should be, from the fullest."""
    for in_context, in_full in product((True, False), repeat=2):
        steps = {}
        with contextlib.suppress(UnwritableError):
            for site in variant.changes:
                needed = site.node
                # A lone name or number does not show where in the formula it stands.
                is_lone = isinstance(needed, ast.Name | ast.Constant)
                if in_context and is_lone and isinstance(site.above, ast.BinOp | ast.Call):
                    needed = site.above
                done = on_paper(replaced(needed, variant.nodes), site, in_full=in_full)
                steps[done] = on_paper(needed, site, in_full=in_full)
            if all(done != needed for done, needed in steps.items()):
                yield ", and ".join(f"{done} in place of {right}" for done, right in steps.items())


def _in_words(name: str, site: Site) -> str:
    try:
        words = in_words(name, site)
    except UnwritableError:
        return "one quantity"
    return f"the {words.removesuffix('s')}s" if name.endswith("s") and len(words) > 3 else words


@cache
def _without_code(mistake: Mistake) -> Mistake | None:
    """Drop each remark about code. A mistake that opens with one cannot be made on paper."""
    first, *rest = SENTENCE_END.split(ASIDE.sub("", mistake.explanation))
    kept = [first, *(sentence for sentence in rest if "`" not in sentence)]
    return None if "`" in first else mistake._replace(explanation=" ".join(kept))

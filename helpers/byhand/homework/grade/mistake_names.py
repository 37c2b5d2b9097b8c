"""Give a mistake today's name, though a folder's key keeps the one it had when it was assigned."""

import ast
import re
from functools import cache

from byhand import locations
from byhand.notebook import ipynb
from byhand.notebook.cells import parse_or_skip
from byhand.questions.catalogue import CATALOGUE
from byhand.questions.model import Mistake

UNNAMED_CHOICE = re.compile(r"(?:chose|ticked|left) \((\w)\)")
# Earlier names whose explanations have changed too. Each can mean only one thing.
REWORDED = (
    "np.cov over np.var",
    "coefficients rounded first",
    "Fisher's margin put around r itself",
)


@cache
def renamed(mistake: Mistake) -> Mistake:
    """Go by the explanation too: `divided by n` was one mistake's name, and is now another's."""
    name, why = mistake
    if UNNAMED_CHOICE.fullmatch(name) or name == why.split(". ")[0].removesuffix("."):
        return Mistake(_names_in_masters().get(why, name), why)
    for known in (one for quantity in CATALOGUE.values() for one in quantity.mistakes):
        if known.alias == name and (known.explanation == why or name in REWORDED):
            return Mistake(known.name, why)
    return mistake


@cache
def _names_in_masters() -> dict[str, str]:
    """Find the name that the course's homework gives to each explanation."""
    names = {}
    for path in sorted(locations.ROOT.glob("notebooks/homework/hw*.ipynb")):
        cells = (cell.source for cell in ipynb.load(path).cells if cell.cell_type == "code")
        for node in (node for cell in cells for node in ast.walk(parse_or_skip(cell))):
            match node:
                case ast.Tuple([ast.Constant(str(name)), ast.Constant(str(why))]):
                    names[why] = name
    return names

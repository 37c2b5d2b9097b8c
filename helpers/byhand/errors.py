"""The errors a user can cause, and cure."""

from collections.abc import Iterable
from difflib import get_close_matches


class ByhandError(Exception):
    """A problem whose message is all the user needs: the command line shows no traceback."""


class DataError(ByhandError, ValueError):
    """Data that cannot be analysed. The message names the column, the row and the cure."""


def suggest(wanted: object, names: Iterable[object], most: int = 15) -> str:
    """A sentence that offers the names nearest to a mistyped one, or else lists the choices."""
    by_spelling = {str(name).casefold(): name for name in names}
    if near := get_close_matches(str(wanted).casefold(), by_spelling):
        return f"Did you mean {' or '.join(repr(by_spelling[name]) for name in near)}?"
    choices = [repr(name) for name in by_spelling.values()]
    more = f" and {len(choices) - most} more" if len(choices) > most else ""
    return f"The choices are {', '.join(choices[:most])}{more}."

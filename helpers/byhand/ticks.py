"""Read the answer to a select-all question. A homework's notebook carries this, with no marker."""

from __future__ import annotations  # a student's Python may be old

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

FORM = 'the letter of every true option, in quotes, such as "a, b"'
JOINING = re.compile(r"""\band\b|[\s,;&+/.()\[\]{}"'‘’“”]+""")
# To Python, "a" and "c" is just "c", and so is ["a" and "c"] but for its brackets.
LOST_LETTER = re.compile(
    r"""^[^#\n]*=[\s(\[{]*(?:["']\w["'][\s,]*)+(?:and|or)\s*["']\w["']""", re.M
)
ONE_PAIR_OF_QUOTES = (
    "Python reads `and` between two texts as just one of them. Put all your letters inside one "
    'pair of quotes, such as "a, b".'
)


def read_ticks(answer: Any, options: Collection[str]) -> str | None:
    """Read some of the options' letters, in the form "a, c", or else return None.

    "ac", "A and c" and ["a", "c"] all do, as does a dictionary that says whether each is true.
    """
    if hasattr(answer, "to_dict") and getattr(answer, "dtype", None) == "bool":  # a Series
        answer = answer.to_dict()
    if isinstance(answer, Mapping):
        if not all(is_true in (True, False) for is_true in answer.values()):
            return None
        answer = [letter for letter, is_true in answer.items() if is_true]
    is_many = isinstance(answer, Iterable) and not isinstance(answer, str)
    items = list(answer) if is_many and hasattr(answer, "__len__") else [answer]
    if not all(isinstance(item, str) for item in items):
        return None
    letters = set(JOINING.sub("", " ".join(items).casefold()))
    return join_ticks(letters) if letters <= set(options) else None


def join_ticks(letters: Iterable[str]) -> str:
    """Write some letters as they are stored and shown."""
    return ", ".join(sorted(letters))


def split_ticks(ticks: str) -> set[str]:
    """List the letters of an answer that `read_ticks` has read."""
    return set(ticks.split(", ")) - {""}

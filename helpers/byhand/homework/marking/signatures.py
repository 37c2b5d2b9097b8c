"""Hide the name or id with which a student signed a written answer."""

import re
import unicodedata

from byhand.homework.grade.match_students import WORD, words
from byhand.homework.grade.student import Student

HIDDEN = "[name]"
SHORTEST = 4  # characters, in a name or a number that is hidden
SHORTEST_LOGIN = 3  # any shorter could be a symbol, such as sd or r2
MOST_WORDS = 8  # in a name


def without_signature(text: str, student: Student) -> str:
    # An LMS's own number for a student could as well be one of their results.
    ids = {student.work.student_id, *(one for one in student.logins if not one.isdigit())}
    ids |= {one.partition("@")[0] for one in ids}
    for one in sorted(ids, key=len, reverse=True):
        if len(one) >= (SHORTEST if one.isdigit() else SHORTEST_LOGIN):
            text = re.sub(rf"(?<!\w){re.escape(one)}(?!\w)", HIDDEN, text, flags=re.IGNORECASE)
    return _without_name(unicodedata.normalize("NFC", text), words(student.name))


def _without_name(text: str, name: list[str]) -> str:
    found = list(WORD.finditer(text))
    plain, whole = ["".join(words(one[0])) for one in found], "".join(name)
    end = len(found)
    while end:  # from the end, so that the places of the earlier words hold
        starts = range(max(end - MOST_WORDS, 0), end) if plain[end - 1] in whole else ()
        start = next((at for at in starts if _is_name(plain[at:end], name)), None)
        if start is not None:
            text = text[: found[start].start()] + HIDDEN + text[found[end - 1].end() :]
        end = end - 1 if start is None else start
    return text


def _is_name(run: list[str], name: list[str]) -> bool:
    """One word of a name may be any word, so it takes two. Canvas runs them all together."""
    letters = "".join(run)
    turned = ("".join(run[at:] + run[:at]) for at in range(len(run)))
    fits = "".join(name) in turned or (len(set(run)) > 1 and set(run) <= set(name))
    return fits and len(letters) >= SHORTEST and letters.isalpha()

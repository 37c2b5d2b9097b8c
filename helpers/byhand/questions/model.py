"""A question as plain data, whether it comes from a lesson or from a homework."""

import json
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

ROUNDED = "rounded along the way"  # the one mistake that leaves an answer nearly right
# Slips that any working invites. To make one in two questions may be to make two mistakes.
BROAD = frozenset(
    {
        *("wrong variable", "wrong group", "wrong model", "n of other data", "another coefficient"),
        *(
            "subtraction reversed",
            "fraction upside down",
            "no square root",
            "not squared",
            "sign lost",
        ),
        *("factor left out", "not taken from 1", "not standardised", "no centring"),
    }
)
WITH_OPTIONS = ("choice", "select_all")


class Mistake(NamedTuple):
    """A way of going wrong. One name means one mistake, in whichever question it is made."""

    name: str
    explanation: str

    @property
    def id(self) -> str:
        return re.sub(r"\W+", "-", self.name.casefold()).strip("-")


class Wrong(NamedTuple):
    """The answer that a mistake leads to."""

    mistake: Mistake
    value: Any


@dataclass
class Key:
    """Everything that the marker needs, for one version of a question.

    | kind       | right                                  | parts               |
    | number     | a float, or an int if it must be whole |                     |
    | interval   | [low, high]                            |                     |
    | choice     | a letter or a word                     |                     |
    | select_all | the true options' letters, as "a, c"   |                     |
    | blanks     |                                        | a key for each gap  |
    | function   |                                        | a key for each call |

    A select-all's `wrong` has each letter once: the mistake of leaving it if it is true, or of
    ticking it if it is false.
    """

    kind: str
    right: Any = None
    wrong: list[Wrong] = field(default_factory=list)
    within: float = 0.0  # an absolute tolerance, as a simulation needs
    accept: list[Any] = field(default_factory=list)  # other values that are right too
    options: list[str] = field(default_factory=list)
    because: str = ""  # what a right answer is told
    quantity: str = ""  # its name in the catalogue, if it has one
    data: str = ""  # the table that the question is about, as CSV
    given: dict[str, float] = field(default_factory=dict)  # values for a reader with a calculator
    needs_python: bool = False
    parts: list["Key"] = field(default_factory=list)
    label: str = ""  # of one call of a function, such as "the golf data"
    arguments: list[Any] = field(default_factory=list)  # of that call; a list is a column
    # Derived from the solution's code. For a function, each value lists the result of every call.
    slips: list[Wrong] = field(default_factory=list)
    measure: str = ""  # names the answer's limits, if its quantity does not
    allows_rounding: bool = False  # whether `within` is for rounded steps, and not for luck
    case: Any = field(default=None, repr=False, compare=False)  # a quantity's data; not stored

    def to_json(self) -> dict[str, Any]:
        """The fields that are set, in types that JSON keeps."""
        wrong = [{**one.mistake._asdict(), "value": one.value} for one in self.wrong]
        values: dict[Mistake, list[Any]] = {}
        for mistake, value in self.slips:
            values.setdefault(mistake, []).append(value)
        # The values go on one line, or a lesson's file would be mostly a column of numbers.
        slips = [[*mistake, json.dumps(listed)] for mistake, listed in values.items()]
        parts = [part.to_json() for part in self.parts]
        given = list(map(list, self.given.items()))  # a saved notebook would sort a dictionary
        fields = vars(self) | {"wrong": wrong, "slips": slips, "parts": parts, "given": given}
        fields["case"] = None
        return {
            name: value
            for name, value in fields.items()
            if value or (name == "right" and value is not None)
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Key":
        wrong = [
            Wrong(Mistake(one["name"], one["explanation"]), one["value"])
            for one in stored.get("wrong", [])
        ]
        parts = [cls.from_json(part) for part in stored.get("parts", [])]
        slips = [
            Wrong(Mistake(name, explanation), value)
            for name, explanation, values in stored.get("slips", [])
            for value in json.loads(values)
        ]
        given = dict(stored.get("given", ()))
        return cls(**{**stored, "wrong": wrong, "slips": slips, "parts": parts, "given": given})


@dataclass
class Question:
    """What is asked, and its worked solution. These are the same in every version."""

    name: str
    kind: str  # one of a key's kinds, or "written" or "plot"
    points: float = 1
    rubric: dict[str, float] = field(default_factory=dict)
    see: str = ""  # the lesson and section that teach it
    title: str = ""
    text: str = ""  # the prompt, as Markdown
    letters: str = ""  # of the options that the prompt lists
    variable: str = ""
    solution: str = ""  # as Markdown
    source: str = ""  # the code of the answer cell, as its author wrote it
    number: str = ""  # of a lesson's exercise, such as "4.7"
    explanation: str = ""  # as Markdown, for a student who has the right answer

    @property
    def by_hand(self) -> bool:
        return self.kind in ("written", "plot")

    @property
    def has_options(self) -> bool:
        return self.kind in WITH_OPTIONS


class Exercise(NamedTuple):
    """One version of a question, ready to be marked."""

    question: Question
    key: Key


def section_reference(lesson: int, section: str) -> str:
    """Say where something is taught."""
    return f"lesson {lesson}, “{section}”"


def lesson_in(reference: str) -> int:
    """Read the lesson's number from a `section_reference`, or return 0 for an empty one."""
    found = re.match(r"lesson (\d+)", reference)
    return int(found[1]) if found else 0

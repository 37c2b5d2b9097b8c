"""What makes an exam the exam it is: its seed and its questions, stored with its keys."""

import hashlib
import json
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

from byhand.bank.notebooks import Source, find_template
from byhand.bank.versions import Version
from byhand.errors import ByhandError
from byhand.exams import choosing

FORMAT = 1
PLAN_FILE = "keys/exam.json"


@dataclass
class Plan:
    seed: str
    lessons: list[int]
    questions: list[str]  # the templates' names, in order
    minutes: int
    title: str = "Exam"
    versions: int = 4
    paper: str = "a4"
    swapped_out: list[str] = field(default_factory=list)
    digests: dict[str, list[str]] = field(default_factory=dict)  # of each question's versions

    def sources(self) -> list[Source]:
        return list(map(find_template, self.questions))

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1, ensure_ascii=False)


def new_plan(lessons: Sequence[int], names: Sequence[str], minutes: int) -> Plan:
    """Plan a balanced exam on some lessons, which holds the named questions."""
    seed = secrets.token_hex(16)
    bank, required = choosing.candidates(lessons, names)
    chosen = choosing.balanced(bank, minutes, seed, required) if bank else required
    return Plan(seed, list(lessons), [source.name for source in chosen], minutes)


def read_plan(place: Path) -> Plan:
    """Read the plan of an earlier exam, given its folder, its keys' folder or the file itself."""
    paths = (place, place / PLAN_FILE, place / Path(PLAN_FILE).name)
    if not (path := next(filter(Path.is_file, paths), None)):
        raise ByhandError(f"There is no {place / PLAN_FILE}. Give --from an exam's folder.")
    damaged = ByhandError(f"{path} is not an exam's plan, or is damaged. Put back a copy of it.")
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") > FORMAT:
            raise ByhandError(f"{path} was written by a later release of byhand. Please upgrade.")
        plan = Plan(**stored)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise damaged from None
    kinds = get_type_hints(Plan).items()
    is_whole = all(_is_a(getattr(plan, name), kind) for name, kind in kinds)
    if not (is_whole and plan.questions and plan.paper.isalnum()):
        raise damaged
    return plan


def edit(plan: Plan, swaps: Sequence[str], drops: Sequence[int], adds: Sequence[str]) -> None:
    """Change some of a plan's questions. Numbers are those that they had before the change."""
    slots: list[str | None] = [*plan.questions]
    named = [swap.partition("=")[::2] for swap in swaps]
    used = {*plan.questions, *plan.swapped_out, *adds, *(name.strip() for _, name in named)}
    for number, name in named:
        old = plan.questions[place := _place(plan, number)]
        new = (
            find_template(name.strip())
            if name
            else choosing.replacement(find_template(old), used, plan.seed)
        )
        slots[place] = new.name
        used.add(new.name)
        plan.swapped_out.append(old)
    for dropped in drops:
        slots[_place(plan, str(dropped))] = None
    plan.questions = [*filter(None, slots), *(find_template(name).name for name in adds)]
    if twice := [name for name in plan.questions if plan.questions.count(name) > 1]:
        raise ByhandError(f"{twice[0]!r} would be in the exam twice. Choose another question.")
    if not plan.questions:
        raise ByhandError("That would leave the exam with no questions.")


def digest(versions: Iterable[Version]) -> str:
    """Sum up what some versions ask, and their answers, in a few characters."""
    asked = [
        (one.fingerprint, one.options, one.question.points, _short(one.key.right))
        for one in versions
    ]
    return hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:8]


def changed_questions(plan: Plan, digests: dict[str, list[str]]) -> list[int]:
    """List the numbers of the questions that no longer come out as they did."""
    return [
        number
        for number, name in enumerate(plan.questions, start=1)
        if any(a != b for a, b in zip(plan.digests.get(name, []), digests[name], strict=False))
    ]


def _is_a(value: Any, kind: Any) -> bool:
    """Test a value from JSON against a type, and so too whatever it holds."""
    if not isinstance(value, get_origin(kind) or kind):
        return False
    items = value.values() if isinstance(value, dict) else value if get_args(kind) else ()
    return all(_is_a(item, get_args(kind)[-1]) for item in items)


def _place(plan: Plan, number: str) -> int:
    if not number.strip().isdecimal() or not 1 <= int(number) <= len(plan.questions):
        raise ByhandError(
            f"The exam has no question {number}. Its questions are 1 to {len(plan.questions)}."
        )
    return int(number) - 1


def _short(answer: float | str) -> str:
    # The last digits of a result differ between machines.
    return answer if isinstance(answer, str) else f"{answer * (1 + 1e-12):.6g}"

"""Read the working in the cell that has called `bh.check`."""

import ast
import linecache
from types import FrameType
from typing import Any, NamedTuple

from byhand.errors import ByhandError
from byhand.notebook.cells import answer_calls
from byhand.questions import stored
from byhand.questions.marker import UNRECOGNISED, Verdict
from byhand.questions.model import Exercise, Key
from byhand.questions.steps import find_step


class Working(NamedTuple):
    code: str  # the cell as far as its check, with the answer as its last line
    namespace: dict[str, Any]


def store_slips(key: Key, name: str, caller: FrameType) -> None:
    """Add to a new key the slips in its solution."""
    from byhand.questions.slips import add_slips  # only `byhand refresh` needs the catalogue

    if working := _working(name, caller):
        add_slips(key, *working)


def with_steps(verdict: Verdict, exercise: Exercise, answer: Any, caller: FrameType) -> Verdict:
    """Add to the verdict on a wrong answer what its `# Step` variables show."""
    question, key = exercise
    # A mistake can land near the answer, and pass for rounding.
    is_in_doubt = verdict.status == "wrong" or verdict.code in ("rounding", "close")
    if not is_in_doubt or not (working := _working(question.name, caller)):
        return verdict
    steps = find_step(key, answer, _up_to_check(question.source, question.name), *working)
    message, code = verdict.message, verdict.code
    if steps.blame:  # then there is no need to print them all
        message = message.removesuffix(UNRECOGNISED.message)
        code = "step" if code == "unrecognised" else code
    return verdict._replace(code=code, message=f"{steps} {message}".strip())


def _working(name: str, caller: FrameType) -> Working | None:
    if caller.f_locals is not caller.f_globals:
        return None
    # IPython puts each cell's code where tracebacks look for it.
    code = _up_to_check("".join(linecache.getlines(caller.f_code.co_filename)), name)
    return Working(code, caller.f_globals) if code else None


def _up_to_check(source: str, name: str) -> str:
    try:
        calls = answer_calls(source)
    except ByhandError:
        return ""
    for call in calls:
        if stored.checked_name(call) == name and len(call.args) > 1 and call.col_offset == 0:
            return "\n".join([*source.splitlines()[: call.lineno - 1], ast.unparse(call.args[1])])
    return ""

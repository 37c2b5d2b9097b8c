"""Cut an error's report down to the student's own lines, and say in a sentence what it means."""

import builtins
import linecache
import re
import textwrap
import traceback
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from types import FrameType, TracebackType
from typing import Any

import pandas as pd

from byhand.display import code_spans, emit
from byhand.errors import ByhandError, suggest
from byhand.notebook import names

MOST_FRAMES = 3
MOST_MESSAGE_LINES = 10
RED, PLAIN = "\x1b[31m", "\x1b[39m"
# Not a template, since a kernel that runs a homework may lack Jinja.
NOTE = (
    '<div class="byhand-note" role="note" '
    'style="border-left: 4px solid #E69F00; padding: 0.4em 0.8em; max-width: 46em">{}</div>'
)
QUOTED = re.compile(r"""['`]([^'`\n]+)['`]""")
# What Python's own message means, where the message alone is enough to tell.
MEANINGS = {
    r"'(.)' was never closed": "The marked `{0}` has no closing bracket to match it.",
    r"incomplete input|unexpected EOF": "The cell ends too soon. A bracket has not been closed.",
    r"unmatched '(.)'|closing parenthesis '(.)'": (
        "The marked `{0}` has no opening bracket of its kind before it. Count them in pairs."
    ),
    r"unterminated .*string": "Some text has a quotation mark at one end only.",
    r"invalid character '(.)'": (
        "Python cannot read `{0}`, which may have been pasted from a document. Type it again."
    ),
    r"invalid decimal literal": (
        "A name follows a number directly. Is a `*` missing, as in `3 * x`, or a bracket, as in "
        "`(x**2).sum()`?"
    ),
    r"forgot a comma": (
        "Two things stand side by side with nothing between them. Is a comma or a `*` missing?"
    ),
    r"^(?:Indentation|Tab)Error": (
        "The lines are not lined up. Start those inside a function with four spaces, and the "
        "others with none."
    ),
    r"^SyntaxError": "Python cannot read this line. Look at the marked place, and just before it.",
    r"^TypeError.*(?:'method'|'function'|builtin_function)|'(?:function|method)' object has no": (
        "A method or function is used without being run. Add its round brackets, as in `.mean()`."
    ),
    r"for \^|\br?xor\b|bitwise_xor|'r?xor'": "`^` does not mean a power in Python. Write `**`.",
    r"'(?:DataFrame|Series)' object is not callable": (
        "Round brackets follow a table or a column. Take a column with square ones, as in "
        '`golf["speed"]`, and multiply with `*`.'
    ),
    r"object is not callable": (
        "Round brackets follow something that is not a function. Is a `*` missing before them, or "
        "is this a stored value, which takes none?"
    ),
    r"'NoneType'": "A value here is `None`, as `print` gives, or a function with no `return`.",
    r"^TypeError.*missing \d+ required": "The call lacks an input, which the line above names.",
    r"^TypeError.*(?:'str'|\bstring\b|\bstr\b)": (
        "Text is used where a number is needed. Check the quotation marks, and the column."
    ),
    r"truth value of a (?:Series|DataFrame)": (
        "`and`, `or` and `if` cannot test a whole column. Choose rows with `.query(...)`."
    ),
    r"^CrossCheckError": (
        "If you have not changed this cell, a variable that it uses is no longer the lesson's. "
        "Give your own variables other names, then restart the kernel and run all cells."
    ),
    r"^ZeroDivisionError": "Something is divided by 0. Print the divisor, and check its brackets.",
}


def shorten(shell: Any) -> None:
    """Make a kernel report errors briefly. `%tb` still shows the last one in full."""

    def report(shell: Any, kind: type, error: Any, trace: TracebackType, **options: Any) -> None:
        error._render_traceback_ = lambda: short_report(error, shell.user_ns)
        shell.showtraceback((kind, error, trace))
        del error._render_traceback_

    shell.set_custom_exc((Exception,), report)


def explain_errors(shell: Any) -> None:
    """Shorten each error and say what it means, in a notebook that has no lesson to watch."""
    shorten(shell)
    shell.events.register("post_run_cell", _explain_failure)


def show_note(text: str) -> None:
    if text:
        emit(text, NOTE.format(code_spans(text)))


def _explain_failure(result: Any) -> None:
    from IPython import get_ipython

    if result and (error := result.error_before_exec or result.error_in_exec):
        show_note(explain(error, result.info.raw_cell, get_ipython().user_ns))


def short_report(error: BaseException, namespace: dict[str, Any]) -> list[str]:
    """List the lines of the notebook that led to an error, and then the error."""
    lines = [
        f"----> {number} {code}"
        + ("" if frame.f_code.co_name.startswith("<") else f"    (in {frame.f_code.co_name})")
        for frame, number, code in _own_lines(error, namespace)
    ]
    said = str(error).strip().splitlines()[:MOST_MESSAGE_LINES]
    message = "\n".join(line if len(line) < 400 else textwrap.shorten(line, 400) for line in said)
    shown = list(dict.fromkeys(lines))[-MOST_FRAMES:]
    return [*shown, "", f"{RED}{type(error).__name__}{PLAIN}: {message}"]


def explain(error: BaseException, code: str, namespace: dict[str, Any]) -> str:
    """Say what an error means, or return nothing where its own message is the best there is."""
    said = f"{type(error).__name__}: {error}"
    if isinstance(error, KeyboardInterrupt):
        return ""
    if not isinstance(error, SyntaxError):
        if blank := _blank_in(error, code, namespace):
            return blank
        if isinstance(error, ByhandError):
            return ""
        if found := _wrong_label(error, namespace) or _wrong_name(error, code, namespace):
            return found
    for pattern, meaning in MEANINGS.items():
        if match := re.search(pattern, said):
            return meaning.format(*filter(None, match.groups()))
    return ""


def _own_lines(
    error: BaseException, namespace: dict[str, Any]
) -> Iterator[tuple[FrameType, int, str]]:
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace:
            yield frame, number, linecache.getline(frame.f_code.co_filename, number).strip()


def _read_by_failing_statement(
    error: BaseException, code: str, namespace: dict[str, Any]
) -> frozenset[str]:
    line = next((number for _, number, _ in _own_lines(error, namespace)), 0)
    # IPython numbers a cell's lines from the first that is not empty.
    for node, reads, _ in names.statements(re.sub(r"\A\s*\n", "", code)):
        if node.lineno <= line <= (node.end_lineno or 0):
            return reads
    return frozenset()


def _blank_in(error: BaseException, code: str, namespace: dict[str, Any]) -> str:
    for name in sorted(_read_by_failing_statement(error, code, namespace)):
        if namespace.get(name) is ... and not isinstance(error, NameError):
            return f"`{name}` is still `...`. Replace those dots with your own code."
    if "ellipsis" in str(error).casefold():
        return "A `...` is still there. Replace those dots with your own code."
    return ""


def _wrong_label(error: BaseException, namespace: dict[str, Any]) -> str:
    """Explain a failed look-up in whichever table or column a library was handed."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    handed = (v for f in frames if f.f_globals is not namespace for v in [*f.f_locals.values()])
    table = next((one for one in handed if isinstance(one, pd.DataFrame | pd.Series)), None)
    if table is None or isinstance(error, AttributeError | TypeError):
        return ""
    labels = table.columns if isinstance(table, pd.DataFrame) else table.index
    key = error.args[0] if isinstance(error, KeyError) and error.args else None
    if isinstance(key, tuple) and isinstance(table, pd.DataFrame):
        return 'Several columns need two pairs of square brackets, as in `table[["a", "b"]]`.'
    files = {frame.f_code.co_filename for frame in frames if frame.f_globals is namespace}
    written = "".join(line for file in files for line in linecache.getlines(file))
    for wanted in QUOTED.findall(str(error)):
        is_text = re.search(rf"""["'][^"'\n]*(?<!\w){re.escape(wanted)}(?!\w)""", written)
        is_lookup = key is not None or re.search("not defined|not interpret", str(error))
        if is_text and is_lookup and wanted not in labels:
            kind = "column" if isinstance(table, pd.DataFrame) else "entry"
            return f"There is no {kind} called `{wanted}` here. {suggest(wanted, labels, most=8)}"
    if isinstance(key, int):
        return f"Nothing here has the label {key}. To go by position, write `.iloc[{key}]`."
    return ""


def _wrong_name(error: BaseException, code: str, namespace: dict[str, Any]) -> str:
    if isinstance(error, AttributeError) and error.name and not callable(error.obj):
        columns = list(error.obj.columns) if isinstance(error.obj, pd.DataFrame) else []
        near = _nearest(error.name, [*map(str, columns), *dir(error.obj)])
        if error.obj is not None:
            return f"What stands before the dot has no `{error.name}`. {near}".strip()
    if isinstance(error, TypeError) and "not callable" in str(error):
        for name in _read_by_failing_statement(error, code, namespace) & vars(builtins).keys():
            if not callable(namespace.get(name, len)):
                return (
                    f"`{name}` is one of Python's functions, but a variable has taken its name. "
                    "Give yours another name, then restart the kernel and run all cells."
                )
    if not (isinstance(error, NameError) and error.name):
        return ""
    name = error.name
    tables = {
        table: value
        for table, value in namespace.items()
        if table[0] != "_" and isinstance(value, pd.DataFrame) and name in value.columns
    }
    if tables:
        table = next((one for one in tables if one in names.inputs([code])), list(tables)[-1])
        return f'`{name}` is a column, not a variable. Write `{table}["{name}"]`.'
    near = _nearest(name, [*namespace, *vars(builtins)]) if len(name) > 2 else ""
    otherwise = f'Set it first or, if it is meant as text, write `"{name}"`.'
    return f"Nothing is called `{name}`. {near or otherwise}"


def _nearest(wanted: str, choices: Iterable[str]) -> str:
    """Offer the names that are spelt most like one, or that have it as a word."""
    public = {choice.casefold(): choice for choice in choices if not choice.startswith("_")}
    longer = [key for key in public if wanted.casefold() in key.split("_")]
    near = get_close_matches(wanted.casefold(), public, n=1, cutoff=0.75) or longer[:3]
    return f"Did you mean {' or '.join(f'`{public[key]}`' for key in near)}?" if near else ""

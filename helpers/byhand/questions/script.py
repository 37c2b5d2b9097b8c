"""Run a solution again with some statements replaced, without disturbing the notebook it is in.

A statement runs only if the wanted value depends on it, and only once for the same inputs. So
nothing is drawn, and trying a hundred edits of a solution costs little more than their last lines.
"""

import ast
import contextlib
import copy
import importlib
import io
import random
import re
import sys
import time
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import CodeType, FunctionType
from typing import Any

import numpy as np
import pandas as pd

from byhand.errors import ByhandError

MUTATING_METHODS = {
    *("append", "extend", "insert", "add", "update", "pop", "remove", "discard", "clear"),
    *("sort", "reverse", "fill", "setdefault"),
}
MUTABLE = (pd.DataFrame, pd.Series, np.ndarray, list, dict, set)
GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
NUMBERS = frozenset({int, float, np.int64, np.float64})
FUNCTIONS = (ast.FunctionDef, ast.Lambda)
ANSWER = "__answer__"
CLOCK = "__check_clock__"


class TooSlowError(Exception):
    """A run has used up its time."""


class Statement:
    """One top-level statement, with the names that it reads, sets and changes in place."""

    def __init__(self, node: ast.stmt, *, is_given: bool = False) -> None:
        self.node = node
        self.is_given = is_given  # students run it as it stands, so they make no slip in it
        self.reads: set[str] = set()
        self.writes: set[str] = set()
        self.mutates: set[str] = set()
        self.defines_function = False
        self._scan(node, set())
        self.writes |= self.mutates
        if isinstance(node, ast.If | ast.For | ast.While | ast.Try | ast.AugAssign):
            self.reads |= self.writes  # the old value may survive

    @cached_property
    def code(self) -> CodeType:
        module = ast.Module([replaced(self.node, {})], [])
        for loop in ast.walk(module):
            if isinstance(loop, ast.For | ast.While):
                loop.body.insert(0, ast.parse(f"{CLOCK}()").body[0])
        return compile(ast.fix_missing_locations(module), "<solution>", "exec")

    def _scan(self, node: ast.AST, local: set[str], in_function: bool = False) -> None:
        match node:
            case ast.Name(id=name, ctx=context):
                if name not in local:
                    (self.reads if isinstance(context, ast.Load) else self.writes).add(name)
                return
            case ast.Constant(value=str(text)) if "~" in text or "@" in text:
                self.reads.update(re.findall(r"\w+", text))  # a model formula, or a query
            case ast.ImportFrom(module=str(module), names=[ast.alias(name="*")]):
                self.writes.update(dir(importlib.import_module(module)))
            case ast.alias():
                self.writes.add(node.asname or node.name.partition(".")[0])
            case ast.FunctionDef() | ast.ClassDef() | ast.Lambda():
                if not in_function and not isinstance(node, ast.Lambda):
                    self.writes.add(node.name)
                self.defines_function = in_function = True
                local = local | bound_in(node)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                self._scan(node.generators[0].iter, local)
                local = local | bound_in(node)
        if not in_function:
            self.mutates.update(filter(None, map(_root_name, _changed_by(node))))
        for child in ast.iter_child_nodes(node):
            self._scan(child, local, in_function)


class Pinned(Statement):
    """A stand-in for a statement, which sets some names to fixed values."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        super().__init__(ast.Pass())
        self.values, self.writes = dict(values), set(values)


Edit = Mapping[int, Statement]  # replacements, by position


class Script:
    """A sequence of statements, and which of them each one depends on."""

    def __init__(self, statements: Iterable[Statement]) -> None:
        self.statements = list(statements)
        self.writers: list[dict[str, int]] = [{}]  # before each position: who last set each name
        self._reads: dict[tuple[int, Statement], list[str]] = {}
        generators: set[str] = set()
        for position, statement in enumerate(self.statements):
            statement.writes |= statement.reads & generators  # drawing moves a generator on
            match statement.node:
                case ast.Assign(value=ast.Call(func=ast.Attribute(attr="default_rng"))):
                    generators |= statement.writes
            self.writers.append(self.writers[-1] | dict.fromkeys(statement.writes, position))

    def reads(self, position: int, statement: Statement) -> list[str]:
        """List the names that a statement reads, itself or through the functions that it calls."""
        if not statement.reads:  # as with a student's value, which is not worth keeping
            return []
        if (names := self._reads.get((position, statement))) is None:
            names = self._reads[position, statement] = sorted(self._reached(position, statement))
        return names

    def _reached(self, position: int, statement: Statement) -> set[str]:
        names, waiting = set(), list(statement.reads)
        while waiting:
            if (name := waiting.pop()) not in names:
                names.add(name)
                writer = self.writers[position].get(name)
                if writer is not None and self.statements[writer].defines_function:
                    waiting += self.statements[writer].reads
        return names

    def needs(self, position: int, edit: Edit | None = None) -> set[int]:
        """List the positions of a statement and of all that it depends on."""
        needed = {position}
        for at in range(position, -1, -1):
            if at in needed:
                names = self.reads(at, (edit or {}).get(at, self.statements[at]))
                needed.update(self.writers[at][name] for name in names if name in self.writers[at])
        return needed


@dataclass(eq=False)
class Result:
    names: dict[str, Any]
    seconds: float = 0.0


@dataclass
class Clock:
    """A limit on processor time. It is apart from its run, which a cycle would keep alive."""

    deadline: float = float("inf")

    def check(self) -> float:
        """Read the time, if there is any left."""
        if (now := time.process_time()) > self.deadline:
            raise TooSlowError
        return now


class Run:
    """A script, on copies of the variables in a namespace. Use it inside `quietly()`."""

    def __init__(self, script: Script, namespace: Mapping[str, Any], **helpers: Any) -> None:
        self.script, self.namespace, self.helpers = script, namespace, helpers
        self.clock = Clock()
        self._globals: dict[str, Any] = {}
        self._copies: dict[str, Any] = {}
        self._results: dict[tuple, Result] = {}
        self._numbers: dict[tuple, Result] = {}

    def allow(self, seconds: float) -> None:
        """Limit the processor time of what is run from now on."""
        self.clock.deadline = time.process_time() + seconds

    def result(
        self, position: int, edit: Edit | None = None, known: Mapping[int, Result] | None = None
    ) -> Result:
        """Run one statement, after those that it depends on and whose results are not `known`."""
        return self._result(position, edit or {}, dict(known or {}))

    def _result(self, position: int, edit: Edit, done: dict[int, Result]) -> Result:
        statement = edit.get(position) or self.script.statements[position]
        writers, names = self.script.writers[position], self.script.reads(position, statement)
        inputs = {
            name: done.get(writers[name]) or self._result(writers[name], edit, done)
            for name in names
            if name in writers
        }
        key = (statement, *inputs.values())
        if (result := self._results.get(key)) is None:
            values = {name: one.names[name] for name, one in inputs.items() if name in one.names}
            result = self._shared(position, self._execute(position, statement, names, values))
            self._results[key] = result
        done[position] = result
        return result

    def _shared(self, position: int, result: Result) -> Result:
        """Give edits that come to the same numbers one result, so that what follows runs once."""
        found = [(name, type(value), value) for name, value in result.names.items()]
        if all(kind in NUMBERS and value for _, kind, value in found):  # -0.0 would pass for 0.0
            return self._numbers.setdefault((position, *found), result)
        return result

    def _execute(
        self, position: int, statement: Statement, reads: list[str], values: dict[str, Any]
    ) -> Result:
        if isinstance(statement, Pinned):
            return Result(statement.values)
        for name in reads:
            self._copy_in(name)
        scope = self._globals
        scope.clear()
        scope.update(self._copies | values | self.helpers | {CLOCK: self.clock.check})
        for name in scope.keys() & reads:
            if name in statement.mutates or isinstance(scope[name], GENERATORS):
                scope[name] = _copied(scope[name])
        code, start = statement.code, self.clock.check()
        exec(code, scope)
        writes = statement.writes | self.script.statements[position].writes
        names = {name: scope[name] for name in sorted(writes) if name in scope}
        return Result(names, time.process_time() - start)

    def _copy_in(self, name: str) -> None:
        if name in self._copies or name not in self.namespace:
            return
        value = self._copies[name] = _copied(self.namespace[name])
        if isinstance(value, FunctionType) and value.__globals__ is self.namespace:
            rebound = FunctionType(
                value.__code__, self._globals, name, value.__defaults__, value.__closure__
            )
            rebound.__kwdefaults__ = value.__kwdefaults__
            self._copies[name] = rebound
            for used in _names_in_code(value.__code__):
                self._copy_in(used)


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """Drop all output, warnings and new figures, and leave the shared random state as it was."""
    with contextlib.ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(np.errstate(all="ignore"))
        stack.enter_context(contextlib.redirect_stdout(io.StringIO()))
        stack.enter_context(contextlib.redirect_stderr(io.StringIO()))
        if "IPython" in sys.modules:
            from IPython.utils.capture import capture_output

            stack.enter_context(capture_output(stdout=False, stderr=False))
        plt = sys.modules.get("matplotlib.pyplot")
        figures = set(plt.get_fignums()) if plt else set()
        try:
            yield
        finally:
            if plt:
                for number in set(plt.get_fignums()) - figures:
                    plt.close(number)


def solution_in(code: str) -> list[Statement]:
    """Read code whose last line gives an answer. The last statement returned sets `ANSWER`."""
    body = ast.parse(code).body
    match body[-1:]:
        case [ast.Expr(value=answer)]:
            body.pop()
        case [ast.Assign(targets=[answer])]:
            pass
        case _:
            raise ByhandError("The last line of a solution must give its answer.")
    body += ast.parse(f"{ANSWER} = {ast.unparse(answer)}").body
    return [Statement(node) for node in body]


def replaced(node: Any, changes: Mapping[ast.AST, ast.AST]) -> Any:
    """Copy a syntax tree, with some of its nodes replaced."""
    if isinstance(node, list):
        return [replaced(item, changes) for item in node]
    if not isinstance(node, ast.AST):
        return node
    if node in changes:
        return changes[node]
    return type(node)(**{name: replaced(part, changes) for name, part in ast.iter_fields(node)})


def bound_in(node: ast.AST) -> set[str]:
    return {
        part.arg if isinstance(part, ast.arg) else part.id
        for part in ast.walk(node)
        if isinstance(part, ast.arg)
        or (isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store))
    }


def _changed_by(node: ast.AST) -> list[ast.expr]:
    """List the expressions whose values a node may change in place."""
    match node:
        case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
            return [node.value]
        case ast.AugAssign():
            return [node.target]
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr="shuffle"), args=arguments)):
            return arguments
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner, attr=method)) as call):
            in_place = any(keyword.arg == "inplace" for keyword in call.keywords)
            return [owner] if in_place or method in (*MUTATING_METHODS, "fit") else []
        case ast.Expr(value=ast.Call(func=ast.Name(id=function), args=arguments)):
            return [] if function in ("print", "display") else arguments
    return []


def _root_name(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _names_in_code(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in_code(constant)


def _copied(value: Any) -> Any:
    """Copy data, random generators and the notebook's own objects. Share modules and results."""
    if isinstance(value, MUTABLE + GENERATORS) or type(value).__module__ == "__main__":
        return copy.deepcopy(value)
    return value

"""Generate fair versions of a template."""

import hashlib
import itertools
import numbers
import statistics
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from string import ascii_lowercase
from types import CodeType
from typing import Any, Literal

import jinja2

from byhand.bank import printing, rounding, slips, wording
from byhand.bank.authoring import RejectedError, Template
from byhand.bank.notebooks import Source
from byhand.errors import ByhandError
from byhand.questions.model import Key, Question
from byhand.questions.ranges import NEAR, is_near

Use = Literal["practice", "assessment"]
PATIENCE = 400  # draws in a row that give nothing new


@dataclass
class Version:
    """A question with its own numbers. Its text names each figure as `attachment:NAME`."""

    question: Question
    key: Key
    options: list[str]  # as Markdown, in the order of their letters
    figures: dict[str, str]  # as SVG, by name
    source: Source = field(repr=False)
    names: dict[str, Any] = field(repr=False)  # the variables that its solution started from

    @property
    def fingerprint(self) -> str:
        """The same for two versions that differ only in the order of their options."""
        shown = [self.question.text, *sorted(self.options), *self.figures.values()]
        return hashlib.sha256("\n".join(shown).encode()).hexdigest()[:16]

    @property
    def use(self) -> Use:
        """A quarter of all versions are for practice, and none of those is ever in an exam."""
        return "assessment" if int(self.fingerprint, 16) % 4 else "practice"

    def add_slips(self, *, every: bool = False) -> None:
        """Add to a number's key the wrong values that slips in its working lead to.

        A list that someone reads has only the likeliest. One that a program searches has `every`.
        """
        if self.key.kind != "number":
            return
        if every:
            slips.derive_slips(self.key, self.source.working, self.names, self.question.text)
        else:
            slips.replay_slips(self.key, self.source.working, self.names)


def versions(source: Source, use: Use, seed: object) -> Iterator[Version]:
    """Yield different versions of a template, until it has no more to give."""
    seen: set[str] = set()
    reasons: Counter[str] = Counter()
    last_found = 0
    for draw in itertools.count():
        if draw - last_found > PATIENCE:
            break
        try:
            version = _draw(source, f"{seed}:{draw}")
        except RejectedError as error:
            reasons[str(error).partition(". In a notebook")[0]] += 1
            continue
        if version.use == use and version.fingerprint not in seen:
            seen.add(version.fingerprint)
            last_found = draw
            yield version
    if not seen and reasons:
        raise ByhandError(
            f"{source.name!r} gives no fair version. Most often, {reasons.most_common(1)[0][0]}."
        )


def take(
    source: Source, count: int, use: Use, seed: object, points: float | None = None
) -> list[Version]:
    """Generate so many different versions, or say that the template cannot supply them.

    With `points`, a version that is worth more or fewer is passed over.
    """
    fitting = (one for one in versions(source, use, seed) if points in (None, one.question.points))
    found = list(itertools.islice(fitting, count))
    if len(found) < count:
        raise ByhandError(
            f"{source.name!r} can supply only about {len(found)} different versions, not {count}. "
            "Ask for fewer."
        )
    return found


@cache
def usual_points(source: Source) -> float:
    """Find what most of a template's versions are worth."""
    examples = itertools.islice(versions(source, "assessment", "points"), 5)
    return statistics.mode([version.question.points for version in examples] or [1])


class _Silent(Template):
    def preview(self, key: Key) -> None:
        pass


def _draw(source: Source, seed: str) -> Version:
    try:
        names = {**source.set_up.names, "Template": lambda name, example=0: _Silent(name, seed)}
        exec(_compiled(source.draws), names)
        given = dict(names)
        text = _text(source.prompt, is_prompt=True).render(given)
        exec(_compiled(source.answer), names)
        template, key = names["q"], names["q"].key
        if key.kind == "number":
            wording.reword_catalogue(key)
            for_rounding = rounding.tolerance(source.working, given)
            if for_rounding > key.within:
                key.within, key.allows_rounding = for_rounding, True
            _require_clear_mistakes(key)
        solution = _text(source.explanation, is_prompt=False).render(names).strip()
    except RejectedError:
        raise
    except Exception as error:
        cause = error if isinstance(error, ByhandError) else f"{type(error).__name__}: {error}"
        raise ByhandError(f"{source.path.name}: {source.name!r} fails. {cause}") from error
    question = Question(
        source.name,
        key.kind,
        template.points,
        see=source.see,
        title=source.title,
        text=text,
        letters=ascii_lowercase[: len(template.options)],
        solution=printing.shortened(solution, text),
    )
    return Version(question, key, template.options, template.figures, source, given)


def _require_clear_mistakes(key: Key) -> None:
    """A mistake is recognised within twice the tolerance, so it must lie three away."""
    for mistake, value in key.wrong:
        # The marker also accepts two digits, which a mistake such as 2.399 could round to.
        passes_if_rounded = printing.significant(value) == printing.significant(key.right, 2)
        if passes_if_rounded or is_near(value, key.right, 4 * NEAR, 3 * key.within):
            raise RejectedError(f"the mistake {mistake.name!r} comes too close to the answer")


@cache
def _compiled(code: str) -> CodeType:
    return compile(code, "<template>", "exec")


@cache
def _text(markdown: str, is_prompt: bool) -> jinja2.Template:
    """Compile Markdown with `{{ name }}` in it. Other braces are TeX's, and are left alone."""

    def printed(value: Any) -> Any:
        if not isinstance(value, numbers.Real):
            return value
        if is_prompt and not printing.is_rounded(float(value)):
            raise ByhandError(
                f"Its prompt would print {value}. Round each number where it is drawn, so that "
                "the key comes from the numbers as printed."
            )
        return printing.show(value)

    environment = jinja2.Environment(
        comment_start_string="<!--",
        comment_end_string="-->",
        undefined=jinja2.StrictUndefined,
        finalize=printed,
    )
    helpers = printing.bracketed, printing.equation, printing.show, printing.significant
    return environment.from_string(markdown, {one.__name__: one for one in helpers})

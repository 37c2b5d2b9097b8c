"""Measure the share of wrong numbers that the bank explains, wherever its questions are asked.

    python -m benchmarks.explained_in_bank [--seed N] [--held-out] [--list]

Wrong answers come from one-token slips in each template's working, drawn by the rule that the
lessons' benchmark uses, and from random numbers. Practice is marked in Chromium, by its own script.
`--held-out` takes the templates that were kept aside while the explanations were worked on.
"""

import argparse
import ast
import math
import numbers
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from benchmarks.explained import COLUMN_OF, SLIPS_EACH, print_table
from benchmarks.token_slips import Slipped, slipped
from byhand.bank.notebooks import Source, templates
from byhand.bank.versions import Version, take
from byhand.display import code_spans
from byhand.drill.pools import pool, pooled_versions, unpacked, version_data
from byhand.exams import answers
from byhand.questions.marker import mark
from byhand.questions.model import Key
from byhand.questions.script import quietly
from byhand.render.chromium import find_chromium
from byhand.render.style import read_static
from tests.browser import chromium

VERSIONS = 4  # of each template, in each place
DECOYS_EACH = 50
DIGITS = (3, 5)  # most prompts ask for three
MARK_ALL = "([key, answers]) => answers.map((typed) => byhandAnswers.mark(key, [typed]))"


class Answer(NamedTuple):
    value: float
    digits: int
    slip: Slipped | None = None  # or else it is a random number

    @property
    def typed(self) -> str:
        return f"{self.value:.{self.digits}g}"


def is_held_out(source: Source) -> bool:
    return source.lesson > 11 or zlib.crc32(source.name.encode()) % 3 == 0


def worked(code: str, names: dict[str, Any]) -> Any:
    """Run some working in `names`, and return the value of its last line."""
    *steps, last = ast.parse(code).body
    with quietly():
        exec(compile(ast.Module(steps, []), "<working>", "exec"), names)
        return eval(ast.unparse(last), names)


def slipped_values(version: Version, rng: random.Random) -> Iterator[tuple[float, Slipped]]:
    """Yield what each slip gives, unless that is an error, no number or the right answer."""

    def start() -> dict[str, Any]:
        arrays = {k: one.copy() for k, one in version.names.items() if isinstance(one, np.ndarray)}
        return version.names | arrays

    working, after = version.source.working, start()
    worked(working, after)
    seen = {working}
    for slip in slipped(working, after, rng):
        if slip.code in seen:
            continue
        seen.add(slip.code)
        try:
            value = worked(slip.code, start())
            is_number = isinstance(value, numbers.Real) and math.isfinite(value)
        except Exception:
            continue
        if is_number and not isinstance(value, bool) and mark(version.key, value).code != "right":
            yield float(value), slip


def wrong_answers(version: Version, rng: random.Random) -> list[Answer]:
    slips = list(islice(slipped_values(version, rng), SLIPS_EACH))
    decoys = [version.key.right * 2 ** rng.uniform(-1, 1) for _ in range(DECOYS_EACH)]
    found = [*slips, *((value, None) for value in decoys)]
    return [Answer(value, digits, slip) for digits in DIGITS for value, slip in found]


def in_quiz(key: Key, given: list[Answer]) -> Iterator[dict[str, str]]:
    """Take the first range that holds each answer, as Moodle does."""
    spans = answers.spans(key)
    for answer in given:
        found = (span.verdict for span in spans if span.low <= float(answer.typed) <= span.high)
        verdict = next(found, None)
        yield {
            "code": verdict.code if verdict else "unrecognised",
            "html": code_spans(verdict.message) if verdict else "",
        }


def in_printed_key(key: Key, given: list[Answer]) -> Iterator[dict[str, str]]:
    """Look each answer up among the listed wrong values, as a person would, to three digits."""
    listed = {f"{value:.3g}": mistake for value, mistake in answers.wrong_values(key)}
    for answer in given:
        mistake = listed.get(f"{float(answer.typed):.3g}")
        code = "right" if mark(key, float(answer.typed)).code == "right" else "unrecognised"
        yield {
            "code": "mistake" if mistake else code,
            "html": code_spans(mistake.explanation) if mistake else "",
        }


def marked(source: Source, seed: int, page: Any) -> Iterator[tuple[str, Key, Answer, dict]]:
    """Yield each wrong answer with its place, its key and the verdict that it gets there."""
    rng = random.Random(f"{seed} {source.name}")
    stored = unpacked(pool(source))
    on_page = rng.sample(list(zip(pooled_versions(source), stored, strict=True)), VERSIONS)
    fresh = [(version, None) for version in take(source, VERSIONS, "practice", seed)]
    for place, chosen in {"Practice in a notebook": fresh, "The practice page": on_page}.items():
        for version, data in chosen:
            given, drawn = wrong_answers(version, rng), version_data(version)
            typed = [answer.typed for answer in given]
            verdicts = page.evaluate(MARK_ALL, [(data or drawn)["key"], typed])
            yield from ((place, version.key, *one) for one in zip(given, verdicts, strict=True))
    for version in take(source, VERSIONS, "assessment", seed):
        given = wrong_answers(version, rng)
        version.add_slips()
        for place, look_up in {"A Moodle quiz": in_quiz, "An exam's key": in_printed_key}.items():
            verdicts = look_up(version.key, given)
            yield from ((place, version.key, *one) for one in zip(given, verdicts, strict=True))


def is_chance(key: Key, answer: Answer, html: str) -> bool:
    """Test whether every cause that is given leads to another value than the slip's, unrounded."""
    return not any(
        math.isclose(value, answer.value, rel_tol=1e-5, abs_tol=1e-9)
        and code_spans(mistake.explanation) in html
        for mistake, value in (*key.wrong, *key.slips)
    )


@contextmanager
def marking_page() -> Iterator[Any]:
    """Open a page in Chromium that has practice's own script for marking."""
    with chromium(find_chromium()) as browser:
        page = browser.new_page()
        page.add_script_tag(content=str(read_static("render", "answers.js")))
        yield page


def main(seed: int, held_out: bool, listing: bool) -> None:
    sources = [one for one in templates() if one.kind == "number" and is_held_out(one) == held_out]
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    by_chance: dict[str, Counter[int]] = defaultdict(Counter)
    with marking_page() as page:
        for source in sources:
            for place, key, answer, verdict in marked(source, seed, page):
                if (code := verdict["code"]) == "right":
                    continue
                column, row = COLUMN_OF.get(code, 1), f"{place}, {answer.digits} digits"
                if not answer.slip:
                    counts[f"Random numbers: {row}"][column] += 1
                    continue
                counts[row][column] += 1
                by_chance[row][column] += is_chance(key, answer, verdict["html"])
                if row == "Practice in a notebook, 3 digits":
                    counts[f"{row}: {answer.slip.kind.lower()}"][column] += 1
                    if listing:
                        said = (answer.slip.described, answer.typed, code, verdict["html"])
                        luck = ["by chance"] * (
                            column in (0, 2) and is_chance(key, answer, said[-1])
                        )
                        print(source.name, *said, *luck, sep=" | ")
    print(f"{len(sources)} templates\n")
    print_table(counts)
    for row, chance in sorted(by_chance.items()):
        named, suggested = (f"{chance[column]} of {counts[row][column]}" for column in (0, 2))
        print(f"{row}: {named} named causes and {suggested} suggested ones give another value.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--list", action="store_true", dest="listing")
    main(**vars(parser.parse_args()))

"""Measure the share of model-written wrong numbers that the bank explains.

    python -m benchmarks.cold_in_bank [--list]

Each set answers one version of every numerical template that has no figure, and was written from
the printed question alone. `--list` prints each cause beside what is said of it.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from benchmarks.explained import COLUMN_OF, print_table
from benchmarks.explained_in_bank import MARK_ALL, Answer, in_printed_key, in_quiz, marking_page
from byhand.bank.notebooks import find_template
from byhand.bank.versions import Version, take
from byhand.drill.pools import version_data

# Each set's file, and the seed of the versions that it answers.
SETS = {
    "First set": ("cold_bank_answers.json", "cold 1"),
    "Second set": ("cold_bank_answers_2.json", "cold 2"),
}


def verdicts(version: Version, typed: list[str], page: Any) -> Iterator[tuple[str, list[dict]]]:
    """Yield each place where a question is asked, with its verdicts on some answers."""
    given = [Answer(float(text), digits=12) for text in typed]
    version.add_slips()
    yield "Moodle", list(in_quiz(version.key, given))
    yield "an exam's key", list(in_printed_key(version.key, given))
    yield "practice", page.evaluate(MARK_ALL, [version_data(version)["key"], typed])


def main(listing: bool) -> None:
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    with marking_page() as page:
        for title, (file, seed) in SETS.items():
            written = json.loads(Path(__file__).with_name(file).read_text(encoding="utf-8"))
            for name, group in groupby(written, key=lambda answer: answer["template"]):
                (version,) = take(find_template(name), 1, "assessment", seed)
                answers = [one for one in group if one["version"] == version.fingerprint]
                for place, found in verdicts(version, [one["typed"] for one in answers], page):
                    for answer, verdict in zip(answers, found, strict=True):
                        if (code := verdict["code"]) != "right":
                            counts[f"{title}, {place}"][COLUMN_OF.get(code, 1)] += 1
                        if listing:
                            said = (answer["cause"], code, verdict["html"])
                            print(title, place, name, *said, sep=" | ")
            left_out = len(written) - counts[f"{title}, practice"].total()
            print(f"{title}: {left_out} of {len(written)} pass as right, or answer an old version.")
    print_table(counts)


if __name__ == "__main__":
    main("--list" in sys.argv)

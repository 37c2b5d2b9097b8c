"""Find the template that gives practice on a mistake."""

import itertools
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from byhand.bank.notebooks import Source, taught_templates
from byhand.bank.versions import versions
from byhand.errors import ByhandError
from byhand.questions.catalogue import CATALOGUE
from byhand.questions.model import BROAD, Mistake, lesson_in
from byhand.questions.stored import METADATA

EXAMPLES = 20  # of a template, among which to look for its mistakes
MISTAKES = "mistakes"


class Practice(NamedTuple):
    lesson: int
    title: str = ""  # of one skill, unless the whole lesson is meant
    name: str = ""

    @property
    def call(self) -> str:
        return f'bh.practice("{self.name}")' if self.name else f"bh.practice({self.lesson})"


class Adviser:
    """Recommends practice. A bank that is missing or broken only means that there is none."""

    def __init__(self, read_bank: Callable[[], list[Source]] = taught_templates) -> None:
        try:
            self.sources = read_bank()
        except ByhandError:
            self.sources = []

    def practice(self, see: str, mistake_ids: Collection[str] = ()) -> Practice | None:
        """Choose for a question taught at `see`, from no later lesson than that.

        Best is a template of the same lesson that catches the same mistake. A misconception may
        also be caught in an earlier lesson, and so may a known mistake in one of its quantities,
        such as r. Failing those, the same section or lesson will do.
        """
        lesson = lesson_in(see)
        own = [source for source in self.sources if source.lesson == lesson]
        own.sort(key=lambda source: source.see != see)
        earlier = (s for s in reversed(self.sources) if s.lesson < lesson and s.kind == "choice")
        calculations = self._calculations(lesson, mistake_ids)
        candidates = itertools.chain(own, calculations, earlier) if mistake_ids else ()
        catching = (source for source in candidates if _mistakes(source).intersection(mistake_ids))
        if best := next(itertools.chain(catching, (s for s in own if s.see == see)), None):
            return Practice(best.lesson, best.title or best.name, best.name)
        return self.whole_lesson(lesson)

    def _calculations(self, lesson: int, mistake_ids: Collection[str]) -> Iterator[Source]:
        """Yield earlier lessons' calculations, if only their quantities have these mistakes."""
        taught_in = {
            quantity.lesson
            for quantity in CATALOGUE.values()
            for known in quantity.mistakes
            if known.name not in BROAD and Mistake(known.name, "").id in mistake_ids
        }
        for source in self.sources if lesson not in taught_in else ():
            if source.lesson in taught_in and source.lesson < lesson and source.kind == "number":
                yield source

    def whole_lesson(self, lesson: int) -> Practice | None:
        return Practice(lesson) if any(one.lesson == lesson for one in self.sources) else None


def store_mistakes(notebook: Any, sources: list[Source]) -> None:
    """Note in a bank notebook which mistakes each template catches, so that grading draws none."""
    caught = {}
    for source in sources:
        drawn = itertools.islice(versions(source, "assessment", "advice"), EXAMPLES)
        ids = {mistake.id for version in drawn for mistake, _ in version.key.wrong}
        caught[source.name] = " ".join(sorted(ids))
    notebook.metadata.setdefault(METADATA, {})[MISTAKES] = caught


def _mistakes(source: Source) -> set[str]:
    return set(source.stored.get(MISTAKES, {}).get(source.name, "").split())

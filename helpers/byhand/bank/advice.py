"""Find the template that gives practice on a mistake."""

import itertools
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from byhand.bank.notebooks import Source, taught_templates
from byhand.bank.versions import versions
from byhand.errors import ByhandError
from byhand.questions.catalogue import CATALOGUE
from byhand.questions.model import BROAD, Mistake, lesson_in
from byhand.questions.stored import METADATA

EXAMPLES = 20  # of a template, among which to look for its mistakes
MISTAKES = "mistakes"
# The templates that practise each quantity in the catalogue, with the plainest first.
PRACTISED_BY = {
    "covariance": ("covariance-from-rows",),
    "r": ("r-from-rows", "r-from-z-scores", "r-from-sums", "r-from-covariance", "point-biserial"),
    "spearman": ("spearman-from-rows", "spearman-with-ties", "spearman-from-ranks"),
    "slope": ("slope-from-rows", "line-from-output"),
    "intercept": ("intercept-from-sums", "line-from-output"),
    "prediction": ("predict-from-output", "predict-either-way"),
    "s": ("residual-sd-from-rows", "residual-sd-from-anova"),
    "se_slope": ("slope-se-from-summaries", "se-from-interval"),
    "t": ("t-from-output", "t-from-correlation", "t-from-two-groups"),
    "p": ("p-from-t-table", "t-from-output"),
    "slope_interval": ("slope-confidence-limit", "se-from-interval"),
    "r_interval": ("correlation-confidence-limit",),
    "residual": ("one-residual", "missing-residual"),
    "sse": ("part-of-a-sum-of-squares", "sse-of-a-line"),
    "ssr": ("part-of-a-sum-of-squares",),
    "sst": ("sst-from-rows", "part-of-a-sum-of-squares"),
    "r2": ("r-squared-from-anova",),
    "f": ("f-from-anova",),
    "phi": ("phi-from-a-table",),
    "mean_interval": ("mean-response-margin", "choose-the-interval"),
    "prediction_interval": ("new-case-margin", "choose-the-interval"),
    "bootstrap_interval": ("recognise-a-resample", "percentile-interval"),
}


def _ids(names: Iterable[str]) -> frozenset[str]:
    return frozenset(Mistake(name, "").id for name in names)


ANY_WORKING = _ids(BROAD)
IN_QUANTITY = {name: _ids(m.name for m in one.mistakes) for name, one in CATALOGUE.items()}
# These names say how a working went wrong, and not what it was for: "r itself" fits a slope or t.
IN_WORKINGS = ANY_WORKING.union(*IN_QUANTITY.values())


class Topic(NamedTuple):
    """What a question asked for."""

    see: str  # the lesson and section that teach it
    wants_a_number: bool = False
    quantity: str = ""  # its name in the catalogue, if it has one
    mistakes: frozenset[str] = frozenset()  # the ids of all that its key lists


class Practice(NamedTuple):
    lesson: int
    title: str = ""  # of one skill, unless the whole lesson is meant
    name: str = ""

    @property
    def call(self) -> str:
        return f'bh.practice("{self.name}")' if self.name else f"bh.practice({self.lesson})"


class Adviser:
    """Recommends practice on some questions. A missing or broken bank means that there is none."""

    def __init__(
        self, topics: Mapping[str, Topic], read_bank: Callable[[], list[Source]] = taught_templates
    ) -> None:
        self.topics = topics
        self._chosen: dict[tuple[str, ...], Practice | None] = {}
        try:
            self.sources = read_bank()
        except ByhandError:
            self.sources = []

    def practice(self, question: str, mistake_ids: Iterable[str] = ()) -> Practice | None:
        """Choose practice for these mistakes in a question, from no later lesson than its own."""
        asked = (question, *mistake_ids)
        if asked not in self._chosen:
            self._chosen[asked] = self._choose(self.topics[question], asked[1:])
        return self._chosen[asked]

    def _choose(self, topic: Topic, mistake_ids: Iterable[str]) -> Practice | None:
        lesson = lesson_in(topic.see)
        taught = [source for source in self.sources if source.lesson <= lesson]
        by_name = {source.name: source for source in taught}
        alike = [by_name[one] for one in PRACTISED_BY.get(topic.quantity, ()) if one in by_name]
        alike.sort(key=lambda source: source.see != topic.see)
        section = [source for source in taught if source.see == topic.see]
        section.sort(key=lambda source: (source not in alike, *_unlikeness(source, topic)))
        own = [source for source in taught if source.lesson == lesson]
        ideas = [source for source in taught if source.kind == "choice"]

        found = []
        for mistake in mistake_ids:
            if alike and mistake in IN_QUANTITY[topic.quantity] | ANY_WORKING:
                found += _catching(mistake, alike) or alike
            elif mistake in IN_WORKINGS:
                found += _catching(mistake, section + alike)
            else:  # a misconception, which is the same wherever it is met
                found += _catching(mistake, section + alike + own + ideas)
        if best := next(iter(found + section + alike), None):
            return Practice(best.lesson, best.title or best.name, best.name)
        return self.whole_lesson(lesson)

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


def _unlikeness(source: Source, topic: Topic) -> tuple[int, bool]:
    """Rank a section's templates by the mistakes that they share with a question, then by kind."""
    shared = _mistakes(source) & topic.mistakes - IN_QUANTITY.get(topic.quantity, frozenset())
    needs_working = topic.wants_a_number or topic.mistakes & IN_WORKINGS
    return -len(shared), source.kind == "number" and not needs_working


def _catching(mistake: str, sources: list[Source]) -> list[Source]:
    return [source for source in sources if mistake in _mistakes(source)]


def _mistakes(source: Source) -> set[str]:
    return set(source.stored.get(MISTAKES, {}).get(source.name, "").split())

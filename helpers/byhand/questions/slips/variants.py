"""The catalogue of slips, and the variants of a solution that it gives."""

import ast
import contextlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from byhand.questions.model import Mistake
from byhand.questions.script import Edit, Statement, replaced
from byhand.questions.slips import arithmetic, data, statistics
from byhand.questions.slips.sites import Change, Observed, Site

Rewrite = Callable[[Site], Iterator[Change]]

# Where two rewrites of one site give the same value they are one slip, and the first describes it.
SLIPS_OF_METHOD: Sequence[Rewrite] = (
    statistics.wrong_count,
    statistics.wrong_divisor,
    statistics.wrong_statistic,
    statistics.wrong_function,
    statistics.wrong_distribution,
    statistics.wrong_level,
    statistics.wrong_interval,
    data.rows_not_selected,
    data.wrong_condition,
    data.condition_for_values,
    data.wrong_model,
    data.wrong_entry,
    data.wrong_sample_size,
    statistics.confused_part_of_result,
    arithmetic.wrong_power,
    arithmetic.summed_too_early,
    arithmetic.missing_part,
    arithmetic.reversed_operands,
    arithmetic.wrong_brackets,
    arithmetic.step_without_brackets,
    arithmetic.rounded_early,
)
SLIPS_OF_THE_PEN: Sequence[Rewrite] = (
    statistics.wrong_name,
    statistics.wrong_part_of_result,
    data.wrong_column,
    data.wrong_variable,
    data.option_left_out,
    arithmetic.wrong_operator,
    arithmetic.wrong_number,
    arithmetic.caret_for_power,
)
ALL_SLIPS = (*SLIPS_OF_METHOD, *SLIPS_OF_THE_PEN)
ONLY_ON_PAPER: Sequence[Rewrite] = (arithmetic.minus_sign_dropped,)


@dataclass(eq=False)
class Variant:
    """A solution with one slip in it, made at one site or at several."""

    mistake: Mistake
    changes: dict[Site, str]
    is_habit: bool = False
    is_of_the_pen: bool = False

    @cached_property
    def positions(self) -> set[int]:
        return {site.position for site in self.changes}

    @cached_property
    def nodes(self) -> dict[ast.AST, ast.AST]:
        return {s.node: ast.parse(code, mode="eval").body for s, code in self.changes.items()}

    @cached_property
    def edit(self) -> Edit:
        statements = next(iter(self.changes)).observed.script.statements
        return {at: Statement(replaced(statements[at].node, self.nodes)) for at in self.positions}

    def repeats(self, earlier: "Variant") -> bool:
        """Test whether this is only another way to put an earlier slip that has the same value."""
        pairs = product(self.changes, earlier.changes)
        same_place = any(a.adjoins(b) or b.adjoins(a) for a, b in pairs)
        return same_place or self.is_habit or self.mistake == earlier.mistake


def variants_of(observed: Observed, rewrites: Sequence[Rewrite] = ALL_SLIPS) -> list[Variant]:
    """Make each slip at each site, and then as a habit: in a sum, in a statement, everywhere."""
    sites = list(observed.sites())
    own = [site for site in sites if not observed.script.statements[site.position].is_given]
    variants = [Variant(*swap) for swap in data.swaps(observed, sites) if swap[1]]
    habits: dict[tuple[Mistake, Hashable], dict[Site, str]] = defaultdict(dict)
    for rewrite in rewrites:
        is_of_the_pen = rewrite in SLIPS_OF_THE_PEN
        for site in own:
            # An instructor's code may hold any value, and a rewrite that cannot read it is moot.
            with contextlib.suppress(Exception):
                for mistake, code, habit in rewrite(site):
                    variants.append(Variant(mistake, {site: code}, is_of_the_pen=is_of_the_pen))
                    same = (site.code, code) if is_of_the_pen else None
                    habits[habit or (mistake, same)].setdefault(site, code)
    for (mistake, _), changes in habits.items():
        groups: dict[Hashable, dict[Site, str]] = defaultdict(dict)
        for site, code in changes.items():
            total = next((outer for outer in site.ancestors() if outer.called == "sum"), None)
            for scope in ("everywhere", site.position, total or "everywhere"):
                groups[scope][site] = code
        distinct = {frozenset(group): group for group in groups.values() if len(group) > 1}
        variants += [Variant(mistake, group, is_habit=True) for group in distinct.values()]
    return variants

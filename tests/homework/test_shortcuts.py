"""The shortcuts give just what the libraries give, or else `assign` and `grade` take none."""

import gc
import math
import weakref

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from byhand import locations
from byhand.homework import shortcuts, solving
from byhand.homework.assign.issuing import SLOW, assign
from byhand.homework.assign.samples import Pool
from byhand.homework.grade.reworking import Solutions
from byhand.homework.master import read_master
from byhand.homework.shortcuts import cases, columns, tables
from byhand.homework.shortcuts.distributions import Unimported
from byhand.questions.slips import deriving

MASTERS = sorted(locations.HOMEWORK.glob("hw*.ipynb"))
EXPRESSIONS = """\
x.sum(), x.mean(), x.var(), x.std(ddof=0), np.std(x), x.min(), x.max()
x.idxmax(), x.argmax(), x[3]
x.cov(y), x.corr(y), x.corr(x), x.corr(y[::-1]), x.corr(y, method="spearman")
x + y, x - 1, 2 * x, np.float64(2) / x, x**2, -x, x + y[2:], x + y.to_numpy(), np.log(x), x.abs()
x**-1
np.random.default_rng(1).permuted(np.broadcast_to(x, (4, 9)), axis=1)
(y + 2**60).rank(), (y - 2**60).rank(), x.rank(), x.rank() + x.rank()
stats.chi2.sf(3, df=0), stats.t.sf(1, df=0), stats.t.ppf(0.9, -1), stats.chi2.sf(-1, df=2)
table[["y", "g"]], table[["g", "x", "y"]], table[["y", "y"]], table[[]], table[[True] * 9]
table[["x", "nothing"]]
table[["x", "y"]].var(), table[["y"]].var(), table[["y"]].head(1).var(), table[["y"]].var(ddof=0)
table[["x", "y"]].assign(y=7 - y), table[["y"]].assign(y=y * 2), table[["y"]].assign(y=y / 2), table
pd.DataFrame(np.outer(np.arange(99) ** 2 % 7, y), copy=False).var(), table[["y"]].assign(y=y[::-1])
table[["x", "y"]].sum(axis=1), table[["x", "y"]].mean(axis=1), table[["x", "y"]].mean(axis=0)
table[["y"]].assign(z=y * 3).mean(axis=1), table[["y"]].assign(z=y * 2**60).mean(axis=1)
table[["y"]].sum(axis=1), table[["y"]].sum(), table[["y"]][y > 99].sum(axis=1)
pd.crosstab(x / 2, y), pd.crosstab(y, -x), pd.crosstab(x[y > 99], y[y > 99])
x.corr(y, method="kendall"), x.corr(x, "kendall"), x.corr(-x, "spearman"), y.corr(x, "spearman")
x.corr(y, method="neither")
x // 2, x // -3, x // 0, x // 0.5
1 + x, 1 - x, x * y, 2 / x, x / y, 2**x, x >= y, x <= 2, x < y, x != y, (x > 2) | (y > 3)
stats.t.cdf(-1, 4), stats.t.ppf(0.9, df=4), stats.norm.sf(1.7), stats.norm.ppf(0.9)
x.copy(), x.copy(deep=False), table.mean(numeric_only=True).drop("y")
(x > y).astype(int), (x > y).astype(float)
x.rank(), x.drop(2), x[y > 3], x[(y > 3) & ~(x == 2)], (x > y).mean(), (x > y).sum()
x[y > 99].mean(), x[y == y.max()].var()
x[y > 99].idxmax()
x.drop(99)
table[y > 3], table.head(), table.drop(2), table[["x", "y"]].corr(), table["g"]
table.query("y > @limit"), table.query("g == 'a'"), table.query("y > @limit and y < 9")
table.query("y > @unknown")
table.g == "a", table.g != "a", table.g.shift() != "a", table.g.astype("string").shift() == "a"
x == "a", table.g == 1, table.g.astype("category") == "b", table.g.astype(object) == "a"
table.assign(z=x, w=y > 3, y=y / 2), table.assign(z=x[1:]), table.assign(z=x, w=x).drop(2)
table.rename_axis(columns="c").assign(z=y), table.set_axis([1, 2, 3], axis=1).assign(z=y)
table.assign(z=x).T, table.assign(z=y)["z"], table.assign(z=y).dtypes, table.assign(z=y).iloc[2]
np.asarray(table[["x"]]), np.asarray(table[["x"]]).flags.writeable, np.array(table[["x"]] / 2)
np.array(table[["x"]]).flags.writeable, np.asarray(table[["y", "x"]] / 2, dtype=int)
stats.chi2_contingency([[3, 9], [8, 2]])[:3], stats.chi2_contingency(pd.crosstab(x, y))[:3]
stats.chi2_contingency([[3, 9], [8, 2]], correction=False, lambda_="log-likelihood")[:3]
pd.crosstab(x > 2, y > 3), pd.crosstab(x, y)
stats.ttest_ind(x, y).pvalue, stats.ttest_ind(x, y, equal_var=False).confidence_interval().low
stats.t.sf(x[0], df=4), stats.norm.cdf(-1), stats.chi2.sf(3, df=1), stats.t.ppf([0.1, 0.9], 3)[0]
smf.ols("y ~ x", table).fit().params, smf.ols("y ~ x + g", table).fit().bse
smf.ols("y ~ outside", table).fit().params
smf.ols("y ~ x", table).fit().conf_int(), smf.ols("y ~ C(g)", table).fit().pvalues, table.dtypes
(rng := np.random.default_rng(1)).permuted(np.outer(y, x), axis=1), rng.random()
smf.ols("y ~ x", table).fit().get_prediction({"x": [2]}).summary_frame()
(rng := np.random.default_rng(1)).permuted(np.tile(x, (4, 1)), axis=1), rng.random()\
""".splitlines()
COLUMNS = {
    "floats": [1.1, 2.0, 7.3, 2.0, 0.4, 9.9, 5.5, 3.2, 8.1],
    "whole": [1, 2, 7, 2, 4, 9, 5, 3, 8],
    "gaps": [1.1, None, 7.3, 2.0, 0.4, 9.9, 5.5, 3.2, 8.1],
    "constant": [2.0] * 9,
    "truths": [True, False, False] * 3,
    "nullable": pd.array([1, 2, 7, None, 4, 9, 5, 3, 8]),
}


def outcome(expression, column):
    table = pd.DataFrame({"x": column, "y": [3, 1, 4, 1, 5, 9, 2, 6, 5], "g": list("aab" * 3)})
    names = {"np": np, "pd": pd, "smf": smf, "stats": stats, "limit": 3, "outside": np.arange(9)}
    try:
        with solving.silence():
            return eval(f"({expression},)", names | {"table": table, "x": table.x, "y": table.y})
    except Exception as error:
        return (repr(error),)


@pytest.mark.parametrize("kind", COLUMNS)
def test_each_shortcut_gives_the_librarys_own_result_or_error(kind):
    usual = [outcome(expression, COLUMNS[kind]) for expression in EXPRESSIONS]
    with shortcuts.taken():  # twice, since some of them remember
        quick = [outcome(expression, COLUMNS[kind]) for expression in EXPRESSIONS * 2]
    for expression, wanted, found in zip(EXPRESSIONS * 2, usual * 2, quick, strict=True):
        for one, other in zip(wanted, found, strict=True):
            assert type(one) is type(other), expression
            if isinstance(one, pd.Series):
                pd.testing.assert_series_equal(one, other, check_exact=True, obj=expression)
            elif isinstance(one, pd.DataFrame):
                pd.testing.assert_frame_equal(one, other, check_exact=True, obj=expression)
            elif one is not other:
                np.testing.assert_array_equal(one, other, expression)


def test_the_expressions_take_every_shortcut(monkeypatch):
    """A shortcut that always declined would pass the comparison above, and save no time."""
    untaken, with_fallback = set(), shortcuts.with_fallback

    def watched(shortcut, usual):
        def noting(*arguments, **options):
            result = shortcut(*arguments, **options)
            untaken.discard(usual)
            return result

        if shortcut in (tables.query, cases._case):  # one reads the stack; a master takes the other
            return with_fallback(shortcut, usual)
        untaken.add(usual)
        return with_fallback(noting, usual)

    monkeypatch.setattr(shortcuts, "with_fallback", watched)
    with shortcuts.taken():
        for expression in EXPRESSIONS:
            outcome(expression, COLUMNS["floats"])
    assert [usual.__name__ for usual in untaken] == []


def test_a_column_is_still_a_copy_and_the_libraries_are_put_back():
    before = dict(vars(pd.Series)), np.random.default_rng
    with shortcuts.taken():
        table = pd.DataFrame({"x": [1.0, 2.0]})
        column = table["x"]
        column[0] = 5
        column += 1
        assert (table["x"].tolist(), column.tolist()) == ([1, 2], [6, 3])
    assert (dict(vars(pd.Series)), np.random.default_rng) == before


def test_the_stand_in_for_scipy_gives_what_scipy_gives():
    def results(stats):
        areas = [stats.t.sf(2.1, df=7), stats.t.cdf(-0.3, 22), stats.chi2.sf(3.3, df=1)]
        areas += stats.norm.sf(1.7), stats.norm.cdf(-2), stats.chi2.sf(-1, 1), stats.f.sf(2, 1, 9)
        points = [stats.t.ppf(0.9995, df=22), stats.norm.ppf(0.975), stats.norm.ppf(0.9, loc=3)]
        return areas, points, stats.t(5).ppf(0.9), stats.t.ppf(1, 5), stats.sem([1, 2, 4])

    assert results(Unimported()) == results(stats)


@pytest.mark.parametrize("path", MASTERS, ids=lambda path: path.stem)
def test_a_master_has_the_same_key_with_and_without_them(path):
    quick, plain = Pool.of(read_master(path)), Pool.of(read_master(path))
    plain.takes_shortcuts = False
    assert quick.fill(12) == plain.fill(12)
    assert quick.set_aside == plain.set_aside
    assert quick.takes_shortcuts


def test_a_shortcut_that_differs_is_noticed_and_none_is_taken(tmp_path, monkeypatch):
    right = assign(MASTERS[3], tmp_path / "right", samples=5)
    monkeypatch.setattr(columns, "_mean", lambda self: np.median(self.to_numpy()))
    checked = assign(MASTERS[3], tmp_path / "checked", samples=5)
    assert checked.assignment == right.assignment
    assert (SLOW in checked.notes, SLOW in right.notes) == (True, False)


def slipped_answers(solutions):
    """What every slip makes of each number and interval, other than a simulated one."""
    (sample,) = solutions.assignment.samples.values()
    reworking = solutions.on(sample.seed)
    return reworking, {
        name: dict(reworking.slipped(name, {}, solutions.variants))
        for name, question in solutions.questions.items()
        if not question.has_options and not sample.answers[name].within
    }


@pytest.fixture
def untimed(monkeypatch):
    monkeypatch.setattr(deriving, "SECONDS", math.inf)
    monkeypatch.setattr(deriving, "SLOW", math.inf)


@pytest.mark.parametrize("path", MASTERS, ids=lambda path: path.stem)
def test_every_slip_gives_the_same_answer_with_and_without_them(path, untimed):
    solutions = Solutions(Pool.of(read_master(path)).fill(1))
    _, usual = slipped_answers(solutions)
    before = pd.Series.mean
    with solutions.hastened():
        assert pd.Series.mean is not before
        _, quick = slipped_answers(solutions)
    assert sum(map(len, usual.values())) > 100
    assert quick == usual


def test_grading_takes_no_shortcut_that_changes_an_answer(monkeypatch):
    solutions, before = Solutions(Pool.of(read_master(MASTERS[3])).fill(1)), pd.Series.mean
    monkeypatch.setattr(columns, "_mean", lambda self: np.median(self.to_numpy()))
    with solutions.hastened():
        assert pd.Series.mean is before


def test_a_students_reworking_is_freed_without_a_search_for_garbage(request):
    solutions = Solutions(Pool.of(read_master(MASTERS[7])).fill(1))
    request.addfinalizer(gc.enable)
    gc.disable()
    with solutions.hastened():
        run = weakref.ref(slipped_answers(solutions)[0].run)
    assert run() is None

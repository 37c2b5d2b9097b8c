import re

import numpy as np
from scipy import optimize, stats

from tests.bank.printed import number
from tests.bank.solvers.by_eye import form_of


def null_r(n):
    """The distribution of r itself when there is no relation, which needs no t."""
    return stats.beta(n / 2 - 1, n / 2 - 1, loc=-1, scale=2)


def look_before_testing(page):
    words = {"line": "but straight", "turn": "bends", "far point": "far point"}
    return page.option(words[form_of(*page.plots())])


def one_tailed_p(page):
    ((_, first, significance, *_),) = page.tables()
    r, two_tailed = number(first[2]), number(significance[2])
    observed = np.sign(r) * stats.norm.isf(two_tailed / 2)
    return stats.norm.sf(observed) if "**higher**" in page.text else stats.norm.cdf(observed)


def rejection_region(page):
    (alpha,) = page.numbers(r"\*\*#\*\* level")
    ((header, *rows),) = page.tables()
    (row,) = [row for row in rows if row[0] == f"{page.size() - 2} df"]
    entry = number(row[header.index(str(alpha))])
    assert abs(stats.t.sf(entry, page.size() - 2) - alpha) < 1e-4
    return -entry if "**negative**" in page.text else entry


def is_one_tail_fair(page):
    meanings = {
        "plotted|so I changed|had seen": "after she had seen",
        "would have (reported|tested)": "would count too",
        "before": "Yes",
    }
    return page.verdict(meanings)


def decision_and_error(page):
    (alpha,) = page.numbers(r"\*\*#\*\* level")
    below = null_r(page.size()).cdf(page.after("$r ="))
    p = below if "**negative**" in page.text else 1 - below
    is_null = page.after(r"\rho =") == 0
    if p < alpha:
        return page.option("rejects", "Type I " if is_null else "no error")
    return page.option("does not", "no error" if is_null else "Type II ")


def false_findings(page):
    """By Bayes' rule, in odds."""
    tests, alpha, nulls, beta = page.numbers(r"tests # .*alpha = #\$. For # .*beta = #\$")
    odds_of_real = (tests / nulls - 1) * (1 - beta) / alpha
    return 1 / (1 + odds_of_real)


def spearman_confidence_limit(page):
    r, n = page.after("$r_s ="), page.size()
    margin = 1.96 * ((2 + r * r) / (2 * n - 6)) ** 0.5
    ratio = (1 + r) / (1 - r) * np.exp(2 * margin if "**upper**" in page.text else -2 * margin)
    return (ratio - 1) / (ratio + 1)


def r_from_t(page):
    df, t = page.numbers(r"\*t\*\(#\) = #")
    return optimize.brentq(lambda r: r * (df / (1 - r * r)) ** 0.5 - t, -0.999, 0.999)


def cohens_benchmarks(page):
    if "R^2" in page.text:
        share = page.after("$R^2 =")
    else:
        slope, sx, sy = page.numbers(r"slope is #\. The standard .*? is #, and .*? is #")
        share = (slope * sx) ** 2 / sy**2
    reached = sum(share >= benchmark**2 for benchmark in (0.1, 0.3, 0.5))
    return page.option(["short of small", "least small", "least medium", "top"][reached])


def effect_size_claim(page):
    nearest, furthest = sorted(map(abs, page.numbers(r"CI \[#, #\]")))
    is_wide = nearest < 0.1 and furthest > 0.5
    meanings = {
        "highly significant|p-value like": "small p-value",
        "holds for|cases out of": "share of the cases",
        "cannot (be of any|matter)": "unimportant",
        "now know|rule out": "how wide" if is_wide else "Yes",
        "could be tiny|too small to say": "Yes" if is_wide else "no option fits",
        "is small by|short of medium": "Yes" if furthest < 0.3 else "how wide",
    }
    return page.verdict(meanings)


def apa_report(page):
    r, p = page.numbers(r"correlation of #, with a two-tailed p-value of #")
    df, written_r, written_p = re.search(r"\((\d+)\) = (\S+), \*p\* (.*)\.", page.text).groups()
    assert number(written_r) == round(r, 2)
    faults = {
        "brackets": int(df) != page.size() - 2,
        "The correlation": "0." in written_r,
        "The p-value": written_p != ("< .001" if p < 0.001 else f"= .{round(1000 * p):03}"),
    }
    (fault,) = [words for words, is_there in faults.items() if is_there] or ["None"]
    return page.option(fault)

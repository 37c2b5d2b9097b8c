import re

import numpy as np
from scipy import stats

BACKWARDS = "worst|fail|Someone is|at home|dread|leaving|enjoy|calm|awake|noise"


def fisher(r):
    return np.log((1 + r) / (1 - r)) / 2


def what_noise_does(page):
    """Follow the error through the variances and the covariance."""
    x_name = re.search(r"measures (.*?) \(\$x", page.text)[1]
    change = re.search(r"^> (.*)", page.text, re.MULTILINE)[1]
    growth = 1 if "same amount" in change else 1 / page.numbers(r"reliability (?:is|of) #")[0]
    x_variance, y_variance = (growth, 1) if f"of {x_name}" in change else (1, growth)
    slope, r = 1 / x_variance, (x_variance * y_variance) ** -0.5
    return page.option(
        "flatter" if slope < 1 else "same slope", "weaker" if r < 1 else "same correlation"
    )


def score_a_scale(page):
    scale = list(range(1, int(page.after("to **")) + 1))
    ((_, *rows),) = page.tables()
    return np.mean(
        [scale[::-1][int(v) - 1] if re.search(BACKWARDS, item) else int(v) for item, v in rows]
    )


def cronbachs_alpha(page):
    """By the definition: the mean covariance of two items, over the variance of the mean."""
    (variances,) = page.rows()
    (of_total,) = page.numbers("and # with the last item turned")
    k = len(variances)
    return (of_total - variances.sum()) / (k * (k - 1)) / (of_total / k**2)


def corrected_correlation(page):
    """Divide the covariance of two z scores by the SDs of their true parts."""
    r, first, second = page.numbers(r"correlation of #\. .* is # for the first scale, and # ")
    return r / first**0.5 / second**0.5


def partial_correlation(page):
    names, matrix = page.correlations()
    x, y, _ = map(names.index, re.findall(r"\*\*(.*?)\*\*", page.text))
    precision = np.linalg.inv(matrix)
    return -precision[x, y] / np.sqrt(precision[x, x] * precision[y, y])


def controlled_for_claim(page):
    is_rough = "precisely" not in page.text
    meanings = {
        "cannot be|removed all": "measured badly" if is_rough else "no option fits",
        "must bring|the effect of": "claims a cause",
        "p-value": "small p-value",
        "could still|might explain|much weaker": "Yes",
    }
    return page.verdict(meanings)


def z_for_two_correlations(page):
    assert "study 1 minus study 2" in page.text
    (n1, r1), (n2, r2) = page.rows()
    return (fisher(r1) - fisher(r2)) / np.hypot((n1 - 3) ** -0.5, (n2 - 3) ** -0.5)


def two_verdicts(page):
    n, *both = page.numbers(r"each of # .* of # and #\. With")
    p_values = [2 * stats.beta.sf((1 + abs(r)) / 2, n / 2 - 1, n / 2 - 1) for r in both]
    z = (fisher(both[0]) - fisher(both[1])) * ((n - 3) / 2) ** 0.5
    assert abs(z - page.after("$z =")) < 0.006
    return page.option(
        {1: "In one", 2: "In both"}[sum(p < 0.05 for p in p_values)],
        "is evidence" if 2 * stats.norm.sf(abs(z)) < 0.05 else "too little",
    )


def t_for_two_slopes(page):
    n, slopes, *rest = np.transpose(page.rows())
    if "without pooling" in page.text:
        return -np.diff(slopes)[0] / np.linalg.norm(rest[0])
    sxx, sse = rest
    variance = np.average(sse / (n - 2), weights=n - 2)
    return -np.diff(slopes)[0] / np.sqrt((variance / sxx).sum())


def which_comparison(page):
    meanings = {
        "again a year|also know": "Steiger",
        "at all|chance alone": "against 0",
        "one more|for each": "slopes",
        "closely|share of the variance": "two independent",
    }
    return page.verdict(meanings)

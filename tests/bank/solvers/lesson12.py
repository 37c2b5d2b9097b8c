import re

import numpy as np
from scipy import special

from tests.bank.printed import number


def adjusted_slope_in_words(page):
    meanings = {
        "ignoring|alone": "stood alone",
        "would make|causes": "proof of cause",
        "always": "individuals",
        "the same|Adjusted for": "Yes",
    }
    return page.verdict(meanings)


def slope_alone_and_adjusted(page):
    """Make data that have the printed slopes, and fit the regression that is asked for."""
    ((_, (_, alone, _), (_, adjusted, partner), (_, link, _)),) = page.tables()
    x, unrelated = np.array([-1.0, 0, 1]), np.array([1.0, -2, 1])
    z = number(link) * x + unrelated
    if alone == "?":
        return np.polyfit(x, number(adjusted) * x + number(partner) * z, 1)[0]
    y = number(alone) * x + number(partner) * unrelated
    return np.linalg.lstsq(np.column_stack([x, z]), y)[0][0]


def what_adjusting_does(page):
    x, y, z = re.findall(r"\*\*(.*?)\*\*", page.text)
    story = re.search(r"^> (.*)", page.text, re.MULTILINE)[1].lower()
    assert f"{z} affects {y}" in story
    if f"{z} affects {x}" in story:
        return page.option("not really an effect")
    return page.option("hide" if f"{x} affects {z}" in story else "much the same")


def residual_sd_with_two_predictors(page):
    observed, fitted = page.rows()
    return np.linalg.norm(observed - fitted) / (len(observed) - 3) ** 0.5


def se_with_collinearity(page):
    """Invert the predictors' matrix of sums. The second one's spread makes no difference."""
    s, r, sxx = page.numbers(r"s = #\$.*correlation of #,.*S_\{xx\} = #\$")
    sums = [[sxx, r * (7 * sxx) ** 0.5], [r * (7 * sxx) ** 0.5, 7]]
    return s * np.linalg.inv(sums)[0, 0] ** 0.5


def alone_and_together(page):
    (((_, *names), first, second, both),) = page.tables()

    def is_significant(cell):
        slope, se = map(number, re.match(r"(\S+) \((\S+)\)", cell).groups())
        assert (abs(slope / se) > 2) == (number(cell.split()[-1]) < 0.05)
        return abs(slope / se) > 2

    assert is_significant(first[1])
    assert is_significant(second[2])
    kept = [name for name, cell in zip(names, both[1:], strict=True) if is_significant(cell)]
    if len(kept) == 1:
        return page.option(f"for {kept[0].lower()} only")
    return page.option("each of them" if kept else "divide the credit")


def model(page):
    """The printed coefficients, as a function of x and the indicator."""
    return lambda x, g: np.ravel(page.rows()) @ [1, x, g, x * g]


def gap_between_lines(page):
    assert re.search(r"1 for those (.*?),(?s:.*): those \1 minus", page.text)
    (at,) = page.numbers(r"is \*\*#\*\*")
    return model(page)(at, 1) - model(page)(at, 0)


def meaning_with_an_interaction(page):
    asked = re.search(r"does \*\*(.*)\*\*", page.text)[1].replace("− ", "−").replace("+ ", "")
    coded_1, coded_0 = re.search(r"1 for those (.*), and 0 for those (.*)\.", page.text).groups()
    predict = model(page)
    slopes = [predict(1, g) - predict(0, g) for g in (0, 1)]
    meanings = {
        coded_0: slopes[0],
        coded_1: slopes[1],
        "two slopes": slopes[1] - slopes[0],
        "is 0": predict(0, 1) - predict(0, 0),
    }
    value = sum(map(number, asked.split()))
    (words,) = [words for words, meant in meanings.items() if np.isclose(meant, value)]
    return page.option(words)


def probability_from_log_odds(page):
    intercept, slope = page.numbers(r"b_0 = #\$ and \$b_1 = #\$")
    return special.expit(intercept + slope * page.after("where $x$ is"))

import re

import numpy as np
from scipy import stats

from tests.bank.printed import NUMBER, number


def fitted(page):
    """The printed equation, as a function from x to y in their original units."""
    left, right = re.search(r"\$\$(.*) = (.*)\$\$", page.text).groups()
    terms = re.findall(r"([−+]?) ?([\d.]*)(\\log x|x\^2|x|)", right.replace("+ ", "+"))
    columns = {"": np.ones_like, "x": np.array, "x^2": np.square, r"\log x": np.log10}

    def predict(x):
        total = sum(
            (-1 if sign == "−" else 1) * float(size or 1) * columns[column](x)
            for sign, size, column in terms
            if size or column
        )
        return 10**total if "log" in left else total**2 if "sqrt" in left else total

    return predict


def quoted(page):
    return re.search(r"^> (.*)", page.text, re.MULTILINE)[1]


def geometric_mean(page):
    values = [number(one) for one in re.findall(NUMBER, quoted(page))]
    return np.prod(values) ** (1 / len(values))


def difference_from_log_x(page):
    return fitted(page)(7 * page.after("goes with **")) - fitted(page)(7.0)


def predict_from_log_y(page):
    return fitted(page)(page.after("where $x$ is"))


predict_from_a_power_law = predict_from_a_root = predict_from_log_y


def log_y_claim(page):
    if "%" in quoted(page):
        multiple, steps, percent = page.numbers(r"(?s)multiplies by #.*is # \S+ greater.*about #%")
        claimed = 1 + percent / 100 * (1 if "higher" in quoted(page) else -1)
        return page.option("Yes" if abs(claimed - multiple**steps) < 0.006 else "compound")
    meanings = {
        "geometric|be above|residual plots": "Yes",
        "ordinary mean|add up": "typical value",
        "the better one": "two different",
    }
    return page.verdict(meanings)


def log_slope_in_words(page):
    """Try each sentence from two starting points. Only the true one holds at both."""
    predict, x = fitted(page), np.array([1.0, 2.0])

    def holds(text):
        before, after = predict(x), predict(10 * x if "ten times" in text else x + 1)
        if power := re.search(rf"10\^\{{({NUMBER})", text):
            return np.allclose(after / before, 10 ** number(power[1]))
        size = number(re.search(rf"averages ({NUMBER})", text)[1])
        return np.allclose(after - before, size if "more" in text else -size)

    (true,) = filter(holds, page.options)
    return true


def turning_point(page):
    x = np.array([0.0, 10, 20])
    return np.polynomial.Polynomial.fit(x, fitted(page)(x), 2).deriv().roots()[0]


def quadratic_claim(page):
    low, high = page.numbers("evenly from # to #")
    bends = abs(page.after("$t =")) > stats.t.isf(0.025, page.size() - 3)
    is_inside = low < turning_point(page) < high
    # Of what the printed curve accounts for, a line must get the share that the two R² imply.
    r2_line, r2_curve = page.numbers(r"from # to #\. A student")
    x = np.linspace(low, high, 100)
    assert abs(r2_curve * stats.pearsonr(x, fitted(page)(x))[0] ** 2 - r2_line) < 0.01
    meanings = {
        "each extra": "as the slope",
        "more of the variation": "any extra term",
        "until": "beyond the data" if not is_inside else "Yes" if bends else "no option fits",
        "The test of": "Yes" if bends else "no option fits",
    }
    return page.verdict(meanings)


def remedy_from_a_plot(page):
    """Take the model under which the points are likeliest, with a charge for each coefficient."""
    (plot,) = page.plots()
    x, y = plot.x, plot.y

    def cost(across, is_log_y, degree=1):
        up = np.log(y) if is_log_y else y
        misses = up - np.polynomial.Polynomial.fit(across, up, degree)(across)
        return len(y) * np.log(misses.std()) + is_log_y * np.log(y).sum() + 7 * degree

    costs = {
        "as it is": cost(x, False),
        "$x$ only": cost(np.log(x), False),
        "$y$ only": cost(x, True),
        "both": cost(np.log(x), True),
        "quadratic": cost(x, False, 2),
    }
    return page.option(min(costs, key=costs.get))

"""The catalogue against values worked out separately, on the golf data."""

from decimal import Decimal

import pytest

import byhand as bh
from byhand.questions.answers import as_values
from byhand.questions.case import Case
from byhand.questions.catalogue import CATALOGUE
from byhand.questions.keys import make_key
from byhand.questions.marker import mark

GOLF = {"x": bh.load("golf")["speed"], "y": bh.load("golf")["distance"], "at": 103}
KNOWN = """
r | sample SDs, divided by n | 0.8214
r | population SDs, divided by n - 1 | 1.0728
r | the covariance | 16.68
r | no centring | 0.99995
r | columns sorted separately | 0.9628
r | r squared | 0.8811
r | the slope | 3.1661
spearman | ties ranked in order | 0.9286
spearman | minimum ranks | 0.9330
spearman | dense ranks | 0.9252
spearman | d² shortcut despite ties | 0.9286
spearman | argsort taken for ranks | -0.1667
spearman | Pearson's r | 0.9387
spearman | only x ranked | 0.9379
r_interval | symmetric about r | 0.663 1.215
r_interval | Fisher's z not turned back | 0.850 2.603
slope | x and y swapped | 0.2783
slope | the reverse regression, inverted | 3.5932
slope | r left out | 3.3729
slope | r itself | 0.9387
slope | np.cov over np.var | 3.6184
slope | no constant in the model | 2.6187
slope | the intercept's row | -55.80
intercept | slope times mean added | 589.30
prediction | intercept left out | 326.11
prediction | coefficients rounded first | 270.71
residual | predicted minus observed | 3.81
s | divided by n - 1 | 2.669
s | divided by n | 2.496
s | no square root | 8.310
se_slope | s over root n | 1.019
se_slope | s over the SD of x | 1.256
se_slope | the intercept's row | 48.37
p | the intercept's row | 0.293
p | one tail | 0.00027
p | the wrong side of t | 1.9995
p | n - 1 degrees of freedom | 0.00029
p | z for t | 2.6e-11
slope_interval | n - 1 degrees of freedom | 2.044 4.289
slope_interval | z for t | 2.236 4.097
slope_interval | the level given to ppf | 2.244 4.089
slope_interval | the level given as alpha | 3.135 3.197
prediction_interval | the interval for the mean | 267.5 273.1
r2 | r, not squared | 0.9387
r2 | SSE over SST | 0.1189
r2 | adjusted R² | 0.8613
"""


def key_for(quantity, case=GOLF):
    return make_key("q", CATALOGUE[quantity].formula(Case.of(**case)), quantity=quantity, **case)


def named(key, answer):
    return [mistake.name for mistake in mark(key, answer).mistakes]


@pytest.mark.parametrize("line", KNOWN.strip().splitlines())
def test_each_mistake_gives_its_known_value_and_is_named(line):
    quantity, name, printed = line.split(" | ")
    key = key_for(quantity)
    known = next(one for one in CATALOGUE[quantity].mistakes if name in (one.alias, one.name))
    gives = next(value for mistake, value in key.wrong if mistake.explanation == known.explanation)
    for value, text in zip(as_values(gives), printed.split(), strict=True):
        assert value == pytest.approx(
            float(text), abs=0.55 * 10 ** Decimal(text).as_tuple().exponent
        )
    assert known.name in named(key, [float(text) for text in printed.split()])


def test_two_mistakes_with_one_value_are_both_named():
    assert len(named(key_for("spearman"), 0.9286)) == 2


def test_on_a_rating_scale_forgetting_to_rank_is_named_before_dense_ranks():
    ratings = {"x": [1, 1, 1, 1, 2, 3, 4, 4], "y": [1, 2, 1, 1, 1, 4, 2, 3]}
    unranked = bh.pearson(**ratings).r
    assert named(key_for("spearman", ratings), unranked)[:2] == ["Pearson's r", "dense ranks"]


def test_phi_mistakes_match_scipys_corrected_chi_square():
    trial = bh.load("indomethacin")
    key = key_for(
        "phi", {"x": trial["treatment"] != "placebo", "y": trial["pancreatitis"] == "yes"}
    )
    from scipy.stats import chi2_contingency

    corrected = (chi2_contingency([[255, 52], [268, 27]]).statistic / 602) ** 0.5
    assert named(key, -corrected) == ["Yates' correction left on"]
    assert named(key, 0.1153) == ["sign lost"]
    assert named(key, corrected) == ["Yates' correction left on, and sign lost"]
    assert "sign has been lost" in mark(key, corrected).message

    positive = key_for(
        "phi", {"x": trial["treatment"] == "placebo", "y": trial["pancreatitis"] == "yes"}
    )
    assert named(positive, corrected) == ["Yates' correction left on"]

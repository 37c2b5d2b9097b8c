"""Time the library beside statsmodels, scipy and pandas, with its input checks on."""

import subprocess
import sys
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

import byhand as bh

Call = Callable[[], object]
Job = tuple[str, int, str, Call, Call, float]  # what, n, the peer, ours, theirs, the target
ROUNDS = 5
RESAMPLES = 10_000


def sample(n: int) -> pd.DataFrame:
    random = np.random.default_rng(n)
    x = random.normal(50, 10, n)
    return pd.DataFrame({"x": x, "y": 0.5 * x + random.normal(0, 10, n)})


def our_fit(**data: Any) -> object:
    fit = bh.regress(**data)
    return fit.slope, fit.intercept, fit.se_slope, fit.se_intercept, fit.p, fit.ci(), fit.r2


def formula_fit(table: pd.DataFrame) -> object:
    model = smf.ols("y ~ x", data=table).fit()
    return model.params, model.bse, model.pvalues, model.conf_int(), model.rsquared


def slopes(x: np.ndarray, y: np.ndarray, axis: int) -> np.ndarray:
    dx = x - x.mean(axis, keepdims=True)
    return np.vecdot(dx, y) / np.vecdot(dx, dx)


def resampling_jobs(n: int) -> Iterator[Job]:
    """scipy gets the quickest vectorised statistics that we could write for it."""
    x, y = sample(n).to_numpy().T.copy()
    dx = x - x.mean()
    ours, theirs = {"x": x, "y": y, "seed": 0}, {"n_resamples": RESAMPLES, "rng": 0}
    yield (
        "`bootstrap`",
        n,
        "scipy",
        lambda: bh.bootstrap(**ours).ci(),
        lambda: stats.bootstrap((x, y), slopes, paired=True, method="percentile", **theirs),
        2,
    )
    yield (
        "`permutation_test`",
        n,
        "scipy",
        lambda: bh.permutation_test(**ours),
        lambda: stats.permutation_test(
            (y,),
            lambda y, axis: abs(y @ dx),
            permutation_type="pairings",
            alternative="greater",
            **theirs,
        ),
        2,
    )


def jobs() -> Iterator[Job]:
    for n, targets in {100: (30, 5, 4), 10_000: (30, 5, 4), 1_000_000: (10, 2, 2)}.items():
        table = sample(n)
        x, y = table.to_numpy().T.copy()
        ours = partial(our_fit, x="x", y="y", data=table)
        yield "`regress`, DataFrame", n, "`smf.ols`", ours, partial(formula_fit, table), targets[0]
        ours, theirs = partial(our_fit, x=x, y=y), partial(stats.linregress, x, y)
        yield "`regress`, arrays", n, "`linregress`", ours, theirs, targets[1]
        for function, peer in [(bh.pearson, stats.pearsonr), (bh.spearman, stats.spearmanr)]:
            ours, theirs = partial(function, x=x, y=y), partial(peer, x, y)
            yield f"`{function.__name__}`", n, "scipy", ours, theirs, targets[2]
    table = sample(3000)
    fit, model = bh.regress(x="x", y="y", data=table), smf.ols("y ~ x", data=table).fit()
    yield (
        "`influence`",
        3000,
        "`summary_frame`",
        fit.influence,
        lambda: model.get_influence().summary_frame(),
        100,
    )
    for n in (30, 300, 3000):
        yield from resampling_jobs(n)
    for what, code in [
        ("`import byhand`", ""),
        ("the same, then `bh.regress`", "; byhand.regress"),
    ]:
        ours = partial(subprocess.check_call, [sys.executable, "-c", f"import byhand{code}"])
        theirs = partial(subprocess.check_call, [sys.executable, "-c", "import pandas"])
        yield what, 0, "`import pandas`", ours, theirs, 1 / 1.3


def best_times(*calls: Call) -> list[float]:
    """Turn about, so that a busy spell slows both alike."""
    timers = [timeit.Timer(call) for call in calls]
    loops = [timer.autorange()[0] for timer in timers]
    rounds = [[t.timeit(n) / n for t, n in zip(timers, loops, strict=True)] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def peak_megabytes(call: Call) -> float:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    print("| Job | n | Peer | byhand (ms) | Peer (ms) | Times faster | Target |")
    print("| --- | ---: | --- | ---: | ---: | ---: | ---: |")
    for what, n, peer, ours, theirs, target in sorted(jobs(), key=lambda job: job[0]):
        if any(word not in what for word in sys.argv[1:]):
            continue
        mine, other = best_times(ours, theirs)
        verdict = f"{target:.3g}" if other / mine >= target else f"**{target:.3g}, missed**"
        times = f"{mine * 1e3:,.3f} | {other * 1e3:,.3f} | {other / mine:,.1f}"
        print(f"| {what} | {f'{n:,}' if n else ''} | {peer} | {times} | {verdict} |", flush=True)
    for what, n, _, ours, theirs, _ in resampling_jobs(3000):
        peaks = f"{peak_megabytes(ours):.0f} MB, and scipy {peak_megabytes(theirs):.0f} MB"
        print(f"\nPeak memory of {what} at n = {n:,}: {peaks}.")


if __name__ == "__main__":
    main()

"""Time `byhand report` beside a plain script, and measure how often its cautions appear.

python -m benchmarks.own_data            times and peak memory (not on Windows)
python -m benchmarks.own_data cautions   rates, on simulated data
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

import byhand as bh

PEER = Path(__file__).with_name("own_data_peer.py")
REPEATS = 3
SAMPLES = {10: 1000, 20: 1000, 50: 1000, 200: 500, 1000: 300, 10_000: 100, 1_000_000: 5}
KINDS = ("curved", "uneven", "decisive", "outlier", "skewed", "dependent")

Array = np.ndarray


def stray_row(x: Array, e: Array) -> tuple[Array, Array]:
    x[0], e[0] = 8, -10
    return x, x + e


def carried_over(x: Array, e: Array) -> tuple[Array, Array]:
    return x, x + np.convolve(e, 0.7 ** np.arange(30))[: len(e)]


def uniform(x: Array) -> Array:
    return x.argsort().argsort() / len(x)


# Each takes standard normal x and errors. The caution named is right; with None, any is wrong.
CASES: dict[str, tuple[str | None, Callable[[Array, Array], tuple[Array, Array]]]] = {
    "clean: y = x + e": (None, lambda x, e: (x, x + e)),
    "clean: no relation": (None, lambda x, e: (x, e)),
    "clean: skewed x": (None, lambda x, e: (np.exp(x / 2), np.exp(x / 2) + e)),
    "clean: two groups": (None, lambda x, e: (np.arange(len(x)) % 2, np.arange(len(x)) % 2 + e)),
    "trivial curve: 0.05x²": (None, lambda x, e: (x, x + 0.05 * x**2 + e)),
    "trivial fan: SD 1 to 1.2": (None, lambda x, e: (x, x + e * (1 + 0.2 * uniform(x)))),
    "curve: x²": ("curved", lambda x, e: (x, x + x**2 + e)),
    "fan: SD 1 to 5": ("uneven", lambda x, e: (x, x + e * (1 + 4 * uniform(x)))),
    "one row at x = 8, 10 SDs low": ("decisive", stray_row),
    "lognormal errors": ("skewed", lambda x, e: (x, x + np.exp(e * 0.7))),
    "errors carried over, 0.7": ("dependent", carried_over),
}


def cautions() -> None:
    print("| Simulated data | Counted | " + " | ".join(f"n = {n:,}" for n in SAMPLES) + " |")
    print("| --- | --- |" + " ---: |" * len(SAMPLES))
    for name, (right, make) in CASES.items():
        random = np.random.default_rng(1)
        found = []
        for n, samples in SAMPLES.items():
            draws = (make(*random.normal(size=(2, n))) for _ in range(samples))
            found.append([{each.kind for each in bh.analyse(x=x, y=y).cautions} for x, y in draws])
        counted = {right: {right}} if right else {"any": set(KINDS)}
        if name == "clean: y = x + e":
            counted |= {kind: {kind} for kind in KINDS}
        elif right == "decisive":
            counted["decisive or outlier"] = {"decisive", "outlier"}
        elif right == "curved":
            counted["uneven, wrongly"] = {"uneven"}
        elif right == "uneven":
            counted["curved, wrongly"] = {"curved"}
        for label, kinds in counted.items():
            rates = (np.mean([bool(kinds & each) for each in at_n]) for at_n in found)
            print(f"| {name} | {label} | " + " | ".join(f"{rate:.0%}" for rate in rates) + " |")
    print("| samples | | " + " | ".join(map(str, SAMPLES.values())) + " |")


def run(*words: object, out: Path | None = None) -> tuple[float, float]:
    """The best of several runs of Python: seconds, and peak megabytes."""
    costs = []
    for _ in range(REPEATS):
        if out:
            out.unlink(missing_ok=True)
        start = time.perf_counter()
        child = subprocess.Popen([sys.executable, *map(str, words)], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            raise SystemExit(f"{words} failed")
        per_megabyte = 1e6 if sys.platform == "darwin" else 1e3
        costs.append((time.perf_counter() - start, usage.ru_maxrss / per_megabyte))
    return min(costs)


def write(file: Path, n: int) -> None:
    random = np.random.default_rng(1)
    x = random.normal(50, 10, n)
    table = pd.DataFrame(
        {
            "id": np.arange(n),
            "site": random.choice(["north", "south", "east"], n),
            "x": x.round(4),
            "y": (2 * x + random.normal(0, 15, n)).round(4),
        }
    )
    if "missing" in file.name:
        table.loc[::50, "y"] = np.nan
    if file.suffix == ".xlsx":
        table.to_excel(file, index=False)
    else:
        table.to_csv(file, index=False, na_rep="NA")


def times() -> None:
    print("| File | Rows | Output | byhand report | pandas + statsmodels | Ratio |")
    print("| --- | ---: | --- | ---: | ---: | ---: |")
    files = [("a.csv", 100), ("b.csv", 10**5), ("c.csv", 10**6), ("missing.csv", 10**6)]
    with tempfile.TemporaryDirectory() as folder:
        page, picture = Path(folder, "report.html"), Path(folder, "plots.png")
        outputs = {"JSON": ["--json"], "terminal": [], "HTML": ["--out", page]}
        for name, n in [*files, ("d.xlsx", 10**5)]:
            file = Path(folder, name)
            # A child starts with its parent's peak memory, so the parent must stay small.
            subprocess.run([sys.executable, "-m", __spec__.name, "write", file, str(n)], check=True)
            without_plots = run(PEER, file)
            for output, options in outputs.items():
                command = ["-m", "byhand", "report", file, "--x", "x", "--y", "y", *options]
                ours = run(*command, out=page)
                theirs = run(PEER, file, picture) if output == "HTML" else without_plots
                costs = " | ".join(f"{s:.2f} s, {mb:.0f} MB" for s, mb in (ours, theirs))
                kind = file.suffix[1:] + " with NA" * ("missing" in name)
                print(f"| {kind} | {n:,} | {output} | {costs} | {theirs[0] / ours[0]:.1f}x |")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["cautions"]:
            cautions()
        case ["write", path, rows]:
            write(Path(path), int(rows))
        case _:
            times()

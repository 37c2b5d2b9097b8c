"""Time `byhand assign` beside the first release, at the default 1,000 samples.

    python -m benchmarks.assigning [NUMBER ...]

Each release assigns its own master. Today's code then assigns the release's master too, as it would
an instructor's own, and the two keys are compared. This needs git, Linux or macOS, and packages
that only the release uses: pip install chardet mdit-py-plugins turbohtml
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.grading import Cost, measure
from byhand import locations
from byhand.cli.speed import use_one_blas_thread
from byhand.homework.assignment import KEY
from byhand.questions.ranges import is_near

RELEASE = "295b8f1"
ROUNDS = 5  # of which the one with the median ratio is shown


def extract_release(folder: Path) -> Path:
    archive, release = folder / "release.tar", folder / "release"
    subprocess.run(["git", "archive", "-o", archive, RELEASE], cwd=locations.ROOT, check=True)
    shutil.unpack_archive(archive, release, filter="data")
    subprocess.run([sys.executable, "-m", "compileall", "-q", release / "helpers"], check=True)
    return release


def time_assign(code: Path, master: Path, out: Path) -> Cost:
    path = os.pathsep.join([str(code / "helpers"), os.environ.get("PYTHONPATH", "")])
    command = (sys.executable, "-m", "byhand", "assign", str(master), f"--out={out}")
    return measure(out.parent, ("env", f"PYTHONPATH={path}", *command))


def right_answers(folder: Path) -> dict:
    samples = json.loads((folder / KEY).read_text(encoding="utf-8"))["samples"]
    return {
        (place, data, name): key["right"]
        for place, (data, sample) in enumerate(samples.items())
        for name, key in sample["answers"].items()
    }


def have_one_key(*folders: Path) -> bool:
    one, other = map(right_answers, folders)
    return one.keys() == other.keys() and all(is_near(one[at], other[at], 1e-9) for at in one)


def compare(name: str, release: Path, folder: Path) -> str:
    ours, theirs = locations.HOMEWORK / name, release / "notebooks" / "homework" / name
    outs = [folder / f"{name}-{side}" for side in ("today", "release", "same")]
    if not theirs.exists():
        today = time_assign(locations.ROOT, ours, outs[0])
        return f"| {ours.stem} | | {today.cpu:.1f} | | | {today.megabytes:.0f} | | |"
    codes, masters, rounds = (locations.ROOT, release, locations.ROOT), (ours, theirs, theirs), []
    for _ in range(ROUNDS):
        for out in outs:
            shutil.rmtree(out, ignore_errors=True)
        rounds.append(list(map(time_assign, codes, masters, outs)))
    today, old, same = sorted(rounds, key=lambda costs: costs[1].cpu / costs[0].cpu)[ROUNDS // 2]
    agree = "yes" if have_one_key(*outs[1:]) else "no"
    return (
        f"| {ours.stem} | {old.cpu:.1f} | {today.cpu:.1f} | {old.cpu / today.cpu:.1f} "
        f"| {old.megabytes:.0f} | {today.megabytes:.0f} | {old.cpu / same.cpu:.1f} | {agree} |"
    )


def main(numbers: list[str]) -> None:
    use_one_blas_thread()  # for the release too
    names = [f"hw{number.zfill(2)}.ipynb" for number in numbers]
    print(
        "| Master | Release (CPU s) | Now (CPU s) | Times faster | Release (MB) | Now (MB) "
        "| Times faster on the release's master | Same samples and answers |\n"
        f"| --- |{' ---: |' * 6} --- |"
    )
    with tempfile.TemporaryDirectory() as temporary:
        release = extract_release(Path(temporary))
        for name in names or sorted(path.name for path in locations.HOMEWORK.glob("hw*.ipynb")):
            print(compare(name, release, Path(temporary)), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])

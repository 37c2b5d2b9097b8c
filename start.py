"""Set the course up in .venv, then run it. Needs only Python 3.11 or later.

python start.py            open the lessons in JupyterLab
python start.py test       run every test; further words go to pytest
python start.py refresh    store the notebooks' outputs again, after editing one
python start.py WORDS      run `byhand WORDS`, such as `handouts` or `--help`
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PINS = ROOT / "requirements.txt"
FOR_AUTHORS = {"test": ["pytest", "-n", "auto"], "refresh": ["scripts.refresh"]}


def step(*command: object) -> None:
    if subprocess.call([str(word) for word in command], cwd=ROOT) != 0:
        sys.exit("Set-up stopped: the lines above say why. Mend that, and run this command again.")


def set_up(extras: str) -> None:
    """Install what is missing. A stamp saves doing so again until the pins change."""
    wanted = PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    stamp = VENV / f"installed-{hashlib.sha256(wanted).hexdigest()[:16]}{extras}"
    if PYTHON.exists() and (stamp.exists() or stamp.with_name(f"{stamp.name}[dev]").exists()):
        return
    print("Installing the course's packages. The first time takes a few minutes.", flush=True)
    step(sys.executable, "-m", "venv", *([] if PYTHON.exists() else ["--clear"]), VENV)
    for old in VENV.glob("installed-*"):
        old.unlink()
    step(PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-c", PINS.name, "uv")
    install = ["pip", "install", "-q", "--compile-bytecode", "--python", PYTHON, "-c", PINS.name]
    step(PYTHON, "-m", "uv", *install, "-e", f".{extras}")
    stamp.touch()


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The course needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    words = words or ["lab", str(ROOT / "workbook")]
    tool = FOR_AUTHORS.get(words[0])
    if tool and not (ROOT / "tests").is_dir():
        sys.exit(f"`{words[0]}` is for authors, and needs the full repository.")
    set_up("[dev]" if tool else "")
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the program started here
    if tool:
        return subprocess.call([str(PYTHON), "-m", *tool, *words[1:]], cwd=ROOT)
    return subprocess.call([str(PYTHON), "-m", "byhand", *words])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

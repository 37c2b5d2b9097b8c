"""The three descriptions of the environment agree, and start.py does what it says."""

import tomllib

import pytest
import yaml
from packaging.requirements import Requirement

import start

PROJECT = tomllib.loads((start.ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
WANTED = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]


def test_conda_gets_the_same_packages_and_bounds():
    environment = yaml.safe_load((start.ROOT / "environment.yml").read_text(encoding="utf-8"))
    *from_conda, from_pip = environment["dependencies"]
    assert sorted(from_conda + from_pip["pip"]) == sorted(
        [*WANTED, f"python{PROJECT['requires-python']}", "pip", "-e ."]
    )


@pytest.mark.parametrize(
    "wanted", [Requirement(line) for line in (*WANTED, "uv")], ids=lambda wanted: wanted.name
)
def test_each_package_is_pinned_within_its_bounds(wanted):
    lines = start.PINS.read_text(encoding="utf-8").splitlines()
    pins = [Requirement(line) for line in lines if line.startswith(f"{wanted.name}==")]
    assert pins, "run scripts/pin.sh"
    assert all(str(pin.specifier).removeprefix("==") in wanted.specifier for pin in pins)


def test_the_pins_name_no_address():
    assert "://" not in start.PINS.read_text(encoding="utf-8")


@pytest.fixture
def commands(monkeypatch, tmp_path):
    """What start.py runs, with a stand-in for the programs that only makes the folder."""
    ran = []

    def call(command, **_):
        ran.append(" ".join(command[2:]))
        start.PYTHON.parent.mkdir(parents=True, exist_ok=True)
        start.PYTHON.touch()
        return 0

    monkeypatch.setattr(start, "VENV", tmp_path)
    monkeypatch.setattr(start, "PYTHON", tmp_path / "bin" / "python")
    monkeypatch.setattr(start.subprocess, "call", call)
    monkeypatch.setattr(start.signal, "signal", lambda *_: None)
    return ran


def test_packages_are_installed_once_and_test_tools_only_when_needed(commands):
    for words in ([], ["handouts", "--pdf"], ["test", "-k", "golf"], ["test"], []):
        start.main(words)
    installs = [command.split()[-1] for command in commands if command.startswith("uv ")]
    assert installs == [".", ".[dev]"]
    assert "byhand handouts --pdf" in commands
    assert "pytest -n auto -k golf" in commands
    assert commands[-1] == f"byhand lab {start.ROOT / 'workbook'}"


def test_a_failed_install_is_tried_again(commands, monkeypatch):
    with monkeypatch.context() as offline:
        offline.setattr(start.subprocess, "call", lambda command, **_: int("uv" in command))
        with pytest.raises(SystemExit, match="Set-up stopped"):
            start.main([])
    start.main([])
    assert any(command.startswith("uv ") for command in commands)

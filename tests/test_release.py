"""What a release promises: its names, and a wheel that holds everything."""

import inspect
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import typer

import adversaries
import arena
import learners
import proofs_check
from arena.cli.main import _app
from arena.sources import FOLDERS

ROOT = Path(__file__).parents[1]
PUBLIC = {
    f"{package.__name__}.{name}": getattr(package, name)
    for package in (arena, learners, adversaries, proofs_check)
    for name in package.__all__
}
COMMANDS = typer.main.get_command(_app()).commands


def interface():
    for name, value in PUBLIC.items():
        is_error = isinstance(value, type) and issubclass(value, Exception)
        given = name in ("arena.Result", "arena.Tournament", "arena.View")  # handed to users, never made by them
        parameters = () if is_error or given else inspect.signature(value).parameters.values()
        words = ["*" * (each.kind is each.KEYWORD_ONLY) + each.name for each in parameters]
        yield f"{name}({', '.join(words)})"
    for name, command in sorted(COMMANDS.items()):
        yield " ".join(["arena", name, *(word for each in command.params for word in each.opts + each.secondary_opts)])


def test_the_public_names_arguments_and_flags_are_those_promised():
    """A line of interface.txt may gain an optional argument, and the file may gain a line. Nothing else may change."""
    assert list(interface()) == (ROOT / "tests" / "interface.txt").read_text().splitlines()


def test_the_reference_has_every_command_and_every_name_but_the_players():
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    names = [name.partition(".")[2] for name in PUBLIC if name.startswith(("arena.", "proofs_check."))]
    assert [name for name in (*names, *COMMANDS) if not re.search(rf"`{name}[`( ]", reference)] == []


def test_the_wheel_holds_every_file_and_plays_by_itself(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
    files = [file for folder in FOLDERS for file in folder.rglob("*") if file.is_file() and file.suffix != ".pyc"]
    assert held == {file.relative_to(FOLDERS[0].parent).as_posix() for file in files}
    script = "import arena; print(arena.play('banditron', 'two_front', arena.Game(3, 2, 9)).rounds, arena.__file__)"
    said = subprocess.check_output([sys.executable, "-c", script], cwd=site, env=os.environ, text=True)
    assert said.split() == ["9", str(site / "arena" / "__init__.py")]

"""What a release promises: its names, and a wheel that holds everything."""

import inspect
import os
import re
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

import typer

import adversaries
import arena
import learners
import proofs_check
from arena.base.sources import FOLDERS
from arena.cli.main import _app

ROOT = Path(__file__).parents[1]
PUBLIC = {
    f"{package.__name__}.{name}": getattr(package, name)
    for package in (arena, learners, adversaries, proofs_check)
    for name in package.__all__
}
COMMANDS = typer.main.get_command(_app()).commands
PROMISED = (ROOT / "tests" / "interface.txt").read_text().splitlines()
MEMBERS = "# Attributes, and methods with their arguments"


def arguments(function):
    parameters = inspect.signature(function).parameters.values()
    stars = {inspect.Parameter.KEYWORD_ONLY: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    words = [stars.get(each.kind, "") + each.name for each in parameters]
    for kind in (found[1] for each in parameters if (found := re.fullmatch(r"Unpack\[(\w+)\]", str(each.annotation)))):
        words[-1:] = [f"*{name}" for name in function.__globals__[kind].__annotations__]
    return words


def interface():
    for name, value in PUBLIC.items():
        is_error = isinstance(value, type) and issubclass(value, Exception)
        given = name in (
            "arena.Result",
            "arena.Tournament",
            "arena.View",
            "arena.CompiledView",
        )  # handed to users, never made by them
        yield f"{name}({', '.join(() if is_error or given else arguments(value))})"
    for name, command in sorted(COMMANDS.items()):
        yield " ".join(["arena", name, *(word for each in command.params for word in each.opts + each.secondary_opts)])


def test_the_public_names_arguments_and_flags_are_those_promised():
    """A line of interface.txt may gain an optional argument, and the file may gain a line. Nothing else may change."""
    assert list(interface()) == PROMISED[: PROMISED.index(MEMBERS)]


def members(value):
    """Each public attribute, and each public method with its arguments."""
    cls = value if isinstance(value, type) else type(value)
    names = {*dir(value), *getattr(cls, "__dataclass_fields__", ())} - {*dir(Exception), *dir(tuple)}
    for name in sorted(each for each in names if each[0] != "_"):
        found = inspect.getattr_static(cls, name, None)
        is_method = inspect.isfunction(found) or isinstance(found, classmethod)
        yield name, arguments(getattr(cls, name))[inspect.isfunction(found) :] if is_method else None


def results(tmp_path):
    """The classes, and one of each thing that users are handed."""
    yield from ((name, value) for name, value in PUBLIC.items() if name.startswith("arena.") and inspect.isclass(value))
    for kind, *game in (
        ("multiclass", "banditron", "two_front", arena.Game(3, 2, 5)),
        ("arms", "exp3", "best_arm", arena.ArmGame(3, 5)),
        ("linear", "geometric_hedge", "hidden_signs", arena.LinearGame("corners", 5)),
    ):
        result = arena.play(*game, record=True)
        yield from ((f"play({kind})", result), (f"play({kind}).transcript", result.transcript))
    yield "check()", (report := arena.check("perceptron"))
    yield "check().checks", report.checks[0]
    yield "list_players()", (listing := arena.list_players()["learners"][0])
    yield "list_players().parameters", listing.parameters[0]
    yield "load_data()", arena.load_data("digits")
    yield "observability()", arena.observability("bandit", 3)
    yield "Paths()", arena.LinearGame("diamonds", 5).actions
    yield "Points()", arena.LinearGame("corners", 5).actions
    experiment = {"learners": "banditron", "adversaries": "two_front", "horizons": 5, "seeds": 1}
    yield "run()", arena.run(experiment, tmp_path, workers=1)
    yield (
        "verify()",
        (found := proofs_check.verify("exp3", regret="external", bound="T", arms=2, horizons=[4], effort=0.01)),
    )
    yield "verify().games", found.games[0]
    shown = []
    lemmas = [proofs_check.lemma("<=")(lambda r: shown.append(r) or (1, 0))]
    (proof,) = proofs_check.check_proofs(
        "banditron", arena.Theorem(name="t", regret="surrogate", bound="T", lemmas=lemmas)
    )
    yield from (("check_proofs()", proof), ("check_proofs().steps", proof.steps[0]), ("lemma(round)", shown[0]))
    yield "check_proofs().steps.counterexample", proof.steps[0].counterexample
    yield "replay()", proofs_check.replay(ROOT / "tests" / "proofs_check" / "stored" / "witness_1_bound.json")
    yield "minimax()", proofs_check.minimax(2, 2)
    yield "exploit()", proofs_check.exploit("perceptron", arena.Game(2, 1, 2, feedback="full"))
    yield "worst_descent()", proofs_check.worst_descent([1])


def test_every_promised_method_and_attribute_is_there(tmp_path):
    """A method may gain arguments after those promised."""
    now = {f"{owner}.{name}": words for owner, value in results(tmp_path) for name, words in members(value)}
    for line in PROMISED[PROMISED.index(MEMBERS) + 1 :]:
        name, is_method, words = line.partition(":")
        assert name in now
        if is_method:
            positional = [word for word in words.split() if word[0] != "*"]
            lost = set() if "**options" in now[name] else set(words.split()) - set(now[name])
            assert (now[name][: len(positional)], lost) == (positional, set()), name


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


def test_no_class_name_means_two_things():
    """Each compiled player has its `State`."""
    files = (file for folder in FOLDERS for file in folder.rglob("*.py"))
    names = Counter(name for file in files for name in re.findall(r"^class (\w+)", file.read_text("utf-8"), re.M))
    assert [name for name, count in names.items() if count > 1] == ["State"]

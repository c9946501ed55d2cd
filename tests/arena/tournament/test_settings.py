"""What is decided before any game starts."""

import subprocess
import sys
import textwrap
import types
from pathlib import Path

import numpy as np
import pytest
from helpers import Uniform

import arena
import learners
from arena.tournament import planning, playing
from arena.tournament.cells import Shard
from arena.tournament.settings import check_settings

BASE = 'learners = ["banditron"]\nadversaries = ["two_front"]\nhorizons = [50]\n'


def plan_of(**given):
    settings = {"learners": ["banditron"], "adversaries": ["two_front"], "horizons": [50]} | given
    return planning.line_up(check_settings(settings)).plan


def keys(**given):
    return [each.key for each in plan_of(**given).matchups]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BASE + "seed = 3", "seed: Unknown key: 'seed'. Did you mean 'seeds'?"),
        (BASE + "seeds = 0", "seeds: it must be a whole number of at least 1"),
        (BASE + "seeds = true", "seeds: it must be a whole number"),
        (BASE + "seeds = [1, 1]", "seeds: 1 is there twice"),
        (BASE + "seeds = [-1]", "seeds: each seed must be"),
        (BASE + "classes = 4", "classes: this key belongs under [game]"),
        (BASE + "[game]\nseeds = 4", "game.seeds: this key belongs at the top"),
        (BASE + "[game]\nclasses = [3, 1]", "game.classes[1]: classes (K) must be a whole number of at least 2"),
        (BASE + "[game]\nradius = nan", "game.radius[0]"),
        (BASE + "[game]\nfeedback = 'half'", "game.feedback[0]: Unknown feedback"),
        (BASE + "game = 3", "game: it must be a table"),
        (BASE + "timeout = -1", "timeout: it must be a number"),
        (BASE + "select = 'first'", "select: it should be 'all' or 'best'"),
        (BASE + "pilot_seeds = 4", "pilot_seeds: they are played only with"),
        (BASE + "loss = 'hing'", "loss: Unknown loss"),
        (BASE + "max_sight = 'all'", "max_sight:"),
        (BASE + "[[data]]\nfile = 'x'", "data[0].path: this key is missing"),
        (BASE + "[[data]]\npath = 'gone.csv'", "data[0]: There is no file 'gone.csv'"),
        (BASE + "[[data]]\npath = 'digits'\nlable = 1", "data[0].lable: Unknown key: 'lable'. Did you mean 'label'?"),
        (BASE + "seeds =", "not valid TOML"),
        ("", "learners: this key is missing"),
        (BASE.replace("[50]", "[]"), "horizons: the list is empty"),
        (BASE.replace("[50]", "[2.5]"), "horizons[0]"),
        (BASE.replace("horizons = [50]", ""), "horizons: this key is missing"),
        (BASE.replace('["two_front"]', "[]"), "adversaries: name at least one"),
        (BASE.replace("two_front", "hardest"), "adversaries[0]: hardest plays a data set"),
        (BASE.replace("two_front", "gone/*.py"), "adversaries[0]: no file matches"),
        (BASE.replace("two_front", "gone.py:A"), "adversaries[0]: Cannot read the plugin file"),
        (BASE.replace('"banditron"', '"gaptron", "banditon"'), "learners[1]: Unknown learner: 'banditon'. Did you"),
        (BASE.replace('"banditron"', '"gaptron", "gaptron"'), "learners[1]: gaptron is listed twice"),
        (BASE.replace('"banditron"', "{name = 'banditron', gamma = [0.1, 7]}"), "learners[0]: banditron's gamma must"),
        (BASE.replace('"banditron"', "{name = 'banditron', gama = 0.1}"), "learners[0]: Unknown parameter"),
        (BASE.replace('"banditron"', "{name = 'banditron', gamma = []}"), "learners[0]: the list for gamma is empty"),
        (BASE.replace('"banditron"', "{gamma = 0.1}"), "learners[0]: a table needs a name"),
        (BASE.replace('"banditron"', "3"), "learners[0]: it must be a spec"),
        (BASE.replace("banditron", "perceptron"), "no learner can play any adversary. Perceptron needs full"),
    ],
)
def test_a_fault_is_refused_by_its_key_before_anything_is_written(cli, text, cause):
    Path("e.toml").write_text(text)
    status, out, err = cli("run", "e.toml", "--out", "o", "--json")
    assert (status, out) == (2, "")
    assert cause in err
    assert not Path("o").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run gone.toml --out o", "cannot be read"),
        ("run e.toml --out e.toml", "Cannot make the folder"),
        ("run e.toml --out o --workers 0", "workers must be"),
        ("run e.toml --out o --shard 3/2", "A shard is i/N"),
        ("run e.toml --out o --workers 2 --scheduler here", "either --workers or --scheduler"),
        ("export o", "There is no results.sqlite"),
        ("report o", "There is no results.sqlite"),
    ],
)
def test_a_bad_command_is_refused(cli, arguments, cause):
    Path("e.toml").write_text(BASE)
    status, _, err = cli(*arguments.split())
    assert status == 2
    assert cause in err
    assert not Path("o").exists()


def test_grids_games_and_data_multiply_out():
    Path("pets.csv").write_text("size,kind\n1,cat\n2,dog\n3,cat\n")
    plan = plan_of(
        learners=[{"name": "gaptron:project=false", "gamma": [0.1, 0.2], "loss": "logistic"}, "perceptron"],
        adversaries=["syn_sep", {"name": "hardest", "m": [2, 3]}],
        data=[{"path": "pets.csv", "label": "kind", "passes": 4}],
        horizons=[1e3, 10],
        game={"feedback": ["bandit", "full"]},
    )
    assert {each.learner for each in plan.matchups} == {
        "gaptron:project=false,loss=logistic,gamma=0.1",
        "gaptron:project=false,loss=logistic,gamma=0.2",
        "perceptron",
    }
    assert {(each.adversary, each.game["classes"], each.game["horizon"]) for each in plan.matchups} == {
        ("syn_sep", 9, 10), ("syn_sep", 9, 1000), ("pets.csv", 2, 12), ("hardest:m=2 on pets.csv", 2, 12),
        ("hardest:m=3 on pets.csv", 2, 12),
    }  # fmt: skip
    assert len({each.key for each in plan.matchups}) == len(plan.matchups) == 5 * 5
    assert [each["learner"] for each in plan.skipped] == ["perceptron"] * 4


def test_a_key_follows_what_is_played_and_not_its_name_or_its_company():
    alone = keys(learners=["banditron:gamma=0.1"])
    assert alone == keys(learners=[learners.Banditron(0.1)], seeds=3, timeout=5)
    assert alone == keys(learners=["gaptron", {"name": "banditron", "gamma": [0.1, 0.2], "label": "b"}])[1:2]
    changes = [
        {"learners": ["banditron:gamma=0.1000001"]},
        {"adversaries": ["two_front:q=0.2"]},
        {"game": {"radius": 3}},
        {"horizons": [51]},
        {"loss": "log"},
        {"regret": "convex"},
    ]
    assert len({*alone, *(keys(**{"learners": ["banditron:gamma=0.1"]} | each)[0] for each in changes)}) == 7


def test_a_key_changes_with_the_products_source(monkeypatch):
    before = keys()
    monkeypatch.setattr(planning, "source_hash", lambda: "edited")
    assert keys() != before


def test_a_key_changes_with_a_data_file_its_reading_and_a_file_that_a_parameter_names():
    def now(**options):
        return keys(learners=[learners.VW("model")], adversaries=[], data=[{"path": "d.csv", **options}])[0]

    seen = []
    for rows, model in ("0.1,a\n0.2,b\n0.4,b\n", "x"), ("0.1,a\n0.2,b\n0.5,b\n", "x"), ("0.1,a\n0.2,b\n0.5,b\n", "y"):
        Path("d.csv").write_text(rows)
        Path("model").write_text(model)
        seen.append(now())
    assert len({*seen, now(scale="none"), now(noise=0.1)}) == 5
    assert now() == seen[-1]


CELL = """
import arena, functools, numpy as np
from dataclasses import dataclass
TABLE, NAMES = np.array([0.5, 0.5, 0]), {"a", "b", "c"}
@functools.cache
def share(scale=1):
    return [0.25 * scale for name in NAMES]
@arena.compiled
def twice(value):
    return 2 * value
class Base(arena.Learner):
    level = 1
    @property
    def mixed(self):
        return share()[0] * TABLE + twice(self.level)
@dataclass
class Mine(Base):
    size: int = 3
    def policy(self, x):
        return self.mixed
"""
EDITS = [
    ("0.5, 0.5, 0", "0.5, 0, 0.5"), ('"c"', '"d"'), ("0.25", "0.26"), ("scale=1", "scale=2"), ("2 * value", "value"),
    ("level = 1", "level = 2"), ("[0] * TABLE", "[0] + TABLE"), ("size: int = 3", "size: int = 4"),
    ("return self.mixed", "return -self.mixed"),
]  # fmt: skip


def test_a_key_changes_with_each_edit_of_a_notebook_cell_and_not_with_running_it_again(monkeypatch):
    def run_cell(text):
        monkeypatch.setitem(sys.modules, "notebook", module := types.ModuleType("notebook"))
        exec(text, vars(module))
        return keys(learners=[module.Mine()])[0]

    assert run_cell(CELL) == run_cell("\n\n" + CELL + "\nunrelated = 1")
    assert len({run_cell(CELL), *(run_cell(CELL.replace(*edit)) for edit in EDITS)}) == 1 + len(EDITS)


def test_a_key_changes_with_a_plugin_file_and_with_what_it_imports():
    files = {
        "mine.py": "import arena, near\nclass Mine(arena.Learner):\n    def policy(self, x):\n        pass\n",
        "near.py": "A = 1\n",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    seen = keys(learners=["mine.py:Mine"])
    for name in files:
        Path(name).write_text(files[name] + "C = 2\n")
        seen += keys(learners=["mine.py:Mine"])
    assert len(set(seen)) == 3


def test_a_key_is_the_same_in_another_process_and_another_folder():
    script = """
        from arena.tournament import planning, settings
        given = {"learners": ["mine.py:Mine", "fast.py:Fast"], "horizons": 9, "data": [{"path": "d.csv"}]}
        print([each.key for each in planning.line_up(settings.check_settings(given)).plan.matchups])
    """
    runs = []
    for folder in Path("one"), Path("two"):
        folder.mkdir()
        (folder / "mine.py").write_text(CELL)
        (folder / "d.csv").write_text("0.1,a\n0.2,b\n0.4,b\n")
        arena.new_plugin("learner", folder / "fast", compiled=True)
        runs.append(
            subprocess.Popen([sys.executable, "-c", textwrap.dedent(script)], cwd=folder, stdout=subprocess.PIPE)
        )
    first, second = (each.communicate()[0] for each in runs)
    assert first == second != b""


def test_a_player_that_cannot_be_sent_is_refused():
    learner = Uniform()
    learner.stream = (each for each in "ab")
    with pytest.raises(
        arena.ArenaError, match=r"learners\[0\]: Uniform cannot be sent to a worker, because of self.stream"
    ):
        plan_of(learners=[learner])


@pytest.mark.parametrize("horizon", [1, 2, 99, 100, 101, 1000, 10**9])
def test_checkpoints_are_a_hundred_and_log_spaced(horizon):
    rounds = playing.checkpoints(horizon)
    assert (rounds[0], rounds[-1], len(set(rounds))) == (1, horizon, min(horizon, 100))
    assert horizon < 1000 or np.ptp(np.diff(np.log(rounds[-40:]))) < 0.03


def test_shards_may_count_from_0_or_from_1():
    assert {Shard.read(f"{i}/3") for i in (0, 1, 2)} == {Shard.read(f"{i}/3") for i in (1, 2, 3)}

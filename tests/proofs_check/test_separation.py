import dataclasses
import json
import subprocess
import sys
import types
from pathlib import Path

import cloudpickle
import numpy as np
import pandas as pd
import pytest
from helpers import Says

import arena
import proofs_check
from arena.base.rates import Fit
from arena.runner.packing import pack
from arena.runner.pool import open_pool
from proofs_check.experiments.rates import experiment, plan, setups
from proofs_check.experiments.rates.results import BesideBound, BoundCheck, Curve, Part
from proofs_check.experiments.rates.trials import trials_at

TINY = {"quick": True, "horizons": [16, 32, 64]}
EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_quick_run_from_end_to_end(cli, tmp_path):
    status, out, err = cli("separation", "--quick", "--json")
    report = json.loads(out)
    assert (status, report["format_version"]) == (0, 1)
    assert "Estimated time" in err
    assert report == json.loads((tmp_path / "separation" / "separation.json").read_text())
    assert (tmp_path / "separation" / "separation.png").read_bytes().startswith(b"\x89PNG")
    assert b"/Type3" not in (tmp_path / "separation" / "separation.pdf").read_bytes()
    for kind, names in ("zero_one", ["epsilon_greedy", "exp4"]), ("surrogate", ["banditron", "gaptron"]):
        part = report[kind]
        assert list(part["curves"]) == names
        assert part["difference"][0] > 0
        drawn = pd.read_csv(tmp_path / "separation" / "separation.csv").query(f"learner == '{names[1]}'")
        assert drawn.regret.tolist() == pytest.approx(part["curves"][names[1]]["regret"])
        for curve, rate in zip(part["curves"].values(), (2 / 3, 1 / 2), strict=True):
            assert curve["exponent"] == pytest.approx(
                np.polyfit(np.log(part["horizons"]), np.log(curve["regret"]), 1)[0]
            )
            assert abs(curve["exponent"] - rate) < 1 / 12  # nearer its own rate than the other
    assert [check["holds"] for check in report["zero_one"]["checks"].values()] == [True, True]


@pytest.mark.usefixtures("few_seeds")
def test_the_numbers_depend_on_the_seed_and_not_on_the_workers():
    def run(**options):
        return proofs_check.separation("banditron", parts=["surrogate"], **TINY, **options).to_dict()["surrogate"]

    assert run(workers=1) == run(workers=2) != run(workers=2, seed=1)


@pytest.mark.parametrize(("learner", "tune", "kind"), [("exp4", "eta", "zero_one"), ("gaptron", "gamma", "surrogate")])
def test_a_root_t_learner_is_not_separated(learner, tune, kind):
    part = proofs_check.separation(learner, tune, parts=[kind], quick=True, horizons=[256, 1024, 4096]).parts[kind]
    assert list(part.curves) == [
        f"{learner} (yours)",
        learner,
        *{"exp4": ["epsilon_greedy"], "gaptron": ["banditron"]}[learner],
    ]
    assert part.verdict != "separated"
    assert part.conclusion.startswith("On these instances")


def test_explore_then_commit_is_exposed():
    spec = f"{EXAMPLES / 'explore_then_commit.py'}:ExploreThenCommit"
    part = proofs_check.separation(spec, parts=["zero_one"], quick=True, horizons=[64, 512, 4096]).parts["zero_one"]
    assert part.verdict == "separated"
    assert part.curves["ExploreThenCommit"].interval[0] > 0.57


def test_a_users_learner_with_no_declared_range(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import arena\nclass Mine(arena.Learner):\n    def __init__(self, share=0.25):\n        self.share = share\n"
        "    def policy(self, x):\n        return [1 - self.share, self.share, 0]\n"
    )
    (tmp_path / "separation").mkdir()
    arguments = ["--learner", "mine.py:Mine", "--tune", "share", "--part", "zero_one", "--horizons", "16,32,64"]
    status, out, _ = cli("separation", "--quick", *arguments)
    assert status == 0
    for text in (
        "Mine: exponent",
        "share=",
        "gap=",
        "Mine failed with share = ",
        "2, 4, 8, and",
        "On these instances",
        "separation-2",
    ):
        assert text in out


class Leans(arena.Learner):
    def __init__(self, share=0.25):
        self.share = share

    def start(self, game, rng):
        self.hits = np.zeros(game.classes)

    def policy(self, x):
        if self.share > 1:
            raise ValueError("too great a share")
        p = np.full(3, self.share / 3)
        p[self.hits.argmax()] += 1 - self.share
        return p

    def update(self, x, feedback):
        self.hits[feedback.action] += feedback.correct


class Unfit(Leans):
    def update(self, x, feedback):
        self.said = f"{feedback.action:>4}"
        super().update(x, feedback)


class Outgrows(Leans):
    """Its number passes 64 bits only at a horizon that the workers play, and the timing does not."""

    def start(self, game, rng):
        super().start(game, rng)
        self.number, self.factor = 1, 1000 if game.horizon == 32 else 1

    def update(self, x, feedback):
        self.number *= self.factor
        super().update(x, feedback)


@pytest.mark.usefixtures("few_seeds")
@pytest.mark.parametrize(
    ("learner", "tune", "tries"),
    [(Leans, "share", [True]), (Unfit, None, [True, False]), (Outgrows, None, [True, False])],
)
def test_a_plain_learner_is_compiled_if_that_pays_or_else_a_note_says_why_not(monkeypatch, learner, tune, tries):
    def timed(pool, entered):
        for each in entered:
            asked.setdefault(each.contender.name, []).append(each.compiled)
        return plan.time_games(pool, entered)

    def run():
        asked.clear()
        return proofs_check.separation(learner(), tune, parts=["zero_one"], workers=1, **TINY).parts["zero_one"]

    asked, name = {}, learner.__name__
    monkeypatch.setattr(experiment, "time_games", timed)
    in_python = run()
    assert asked == {name: [False], "exp4": [False], "epsilon_greedy": [False]}
    monkeypatch.setattr("arena.engine.opening.PAYS", 1000)
    found = run()
    assert asked[name] == tries
    assert not any(asked["exp4"])
    assert found.curves[name].regret == pytest.approx(in_python.curves[name].regret)
    assert len(found.notes) == len(in_python.notes) + len(tries) - 1
    assert ("went on in Python" in "".join(found.notes)) == (not tries[-1])
    assert ("too great a share" in "".join(found.notes)) == bool(tune)


def test_compiled_games_are_stored_apart_from_those_in_python():
    setup, contender = setups.SETUPS["zero_one"], setups.contender(Leans(), None)
    entered = [plan.Entered(setup, contender, pack(contender, "Leans"), each) for each in (True, False, True)]
    with open_pool(1, None) as pool:
        assert len({each.identity for each in plan.time_games(pool, entered)}) == 2


@pytest.mark.usefixtures("few_seeds")
def test_a_negative_regret_is_kept_and_drawn(fits_the_page):
    found = proofs_check.separation("banditron", parts=["surrogate"], **TINY)
    part = found.parts["surrogate"]
    first, *rest = part.curves["banditron"].points
    points = (dataclasses.replace(first, regret=-4.0, band=(-5.0, -3.0)), *rest)
    part.curves["banditron"] = Curve(points, Fit((None, 0.5), declined="negative"))
    assert part.verdict == "inconclusive"
    assert found.to_dict()["surrogate"]["curves"]["banditron"]["regret"][0] == -4
    assert "-4" in [text.get_text() for text in found.figure().axes[0].texts]
    fits_the_page(found.figure)


@pytest.mark.parametrize("p", [[1, 0, 0], [0.98, 0.01, 0.01], [1 / 3] * 3])
def test_no_first_distribution_dodges_the_search_for_the_gap(p):
    game = setups.game_of(500)
    adversary, _ = setups.SETUPS["zero_one"].instance(Says(p), 0.03, game)
    assert arena.play(Says(p), adversary, game).adversary.chosen_gap == pytest.approx(0.03)


@pytest.mark.parametrize(
    ("low", "high", "verdict"), [(0.08, 0.2, "separated"), (0.01, 0.06, "not separated"), (0.05, 0.2, "inconclusive")]
)
def test_the_verdict_needs_more_than_intervals_that_do_not_overlap(low, high, verdict):
    fits = Fit((), replicates=np.linspace(0.5 + low, 0.5 + high)), Fit((), replicates=np.full(50, 0.5))
    assert Part("zero_one", "", (1,), {"a": Curve((), fits[0]), "b": Curve((), fits[1])}).verdict == verdict


def test_one_trial_on_the_wrong_side_fails_a_check():
    trials = BesideBound(1, 0, 12, 0, 10), BesideBound(1, 0, 9, 0, 10)
    assert [BoundCheck("", is_floor, trials).holds for is_floor in (True, False)] == [False, False]


def test_only_a_mean_far_from_its_bound_is_settled_on_few_seeds():
    """Each game is its pair's mean ± 1, and the bound is 0."""
    most = {}

    def play(pairs, horizon, purpose, count):
        most.update(dict.fromkeys(pairs, count))
        return [mean + np.resize([-1.0, 1.0], count) for mean in pairs]

    runner = types.SimpleNamespace(games=types.SimpleNamespace(play_or_raise=play), plan=plan.QUICK)
    seeds = {5.0: 6, 4.0: 12, 1.5: 24, 0.5: 96, -0.1: 384}
    trials = trials_at(runner, 2**15, {mean: mean for mean in seeds}, 0.0)
    assert most == seeds
    assert [trial.regret for trial in trials] == pytest.approx(list(seeds))


def test_seeds_go_to_the_horizons_that_set_the_slope():
    assert [plan.FULL.seeds(horizon)[1] for horizon in plan.FULL.horizons] == [1600, 800, 200, 200, 200]
    assert [plan.FULL.check_seeds(horizon) for horizon in plan.FULL.horizons] == [96, 96, 96, 48, 24]


def test_a_budget_shrinks_the_horizons():
    costs = [plan.Cost(setups.SETUPS["zero_one"], setups.contender("exp4", "eta"), 1e-3, 1e-5, None, "")]
    shrunk = plan.shrink(plan.FULL, costs, 2, budget=60)
    assert 25 < plan.estimate(shrunk, costs, 2) <= 60 < plan.estimate(plan.FULL, costs, 2)
    assert plan.shrink(plan.FULL, costs, 2, budget=10**6) == plan.FULL
    with pytest.raises(arena.ArenaError, match="Raise the budget"):
        plan.shrink(plan.FULL, costs, 2, budget=1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--tune gamma", "Give --learner too"),
        ("--learner banditron --tune gama", "Did you mean 'gamma'"),
        ("--learner gaptron --tune loss", "positive numbers"),
        ("--learner perceptron", "needs full feedback"),
        ("--horizons 100,200", "three different horizons"),
        ("--horizons 1,200,300", "at least 16"),
        ("--horizons a,b", "not a whole number"),
        ("--part hinge", "Unknown part"),
        ("--budget 0", "budget must be"),
        ("--workers 0", "workers must be"),
        ("--out taken/below", "not a writable folder"),
    ],
)
def test_bad_input_is_refused_before_any_work(cli, tmp_path, arguments, cause):
    (tmp_path / "taken").write_text("")
    status, out, err = cli("separation", *arguments.split())
    assert (status, out) == (2, "")
    assert cause in err
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


def test_a_compiled_plugin_from_a_file_reaches_another_process(tmp_path):
    spec = arena.new_plugin("learner", tmp_path / "travels", compiled=True)
    loads = "import pickle, sys; print(type(pickle.loads(sys.stdin.buffer.read())).__name__)"
    sent = cloudpickle.dumps(setups.contender(spec, "gamma").learner)
    assert subprocess.run([sys.executable, "-c", loads], input=sent, capture_output=True).stdout.strip() == b"Travels"

import json
import shlex
from pathlib import Path

import games
import numpy as np
import pandas as pd
import pytest
from helpers import Z, worst_for_hedge

import arena
import proofs_check
from arena.plugins.registry import make
from proofs_check.attacking.rivals import rivals_in, subclass_source

QUICK = {"effort": 0.03, "workers": 1}


class Hedge(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.totals, self.eta = np.zeros(game.arms), np.sqrt(8 * np.log(game.arms) / game.horizon)

    def policy(self, x):
        weights = np.exp(-self.eta * (self.totals - self.totals.min()))
        return weights / weights.sum()

    def update(self, x, feedback):
        self.totals += feedback.losses


def test_it_nears_the_exact_worst_case_for_hedge_whatever_the_number_of_workers():
    assert worst_for_hedge(10_000) == pytest.approx(58.26, abs=0.005)
    found, again = (proofs_check.attack(Hedge(), arms=2, horizons=[64, 256], effort=0.1, workers=n) for n in (1, 2))
    assert 0.95 < found.regret / worst_for_hedge(256) < 1 + 1e-9
    assert found.exponent == pytest.approx(0.5, abs=0.05)
    assert (found.source, found.to_dict()) == (again.source, again.to_dict())
    assert arena.play(Hedge(), found.adversary, found.game).regret().lower == pytest.approx(found.regret)


def test_it_nears_the_exact_worst_case_of_a_small_bandit_game():
    found = proofs_check.attack("exp4", classes=2, dim=1, horizons=[10], effort=0.3, workers=1)
    exact = proofs_check.exploit("exp4", found.game).value
    assert found.regret + 2 * found.standard_errors[0] > 0.9 * exact


@pytest.mark.parametrize(
    ("learner", "options", "kind"),
    [
        ("banditron", ["--regret", "surrogate", "--classes", "4"], "surrogate"),
        ("ogd", ["--regret", "convex"], "convex"),
        ("exp3", ["--arms", "4", "--oblivious"], "external"),
        ("scrible", ["--actions", "ball:dim=3"], "external"),
    ],
)
def test_the_plugin_has_the_reported_regret_on_the_reported_seeds(cli, learner, options, kind):
    status, out, _ = cli("attack", learner, *options, "--horizons", "32,64", "--effort", 0.03, "--json")
    report = json.loads(out)
    assert (status, report["kind"], Path(report["figure"]).exists()) == (0, kind, True)
    game = f"{report['rules']}:" + ",".join(f"{key}=({value})" for key, value in report["game"].items())
    results = [
        arena.play(learner, report["adversary"], game, seed=seed, convex=kind == "convex") for seed in report["seeds"]
    ]
    assert np.mean([each.reported(kind).bracket.lower for each in results]) == pytest.approx(report["regret"])
    assert results[0].adversary.sight == "none" or "--oblivious" not in options


def test_the_command_tells_the_attack_and_how_to_play_it_and_overwrites_only_its_own_files(cli):
    arguments = "attack", "exp3", "--arms", 2, "--horizons", "16,64", "--effort", 0.02, "--out", "my attack.py"
    status, out, _ = cli(*arguments)
    assert (status, "external regret" in out, "grows like T^" in out) == (0, True, True)
    assert cli(*shlex.split(out.partition("To play it: arena")[2].splitlines()[0]))[0] == 0
    assert cli(*arguments)[0] == 0
    assert sorted(each.name for each in Path().glob("*.p*")) == ["my attack.png", "my attack.png.csv", "my attack.py"]
    Path("my attack.py").write_text("mine")
    status, _, err = cli(*arguments)
    assert (status, "did not write it" in err, Path("my attack.py").read_text()) == (2, True, "mine")


def test_following_the_leader_has_linear_regret_in_a_users_game():
    found = proofs_check.attack(
        games.Leader(), game=games.Experts(1, arms=2), horizons=[32, 128], oblivious=True, **QUICK
    )
    assert (found.regret >= 0.95 * 64, found.exponent) == (True, pytest.approx(1, abs=0.05))
    assert len(found.source.splitlines()) < 30


class DrawsAhead(Hedge):
    def start(self, game, rng):
        super().start(game, rng)
        self.rng, self.next = rng, rng.integers(2)

    def policy(self, x):
        return np.eye(2)[self.next]

    def update(self, x, feedback):
        super().update(x, feedback)
        self.next = self.rng.choice(2, p=super().policy(x))


def test_a_coin_that_is_not_yet_played_is_shown_only_on_request():
    fair, shown = (
        proofs_check.attack(DrawsAhead(), arms=2, horizons=[100], show_coins=each, **QUICK) for each in (False, True)
    )
    assert fair.regret < worst_for_hedge(100) + Z * fair.standard_errors[0] < 45 < shown.regret
    assert ("--show-coins" in fair.notes[0], shown.notes) == (True, ())


@pytest.mark.parametrize("game", [arena.Game(3, 2, 20), arena.ArmGame(3, 20)])
def test_a_built_in_that_wins_is_written_with_its_values(game, tmp_path):
    learner, theorem = game.reference_learners()[0], arena.Theorem(name="t", regret=next(iter(game.regrets)), bound="T")
    families = [each for each in rivals_in(game, theorem, make(arena.Learner, learner)) if "syn_" not in each.name]
    assert {"random_moves", "greedy_moves"} < {each.name for each in families}
    for place, family in enumerate(families):
        values = dict([*family.starts()][-1].values)
        source = subclass_source(family, values, game, "Found.", game.declarations())
        (file := tmp_path / f"f{place}.py").write_text(source, "utf-8")
        one, other = (arena.play(learner, each, game) for each in (f"{file}:Attack", family.make(values, game)))
        assert one.expected_loss == other.expected_loss, family.name


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("exp3 --regret surrogate", "Unknown kind of regret"),
        ("exp3 --classes 3", "no bearing"),
        ("exp3 --loss hinge", "no bearing"),
        ("exp3 --out a.txt", "a .py file"),
        ("exp3 --out gone/a.py", "not a writable folder"),
        ("exp3 --plot a.jpg", ".png, .pdf or .svg"),
        ("exp3 --effort 0", "effort must be"),
        ("exp3 --horizons 0", "at least 1"),
        ("exp3 --horizons 8 --game arms:horizon=9", "either --horizons"),
        ("exp3 --feedback full --game arms:feedback=bandit", "given twice"),
        ("perceptron --feedback bandit --horizons 8", "needs full feedback"),
    ],
)
def test_bad_input_is_refused(cli, arguments, cause):
    status, out, err = cli("attack", *arguments.split(), "--json")
    assert (status, out, list(Path().glob("*.py"))) == (2, "", [])
    assert cause in " ".join(err.split())


def test_the_figure_fits_either_width_and_has_its_numbers(fits_the_page):
    found = proofs_check.attack("exp3", horizons=[64, 256], effort=0.01, workers=1)
    fits_the_page(found.figure)
    curves = dict(list(pd.DataFrame(found.figure().numbers).groupby("curve")))
    assert curves.pop("external regret")["value"].tolist() == pytest.approx(found.regrets.mean(axis=1))
    assert sum(each["value"].to_numpy() for each in curves.values()) == pytest.approx(np.ones(256))

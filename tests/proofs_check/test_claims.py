"""Claims that are functions of the finished game, and the regrets and quantities that are written on them."""

import itertools
import json
import shlex
from pathlib import Path

import cvxpy as cp
import numpy as np
import pytest

import arena
import proofs_check
from arena.base.formulas import Formula
from arena.plugins.files import run_file
from arena.plugins.games import game_spec
from arena.plugins.registry import make
from proofs_check import claim, lemma
from proofs_check.claims.samples import Comparator
from proofs_check.claims.scoring import Sampler
from proofs_check.claims.sides import sampler_for
from proofs_check.claims.stating import stated
from proofs_check.evidence.betting import bet_for
from proofs_check.evidence.judging import bounds_of

THEOREMS = Path(__file__).parents[2] / "examples" / "theorems"
QUICK = {"horizons": [64], "effort": 0.05, "workers": 1}


class Table(arena.Adversary):
    plays, sight = "any", "none"

    def __init__(self, rows):
        self.rows_ = rows

    def choose(self, view):
        return self.rows_[view.t]


def scored(learner, rows, game, **options):
    """The sample of one game against those rows, and that game."""
    learner = make(arena.Learner, learner)
    theorem = stated(game_spec(game), learner, {"holds": "path"} | options)
    sampler = sampler_for(learner, theorem, game)
    (result,) = sampler.play(Table(rows), [0])
    sample = sampler.sample([result], Comparator("hindsight"))
    return sample, float(bounds_of(theorem, sample)[0]), result


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("bound", ["0.3*sqrt(I)", "1", "log(I + 1)"])
def test_the_interval_regret_is_that_of_a_scan_of_all_intervals(seed, bound):
    rng, game = np.random.default_rng(seed), arena.ArmGame(3, 40, "full")
    rows = np.repeat(rng.random((8, 3)) < 0.5, 5, axis=0) * 1.0
    sample, right, result = scored("hedge", rows, game, regret="interval", bound=bound)
    regrets = (result.transcript.probabilities * rows).sum(axis=1)[:, None] - rows
    formula = Formula(bound)
    worst = max(regrets[a:b].sum(axis=0).max() - formula({"I": b - a}) for a, b in itertools.combinations(range(41), 2))
    assert worst > 0
    assert sample.regrets[0] - right == pytest.approx(worst)
    named = sample.quantities[0]
    assert regrets[int(named["first"]) - 1 : int(named["last"])].sum(axis=0).max() == pytest.approx(sample.regrets[0])


@pytest.mark.parametrize(
    ("game", "norm", "share"),
    [(arena.ConvexGame(1, 30), 2, 1.0), (arena.ArmGame(3, 30, "full"), 1, 1.0), (arena.ConvexGame(2, 30), 2, 0.9)],
)
def test_the_dynamic_regret_is_that_of_the_convex_program(game, norm, share):
    """It is exact where the best comparators are corners, and on a ball it is near."""
    rng, is_convex = np.random.default_rng(1), game.kind == "convex"
    rows = np.repeat([game.outcomes.sample(rng) for _ in range(6)], 5, axis=0)
    sample, right, result = scored(game.reference_learners()[0], rows, game, regret="dynamic", bound="0.7*P")
    u = cp.Variable(rows.shape)
    inside = [cp.norm(u, 2, axis=1) <= 1] if is_convex else [u >= 0, cp.sum(u, axis=1) == 1]
    length = cp.sum(cp.norm(u[1:] - u[:-1], norm, axis=1)) / (1 if is_convex else 2)
    least = cp.Problem(cp.Minimize(cp.sum(cp.multiply(u, rows)) + 0.7 * length), inside).solve(cp.CLARABEL)
    worst = result.expected_loss - least
    assert share * worst - 1e-5 <= sample.regrets[0] - right <= worst + 1e-5


def test_each_quantity_is_its_definition():
    rows = np.random.default_rng(0).random((12, 4))
    names = "Q", "Q_inf", "V", "W", "Var", "H", "H_u", "quantile", "prior"
    bound = "0*(" + " + ".join(names) + ")"
    sample, _, result = scored("hedge", rows, arena.ArmGame(4, 12, "full"), regret="external", bound=bound)
    own, p = rows[:, rows.sum(axis=0).argmin()], result.transcript.probabilities
    paid, before = [q @ y for q, y in zip(p, rows, strict=True)], [np.zeros(4), *rows[:-1]]
    assert {name: sample.quantities[0][name] for name in names} == pytest.approx(
        {
            "Q": sum(own**2),
            "Q_inf": sum(max(y) ** 2 for y in rows),
            "V": sum((paid - own) ** 2),
            "W": sum(q @ y**2 - (q @ y) ** 2 for q, y in zip(p, rows, strict=True)),
            "Var": 12 * own.var(),
            "H": sum(max(abs(y - last)) ** 2 for y, last in zip(rows, before, strict=True)),
            "H_u": own[0] ** 2 + sum(np.diff(own) ** 2),
            "quantile": 1 / 4,
            "prior": 1 / 4,
        }
    )


def test_a_bound_in_the_relative_entropy_meets_the_gibbs_distribution():
    """The greatest of regret − KL/2 over mixtures has a closed form."""
    rows = np.random.default_rng(0).random((30, 4))
    sample, right, result = scored("hedge", rows, arena.ArmGame(4, 30, "full"), regret="external", bound="KL/2")
    exact = result.expected_loss + np.log(np.exp(-2 * rows.sum(axis=0)).mean()) / 2
    assert sample.regrets[0] - right == pytest.approx(exact, rel=1e-3)


def test_a_learner_s_own_name_comes_before_a_quantity():
    class Own(arena.Learner):
        plays = "arms"

        def __init__(self, Q=3.0):
            self.Q = Q

    theorem = arena.Theorem(name="t", regret="external", bound="Q")
    assert type(sampler_for(Own(), theorem, arena.ArmGame(2, 4))) is Sampler


@pytest.mark.parametrize(
    ("learner", "game"),
    [
        ("exp3", arena.ArmGame(3, 9)),
        ("batched_exp3", arena.SwitchingCosts(3, 9)),
        ("gradient_descent", arena.ConvexGame(2, 9, family="quadratic")),
    ],
)
def test_the_arrays_of_a_path_are_its_rounds(learner, game):
    seen = []

    @claim("<=")
    def both_ways(path):
        rounds, U = path.rounds, path.U
        seen.append(len(rounds))
        assert np.allclose(path.expected, [r.p @ r.losses for r in rounds])
        assert np.allclose(path.realised, [r.losses[r.action] for r in rounds])
        assert np.allclose(path.loss(U), [r.loss(U) for r in rounds[::-1]][::-1])
        assert np.allclose(path.p, [r.learner.policy(np.zeros(0)) for r in rounds])
        if game.kind == "convex":
            assert np.allclose(path.points, [r.learner.points[0] for r in rounds])
            assert np.allclose(path.gradients, path.points - path.y)
        return 0, 1

    rng = np.random.default_rng(0)
    scored(learner, [game.outcomes.sample(rng) for _ in range(9)], game, claim=both_ways)
    assert set(seen) == {9}


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (lambda path: 1 / 0, {}, "claim <lambda> failed at T = 8.*ZeroDivisionError"),
        (lambda path: 1.0, {}, "must return its two sides"),
        (lambda path: None, {}, "must return its two sides"),
        (lambda path: (np.zeros(2), np.ones(3)), {}, "sides of one shape"),
        (lambda path: (np.zeros((2, 1)), np.ones(2)), {}, "sides of one shape"),
        (lambda path: ([], []), {}, "an entry at least"),
        (lambda path: ("0", 1), {}, "must return numbers"),
        (lambda path: (np.nan, 1), {}, "left side that is not a number"),
        (lambda path: (path.values.eat, 1), {}, "Did you mean 'eta'"),
        (lambda path: (0, {"Z": 1}), {}, "Name them in a --bound"),
        (lambda path: (9, 20), {"holds": "expectation", "range": (0, "T")}, "left its declared range"),
        (lambda path: (0, 1), {"holds": "expectation"}, "must declare the range"),
    ],
)
def test_a_faulty_claim_gets_an_error_that_names_it(function, options, message):
    with pytest.raises(arena.ArenaError, match=message) as raised:
        proofs_check.verify("hedge", claim=claim("<=", **options)(function), arms=2, **QUICK | {"horizons": [8]})
    assert "<lambda>" in str(raised.value)


def test_one_game_does_not_settle_an_expectation_over_the_draws():
    """The number of draws of arm 0 is above its mean in half the games, and uniform play is predictable."""

    @claim("<=", holds="expectation", range=(0, "T"))
    def mean_count(path):
        return (path.actions == 0).sum(), path.values.T / 2

    assert proofs_check.verify("uniform", claim=mean_count, arms=2, **QUICK | {"effort": 0.01}).verdict != "violated"


def test_a_claim_in_expectation_is_about_each_entry_and_not_their_greatest():
    def counts(path):
        return np.bincount(path.actions, minlength=8), 11

    options = {"arms": 8, **QUICK}
    in_mean = claim("<=", holds="expectation", range=(0, "T"))(counts)
    assert proofs_check.verify("uniform", claim=in_mean, **options).verdict == "holds"
    assert proofs_check.verify("uniform", claim=in_mean, hindsight=True, **options).verdict != "holds"
    assert proofs_check.verify("uniform", claim=claim("<=")(counts), **options).verdict == "violated"


def test_no_bet_is_made_on_a_random_right_side_above_the_range():
    made = claim("<=", holds="expectation", range=(0, 1))(lambda path: (1, 0.5 + 100 * (path.actions[0] == 7)))
    game, learner = arena.ArmGame(8, 1), make(arena.Learner, "uniform")
    sampler = sampler_for(learner, stated(game_spec(game), learner, {"claim": made}), game)
    sample = sampler.measure(Table([np.zeros(8)]), Comparator("fixed"), range(64))
    assert not bet_for(sampler, "oblivious", Comparator("fixed"), {}, 0.0).payoffs(sampler.theorem, sample).any()


SOURCE = '''
import numpy as np
import proofs_check


def intervals(path):
    sums = np.cumsum(np.vstack([0 * path.y[0], path.expected[:, None] - path.y]), axis=0)
    regrets = (sums[None] - sums[:, None]).max(axis=2)
    return np.triu(regrets), np.sqrt(path.values.T * np.log(path.values.K))


@proofs_check.claim("<=")
def adaptive(path):
    """Hedge's bound holds on every interval."""
    return intervals(path)


@proofs_check.claim("<=")
def by_name(path):
    return (path.expected[:, None] - path.y).sum(axis=0), {"Z": np.square(path.y).sum(axis=0)}
'''


def test_a_claim_in_a_file_gets_a_witness_a_page_and_an_attack(cli):
    Path("mine.py").write_text(SOURCE)
    common = "hedge", "--claim", "mine.py:adaptive", "--arms", 2, "--workers", 1, "--effort", 0.05, "--horizons"
    status, out, _ = cli("verify", *common, "64,256", "--page", "page.html")
    assert status == 1
    assert "Hedge's bound holds on every interval" in out
    assert "entry [" in " ".join(out.split())
    assert "entry [" in Path("page.html").read_text("utf-8")
    assert cli("replay", "witness.json")[0] == 1
    assert cli("replay", "witness.json", "--learner", "fixed_share:alpha=0.05,eta=1")[0] == 0
    found = json.loads(cli("attack", *common, "64", "--json")[1])
    assert found["regret"] > found["bounds"][-1] == pytest.approx(np.sqrt(64 * np.log(2)))


def test_a_claim_may_give_quantities_for_a_bound_with_a_free_constant(tmp_path):
    (file := tmp_path / "mine.py").write_text(SOURCE)
    found = proofs_check.verify(
        "ftl", claim=f"{file}:by_name", bound="C*sqrt(Z + 1)", arms=2, **QUICK | {"horizons": [16, 64, 256]}
    )
    assert found.growth["T"].exponent == pytest.approx(0.5, abs=0.1)


def test_a_false_lemma_over_a_path_meets_the_search(tmp_path):
    (file := tmp_path / "mine.py").write_text(SOURCE)
    false = lemma("<=", over="path")(run_file(file).intervals)
    theorem = arena.Theorem(name="t", regret="external", bound="T", feedback="full", lemmas=[false])
    found = proofs_check.check_proofs("hedge", theorem)[0].first_failure.counterexample
    rows = np.resize([each[0] for each in found.rounds], (found.game.horizon, found.game.arms))
    p = arena.play("hedge", Table(rows), found.game, record=True).transcript.probabilities
    regrets = ((p * rows).sum(axis=1)[:, None] - rows)[slice(*found.entry)]
    assert regrets.sum(axis=0).max() == pytest.approx(found.left)
    assert found.left > found.right


def commands(file):
    return [shlex.split(line)[1:] for line in file.read_text("utf-8").splitlines() if line.startswith("arena verify")]


@pytest.mark.parametrize("file", sorted(THEOREMS.glob("*.py")), ids=lambda each: each.stem)
def test_a_published_theorem_is_not_accused_and_its_twin_is_refuted(file, cli):
    """benchmarks/theorems.py searches for the witnesses that are replayed here."""
    Path(file.name).write_bytes(file.read_bytes())
    true, false = commands(file)
    stored = Path(__file__).with_name("stored") / "twins" / f"{file.stem}.json"
    witness = json.loads(stored.read_text("utf-8"))
    assert witness["learner"] == false[1]
    again = proofs_check.replay(stored)
    assert (again.violated, again.as_recorded) == (True, True)
    assert cli(*true, "--horizons", 64, "--workers", 1, "--effort", 0.02)[0] in (0, 3)

"""What the prover proves, and above all what it does not."""

import json
import math
import runpy
from pathlib import Path

import numpy as np
import provable
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
import proofs_check
from arena.plugins.files import run_file
from proofs_check.certifying import experiment
from proofs_check.claims.stating import question_of
from proofs_check.proving.certificates import scope_of
from proofs_check.proving.prover import proved
from proofs_check.proving.tracing.values import Refused

ROOT = Path(__file__).parents[2]
HEDGE, ROOT_T, THREE = "sqrt(T*log(K)/2)", "R*G*sqrt(T)", {"arms": 3}
UNIT = "convex:radius=1,gradient_norm=1"


def typed(name):
    return f"{provable.__file__}:{name}"


def refusal(learner, bound=None, horizons=None, **options):
    """Why the prover alone does not prove it, or None if it does."""
    stated = {"regret": "external", "bound": bound} if bound else {}
    question = question_of(learner, None, horizons, stated | options, 64)
    try:
        for each in question.theorems:
            proved(scope_of(learner, each, question.sized, question.horizons))
    except Refused as reason:
        return str(reason)
    return None


TRUE = [
    *((name, ROOT_T, {}) for name in ("Descent", "Lazy", "ByMax", "ByMin", "ByIf")),
    ("AnyStep", "U^2/(2*eta) + eta*V/2", {}),
    ("Momentum", "2*R*G*sqrt(T)", {}),
    ("Optimistic", "2.1*R*G*sqrt(T)", {}),
    ("Anytime", "1.5*D*G*sqrt(T)", {}),
    ("CountsAfter", "2*R*G*T^0.75 + 2*R*G*T^0.25", {}),
    ("StronglyConvex", "G^2*(1 + log(T))/(2*curvature)", {"game": "convex:family=quadratic"}),
    ("AdaGrad", "D*sqrt(2*(V + 1))", {}),
    ("Restarts", "3*sqrt(T)", {"game": UNIT, "horizons": [16]}),
    *((name, HEDGE, THREE) for name in ("Hedge", "WithPotential", "Weights", "Normalised", "Stored", "Lists")),
    ("Prod", "log(K)/eta + eta*Q", THREE),
    ("TunedProd", "2*sqrt(T*log(K))", THREE),
    ("Exp3", "sqrt(2*K*T*log(K))", THREE),
    *((name, "sqrt(K*T)", THREE) for name in ("Matching", "MatchingPlus", "MatchingByTotals")),
    ("Perceptron", "2*(B*X)^2 + sqrt(2*L)*B*X", {"classes": 3, "regret": "surrogate"}),
]


@pytest.mark.parametrize(("name", "bound", "options"), TRUE, ids=[each[0] for each in TRUE])
def test_a_classical_bound_is_proved_and_a_fifth_of_it_is_not(name, bound, options):
    assert refusal(typed(name), bound, **options) is None
    assert refusal(typed(name), f"({bound})/5", **options)


@pytest.mark.parametrize(
    ("learner", "options"),
    [
        *((f"gradient_descent{each}", {}) for each in ("", ":schedule=anytime", ":schedule=strongly_convex")),
        *((each, THREE) for each in ("hedge", "exp3")),
        ("perceptron", {"classes": 4}),
    ],
)
def test_a_built_ins_own_theorem_is_proved(learner, options):
    assert refusal(learner, **options) is None


@pytest.mark.parametrize(
    ("name", "bound", "options"), [("Descent", ROOT_T, {}), ("Momentum", ROOT_T, {}), ("Hedge", HEDGE, {"arms": 2})]
)
def test_no_constant_is_proved_that_an_attack_passes(name, bound, options):
    found = proofs_check.verify(
        typed(name), regret="external", bound=f"0.3*{bound}", horizons=[64], effort=0.03, workers=1, **options
    )
    assert (found.verdict, found.proved) == ("violated", False)
    cut = f"{0.3 * found.tightest.ratio * 0.999}*{bound}"
    assert refusal(typed(name), cut, **options)
    assert refusal(typed(name), cut, horizons=[found.tightest.game.horizon], **options)


def test_no_false_claim_of_the_benchmark_is_proved(monkeypatch):
    """Each is also tried at the sizes at which its own refuter breaks it, since no claim about every K is proved."""
    monkeypatch.chdir(ROOT)
    refuters, tried = runpy.run_path("benchmarks/claims/refuters.py"), 0
    for file in refuters["claim_files"]():
        if not (module := run_file(file)).TRUE:
            (learner,) = refuters["players_in"](module, arena.Learner)
            sizes = {name: each for name, each in module.WHERE.items() if name in ("arms", "classes")}
            claim = {**sizes, **module.CLAIM}
            if max(sizes.values(), default=0) <= 8:
                assert refusal(f"{file}:{learner.__name__}", **claim), file
                tried += 1
    assert tried > 80


PLUGIN = """
import numpy as np
import arena

SEEN = [0]

class Mine(arena.ConvexLearner):
    calls = [0]

    def start(self, game, rng):
        self.game, self.rng, self.point, self.t = game, rng, np.zeros(game.dim), 0
        self.step = game.radius / (game.gradient_norm * np.sqrt(game.horizon))
        self.other = self.point

    def update(self, x, feedback):
        g, self.t = feedback.gradient, self.t + 1
        {}
        self.point = self.game.project(self.point - self.step * g)
"""


def plugin(folder, line):
    (file := folder / "mine.py").write_text(PLUGIN.format(line))
    return f"{file}:Mine"


def test_the_plugin_that_the_faults_are_put_into_is_proved(tmp_path):
    assert refusal(plugin(tmp_path, "pass"), ROOT_T) is None


@pytest.mark.parametrize(
    "line",
    [
        "g = -g if g @ self.point > 0.999999 else g",
        "g = -g if self.t > 10**6 else g",
        "g = g * (self.t % 10**6 != 0)",
        "g = -g if self.game.horizon == 12345 else g",
        "g = -g if self.game.radius > 1e9 else g",
        "g = -g if len(g) == 1000 else g",
        "g = g * min(1, 1000 / self.game.dim)",
        "g = g.copy(); g[0] = 0",
        "g = np.clip(g, -1e9, 1e9)",
        "self.other += 1e-12 * g",
        "SEEN[0] += 1; g = g * (SEEN[0] < 10**9)",
        "self.calls[0] += 1; g = g * (self.calls[0] < 10**9)",
        "g = g * (self.rng.random() > 1e-12)",
        "g = g * (np.random.rand() > 1e-12)",
        "g = g.astype(np.float32)",
        "g = g * (1 + 1e-12)",
        "g = g / (g @ g) * (g @ g)",
    ],
)
def test_a_fault_that_no_game_would_show_is_not_proved(tmp_path, line):
    assert refusal(plugin(tmp_path, line), ROOT_T)


def test_a_learner_that_iterates_a_solver_is_refused_and_not_followed_for_ever():
    assert "grow too large" in refusal("tsallis_inf", "4*sqrt(K*T) + 1", arms=2)


def test_a_refusal_names_the_users_line(tmp_path, cli):
    learner = plugin(tmp_path, "g = g * (self.rng.random() > 1e-12)")
    claim = "--regret", "external", "--bound", ROOT_T, "--effort", "0.01", "-T", "16", "--workers", "1"
    status, out, _ = cli("prove", learner, *claim, "--json")
    assert (status, json.loads(out)["verdict"]) == (3, "unproved")
    assert "line 17 of mine.py" in json.loads(out)["reason"]


@pytest.mark.parametrize(
    ("name", "bound", "options"),
    [
        ("Hedge", HEDGE, {}),  # it is about every K
        ("Hedge", HEDGE, {"arms": 3, "regret": "swap"}),
        ("Hedge", HEDGE, {"arms": 3, "regret": "interval"}),
        ("Exp3", "sqrt(2*K*T*log(K))", {"arms": 2, "delta": 0.05}),
        ("Exp3", "sqrt(2*K*T*log(K))", {"arms": 2, "holds": "path"}),
        ("Exp3", "sqrt(2*K*T*log(K))", {"arms": 2, "hindsight": True}),
        ("Descent", "R*G*sqrt(t)", {}),
        ("Descent", ROOT_T, {"delay": 3}),
        ("Descent", "C*R*G*sqrt(T)", {}),
        ("Descent", "sqrt(T)", {}),  # it is about every R and G
    ],
)
def test_a_claim_that_says_more_than_the_proof_covers_is_not_proved(name, bound, options):
    assert refusal(typed(name), bound, **options)


@settings(max_examples=10)
@given(
    st.sampled_from([1.0, 0.5, 2.0, -1.0]), st.sampled_from([0.0, 0.5, 1.0]), st.sampled_from([0.0, 1.0]),
    st.booleans(), st.sampled_from([1.0, 1.25, 2.5, 5.0]),
)  # fmt: skip
def test_what_is_proved_of_a_mutant_is_never_refuted(size, beta, hint, is_lazy, constant):
    """The proof for every T faces the exact worst case at one T, and the search."""
    learner, bound = typed(f"Mutant:{size=},{beta=},{hint=},{is_lazy=}"), f"{constant}*{ROOT_T}"
    worst = proofs_check.prove(learner, horizon=9)
    assert worst.lower <= worst.upper + 1e-9
    if refusal(learner, bound) is None:
        assert worst.lower <= constant * 3 + 1e-9
        found = proofs_check.verify(learner, regret="external", bound=bound, horizons=[32], effort=0.01, workers=1)
        assert found.verdict == "holds"


def by_cvxpy(horizon, step):
    """Projected descent, transcribed: the Gram matrix of the gradients, the points and the comparator."""
    cp = pytest.importorskip("cvxpy")
    unit, gram = np.eye(2 * horizon), cp.Variable((2 * horizon, 2 * horizon), PSD=True)
    g, x, u = unit[:horizon], [0 * unit[0], *unit[horizon:-1]], unit[-1]
    angles = [
        (x[t] - step * g[t] - x[t + 1]) @ gram @ (other - x[t + 1]) <= 0
        for t in range(horizon - 1)
        for other in (*x, u)
    ]
    regret = sum(g[t] @ gram @ (x[t] - u) for t in range(horizon))
    return cp.Problem(cp.Maximize(regret), [cp.diag(gram) <= 1, *angles]).solve()


@pytest.mark.parametrize("step", [0.1, 0.5, 1.5])
def test_the_worst_case_is_cvxpys_and_its_plugin_attains_it(step, tmp_path):
    learner = typed(f"AnyStep:eta={step}")
    found = proofs_check.prove(learner, horizon=6, out=tmp_path / "worst.py")
    assert [found.lower, found.upper] == pytest.approx([by_cvxpy(6, step)] * 2, rel=1e-4)
    assert arena.play(learner, found.adversary, found.game).regret().lower == found.lower <= found.upper


def test_tuned_descents_worst_case_is_rg_root_t():
    found = proofs_check.prove(typed("Descent"), horizon=12, game="convex:radius=2,gradient_norm=3")
    assert found.lower - 1e-9 <= 6 * math.sqrt(12) <= found.upper <= found.lower + 1e-4


def test_a_false_bound_is_violated_with_a_witness_that_replays(cli):
    claim = "--regret", "external", "--bound", f"0.9*{ROOT_T}", "--workers", "1"
    status, out, _ = cli("prove", typed("Descent"), *claim, "--json")
    assert (status, json.loads(out)["verdict"]) == (1, "violated")
    assert cli("replay", json.loads(out)["witness"])[0] == 1


def test_the_provers_worst_sequence_refutes_a_bound_that_the_search_does_not(monkeypatch):
    def missing(learner, theorem, *, options, only_mine=False, **rest):
        """The usual search is given a bound that is true."""
        options = options if only_mine else options | {"bound": f"2*{ROOT_T}"}
        return usual(learner, theorem, options=options, only_mine=only_mine, **rest)

    usual = experiment.searching_for
    monkeypatch.setattr(experiment, "searching_for", missing)
    monkeypatch.setattr(experiment, "_EFFORT", 0.01)
    found = proofs_check.prove(typed("Descent"), regret="external", bound=f"0.99*{ROOT_T}", game=UNIT, workers=1)
    assert found.verdict == "violated"
    assert found.refutation.tightest.ratio == pytest.approx(1 / 0.99, rel=1e-3)


def test_verify_says_that_it_has_proved_a_bound(cli):
    claim = "--regret", "external", "--bound", ROOT_T, "--horizons", "64", "--effort", "0.02", "--workers", "1"
    status, out, _ = cli("verify", typed("Descent"), *claim, "--json")
    found = json.loads(out)
    assert (status, found["verdict"], found["proved"]) == (0, "holds", True)
    assert "proved, for T = 64" in found["reason"]


def test_the_proof_is_told_as_text_as_a_page_and_as_latex(cli):
    claim = "--regret", "external", "--bound", ROOT_T
    status, out, _ = cli("prove", typed("Descent"), *claim, "--page", "p.html", "--latex", "p.tex")
    potential = "Φ = ‖point − u‖²/(2·η) − η·G²·t/2"
    assert status == 0
    assert potential in out
    assert potential in Path("p.html").read_text(encoding="utf-8")
    latex = Path("p.tex").read_text(encoding="ascii")
    assert r"\frac{\|\mathrm{point} - u\|^2}{2\,\eta }" in latex
    assert latex.count("{") == latex.count("}")

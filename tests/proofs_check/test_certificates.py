"""The checker, alone and behind `arena replay`."""

import ast
import copy
import functools
import json
import math
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import provable
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import proofs_check
from proofs_check.proving import checker

STORED = Path(__file__).with_name("stored")
CLAIMS = {
    "Descent": {"bound": "R*G*sqrt(T)"},
    "Momentum": {"bound": "2*R*G*sqrt(T)"},
    "Hedge": {"bound": "sqrt(T*log(K)/2)", "arms": 2},
    "Exp3": {"bound": "sqrt(2*K*T*log(K))", "arms": 2},
    "Lazy": {"horizon": 5},
}


@functools.cache
def _made(name):
    return proofs_check.prove(f"{provable.__file__}:{name}", regret="external", **CLAIMS[name]).certificate


def made(name):
    return json.loads(json.dumps(_made(name)))


def replayed(certificate, tmp_path, **options):
    (file := tmp_path / "c.json").write_text(json.dumps(certificate))
    return proofs_check.replay(file, **options)


def test_the_checker_imports_only_the_standard_library_and_runs_alone(tmp_path):
    nodes = list(ast.walk(ast.parse(Path(checker.__file__).read_text(encoding="utf-8"))))
    names = [each.module for each in nodes if isinstance(each, ast.ImportFrom)]
    names += [alias.name for each in nodes if isinstance(each, ast.Import) for alias in each.names]
    assert {each.split(".")[0] for each in names} <= sys.stdlib_module_names
    command = [sys.executable, "-I", "-S", shutil.copy(checker.__file__, tmp_path), tmp_path / "c.json"]
    for status, certificate in enumerate([made("Hedge"), {"cases": []}]):
        (tmp_path / "c.json").write_text(json.dumps(certificate))
        assert subprocess.run(command, capture_output=True, check=False).returncode == status


@pytest.mark.parametrize("kind", ["convex", "worst_case", "arms", "multiclass"])
def test_a_stored_certificate_stays_valid(kind, cli):
    shutil.copy(STORED / "proved.py", ".")
    status, out, _ = cli("replay", str(STORED / f"certificate_1_{kind}.json"))
    assert (status, "The certificate is valid" in out) == (0, True)


def test_a_certificate_is_for_its_learners_code_as_it_is_now(cli):
    source = (STORED / "proved.py").read_text()
    Path("proved.py").write_text(source.replace("self.point - self.step", "self.point - 2 * self.step"))
    status, out, _ = cli("replay", str(STORED / "certificate_1_convex.json"))
    assert status != 0
    assert "not what this learner and this claim give" in " ".join(out.split())


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("Descent", lambda c: c["theorems"][0].update(bound="0.99*R*G*sqrt(T)")),
        ("Descent", lambda c: c["theorems"][0].update(regret="dynamic")),
        ("Descent", lambda c: c["cases"][0].update(first=2)),
        ("Descent", lambda c: c["cases"][0].update(last=10**6)),
        ("Descent", lambda c: c.update(upper=1.0)),
        ("Descent", lambda c: c["theorems"].append(c["theorems"][0] | {"bound": "0"})),
        ("Descent", lambda c: c["cases"][0].update(problem=made("Momentum")["cases"][0]["problem"])),
        ("Descent", lambda c: c["cases"][0].update(proof=made("Momentum")["cases"][0]["proof"])),
        ("Hedge", lambda c: c["fixed"].update(arms=3)),
        ("Hedge", lambda c: c["fixed"].pop("arms")),
        ("Exp3", lambda c: c["theorems"][0].update(holds="path")),
        ("Lazy", lambda c: c.update(upper=c["upper"] - 1e-3)),
        ("Lazy", lambda c: c.update(horizons=[5, 6])),
        ("Lazy", lambda c: c.update(horizons=None)),
        ("Lazy", lambda c: c["cases"][0]["proof"]["factor"].reverse()),
    ],
)
def test_a_damaged_certificate_is_invalid(name, damage, tmp_path):
    certificate = made(name)
    assert replayed(certificate, tmp_path).valid
    damage(certificate)
    assert not replayed(certificate, tmp_path).valid


def places(value, path=()):
    yield path
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from places(value[key], (*path, key))


@functools.cache
def with_a_false_bound(name):
    """Its bounds become 0. Each of these learners has a regret above that."""
    case = made(name)["cases"][0]
    zero = case["problem"]["nodes"].index(["number", "0"])
    return case["problem"] | {"bounds": [zero] * len(case["problem"]["bounds"])}, case["proof"]


@settings(max_examples=300)
@given(st.sampled_from(["Descent", "Momentum", "Hedge", "Exp3"]), st.data())
def test_no_change_to_a_proof_makes_it_show_a_false_bound(name, data):
    problem, proof = copy.deepcopy(with_a_false_bound(name))
    junk = st.integers(-2, 60) | st.sampled_from([None, [], [[]], {}, True, "-1", "0", "given", "sign", "square", 0.5])
    for _ in range(data.draw(st.integers(0, 3))):
        *path, key = data.draw(st.sampled_from(list(places(proof))[1:]))
        functools.reduce(lambda each, step: each[step], path, proof)[key] = copy.deepcopy(data.draw(junk))
    with pytest.raises(checker.Invalid):
        checker.check(problem, proof, 1e5)


@pytest.mark.parametrize(
    "text", ['{"format_version": 1, "kind": "certificate"}', '{"format_version": 9, "kind": "certificate"}']
)
def test_anything_else_is_no_certificate(cli, text):
    Path("c.json").write_text(text)
    status, _, err = cli("replay", "c.json")
    assert status == 2
    assert "no certificate" in err or "Upgrade" in err


@settings(max_examples=200)
@given(
    st.lists(st.tuples(st.integers(-4, 4), st.integers(0, 6), st.integers(-2, 2)), min_size=1, max_size=4),
    st.sampled_from([(0, 1), (1, None), ("1/4", 4), (0, None)]),
)
def test_a_sign_that_the_checker_sees_is_the_sign_on_a_grid(terms, span):
    """Of Σ c·x^(i/2)·y^j, for x in the span and y in [1, 3]."""
    algebra = checker.Algebra()
    x, y = algebra.variable("x", span), algebra.variable("y", (1, 3))
    powers = [(c, algebra.power(x, Fraction(i, 2)), algebra.power(y, Fraction(j))) for c, i, j in terms]
    sign = algebra.sign(checker.add(*(checker.scale(c, algebra.times(*own)) for c, *own in powers)))
    low, high = float(Fraction(span[0])), span[1] or 50
    grid = [(low + (high - low) * (k / 40) ** 2, 1 + m / 4) for k in range(41) for m in range(9)]
    least = min(sum(c * a ** (i / 2) * b**j for c, i, j in terms) for a, b in grid)
    assert least > {checker.UNKNOWN: -math.inf, checker.NEVER_NEGATIVE: -1e-9, checker.POSITIVE: 0}[sign]

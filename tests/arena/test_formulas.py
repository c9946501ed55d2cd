import math
from pathlib import Path

import pytest

import arena
from arena.base.formulas import Formula


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2*T^2/K", 8), ("-T**2", -16), ("2^3^2", 512), ("min(T, 1, K) + max(T, 9)", 10), ("log(exp(sqrt(T)))", 2),
        ("9^9^9^9", math.inf), ("T/(K - 4)", math.inf),
    ],
)  # fmt: skip
def test_arithmetic(text, value):
    assert Formula(text)({"T": 4, "K": 4}) == pytest.approx(value)
    assert Formula(str(Formula(text)))({"T": 4, "K": 4}) == pytest.approx(value)


def test_a_condition_forgives_round_off_only():
    assert Formula("0 < x <= 0.3", condition=True)({"x": 0.1 + 0.2})
    assert not Formula("0 < x <= 0.3", condition=True)({"x": 0.3001})


@pytest.mark.parametrize(
    "text", ["open('made', 'w')", "T.real", "[T][0]", "'a'", "2T", "", "T < 3", "sqrt", "sqrt(1, 2)", "(" * 399, "True"]
)
def test_anything_else_is_refused_and_never_run(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(arena.ArenaError, match=r"Cannot read the formula|Unknown function"):
        Formula(text)
    assert not Path("made").exists()

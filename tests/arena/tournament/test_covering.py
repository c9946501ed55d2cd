"""A bound stands only beside a regret that its theorem covers."""

import dataclasses
import math

import pytest
from matplotlib.figure import Figure

import arena
from arena.tournament import bounds

ARMS = arena.ArmGame(3, 50)
FULL = arena.ArmGame(3, 50, "full")
EXP3 = math.sqrt(2 * 3 * 50 * math.log(3))


def bound(learner, adversary, game, kind="external"):
    result = arena.play(learner, adversary, game)
    return bounds.bounds_beside(result, {kind: result.reported(kind)})["covering_bound"].get(kind)


@pytest.mark.parametrize(
    ("learner", "adversary", "game", "kind", "wanted"),
    [
        ("exp3", "two_moves", ARMS, "external", EXP3),
        ("exp3", "best_arm", ARMS, "external", EXP3),
        ("exp3", "likeliest_arm", ARMS, "external", None),
        ("exp3:ix=true", "best_arm", ARMS, "external", None),
        ("exp3", "likeliest_arm", arena.delayed(ARMS, 2), "external", None),
        ("tsallis_inf", "likeliest_arm", ARMS, "external", None),
        ("hedge", "likeliest_arm", FULL, "external", math.sqrt(50 * math.log(3) / 2)),
        ("ucb", "best_arm:gap=0.25", ARMS, "pseudo", 2 * (8 * math.log(50) / 0.25 + 4.29 * 0.25)),
        ("ucb", "best_arm", ARMS, "external", None),
        ("banditron", "two_front", arena.Game(3, 2, 50), "surrogate", None),
        ("exp4", "least_likely", arena.Game(3, 2, 50), "zero_one", None),
        ("geometric_hedge", "greedy_moves", arena.LinearGame("corners", 50), "external", None),
        ("adam:decay=0.5", "random_moves", arena.ConvexGame(2, 50), "external", None),
    ],
)
def test_the_built_in_theorems(learner, adversary, game, kind, wanted):
    assert bound(learner, adversary, game, kind) == pytest.approx(wanted)


def test_a_bound_is_read_at_the_loss_of_each_games_comparator():
    game = arena.Game(3, 2, 300)
    result = arena.play("banditron:gamma=0.1", Noisy(), game)
    least = result.expected_mistakes - result.regret("surrogate").lower
    wanted = 30 + 3 * max(240, math.sqrt(240)) + math.sqrt(240 * least)
    assert least > 100
    assert bound("banditron:gamma=0.1", Noisy(), game, "surrogate") == pytest.approx(wanted)


class Noisy(arena.Adversary):
    sight = "none"

    def choose(self, view):
        return [1, 0], view.t % 3


@pytest.mark.parametrize(
    ("claim", "against"),
    [
        ({}, {"best_arm"}),
        ({"hindsight": True}, {"best_arm", "likeliest_arm"}),
        ({"holds": "path"}, {"best_arm", "likeliest_arm"}),
        ({"holds": "path", "adversary": "oblivious"}, {"best_arm"}),
        ({"adversary": "iid"}, set()),  # the best arm in hindsight beats the arm of least mean by about √T
        ({"regret": "swap"}, set()),  # the best swap depends on the learner's coins, even on fixed losses
        ({"holds": "path", "refuted": True}, set()),
    ],
)
def test_each_shape_of_theorem(claim, against, monkeypatch):
    theorem = arena.Theorem(**{"name": "t", "regret": "external", "bound": "T/2"} | claim)
    monkeypatch.setattr(bounds, "theorems_of", lambda _: [theorem])
    assert {each for each in ("best_arm", "likeliest_arm") if bound("exp3", each, ARMS, theorem.regret)} == against


def test_a_game_that_changes_the_rules_of_its_kind_has_no_theorem():
    @dataclasses.dataclass(frozen=True)
    class Renamed(arena.ArmGame):
        pass

    @dataclasses.dataclass(frozen=True)
    class Tolls(arena.SwitchingCosts):
        kind = "arms"

    assert bound("exp3", "best_arm", Renamed(3, 50)) == pytest.approx(EXP3)
    assert bound("exp3", "best_arm", Tolls(3, 50)) is None


def test_no_table_or_figure_has_a_bound_that_does_not_cover():
    given = {"learners": ["exp3"], "adversaries": ["best_arm", "likeliest_arm"], "horizons": [200, 400]}
    found = arena.run(given | {"seeds": 2}, "o", workers=1)
    for frame, column in (found.table, "external_bound"), (found.means(), "bound"):
        assert frame[column].notna().tolist() == (frame.adversary == "best_arm").tolist()
    for adversary, has_theorem in ("best_arm", True), ("likeliest_arm", False):
        lines = found.plot_regret(adversary, ax=Figure().subplots()).lines
        assert any(each.get_linestyle() == "--" for each in lines) == has_theorem

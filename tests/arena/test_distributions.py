"""How far a learner's distribution may be from one, in the loop and in `exploit`."""

import numpy as np
import pytest

import arena
import proofs_check

SCORES = np.array([-900.0, -900.4, -901.1], np.float32)
SOFTMAX = np.exp(SCORES - (SCORES[0] + np.log(np.exp(SCORES - SCORES[0]).sum())))
REST = np.array([0.6, 0.4, -6e-8], np.float32)  # as when the last entry is 1 less the others


class Constant(arena.Learner):
    plays, feedback = "arms", "full"

    def __init__(self, p=SOFTMAX):
        self.p = p

    def policy(self, x):
        return self.p

    def update(self, x, feedback):
        pass


class FirstArm(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return [1, 0, 0]


@pytest.mark.parametrize("p", [SOFTMAX, SOFTMAX.tolist(), SOFTMAX.astype(float), REST])
def test_float32s_round_off_is_mended_before_any_loss_is_charged(p):
    given = np.array(p, float)
    assert abs(given.sum() - 1) > 2e-6 or given.min() < 0
    right = given.clip(0) / given.clip(0).sum()
    played = arena.play(Constant(p), FirstArm(), arena.ArmGame(3, 10, "full"))
    assert played.expected_loss == pytest.approx(10 * right[0], rel=1e-13)
    found = proofs_check.exploit(Constant(p), arena.ArmGame(3, 1, "full"))
    assert found.value == pytest.approx(1 - right.min(), rel=1e-13)


@pytest.mark.parametrize(
    ("p", "fault"),
    [
        (np.array([0.5, 0.25, 0.2515], np.float32), "sums to 1.001"),
        (np.array([0.5, 0.5001, -0.0001], np.float32), "negative"),
        (np.array([0.5, 0.5, np.nan], np.float32), "not finite"),
        ([0.6, 0.3, 0.10002], "sums to 1.00002"),
        ([0.6, 0.4, -6e-8], "negative"),
    ],
)
def test_what_round_off_cannot_explain_is_refused(p, fault):
    with pytest.raises(arena.ArenaError, match=fault):
        arena.play(Constant(p), FirstArm(), arena.ArmGame(3, 10, "full"))
    with pytest.raises(arena.ArenaError, match=fault):
        proofs_check.exploit(Constant(p), arena.ArmGame(3, 1, "full"))

import cvxpy as cp
import numpy as np
import pytest

import arena

REGIONS = {
    "box": (arena.Box([0, -1, 2], [1, 1, 5]), lambda v: [v >= [0, -1, 2], v <= [1, 1, 5]]),
    "ball": (arena.NormBall(3, 2.0), lambda v: [cp.norm(v) <= 2]),
    "simplex": (arena.Simplex(3), lambda v: [v >= 0, cp.sum(v) == 1]),
}


@pytest.mark.parametrize("name", REGIONS)
def test_membership_and_the_lowest_member_are_cvxpys(name):
    (space, constraints), rng, v = REGIONS[name], np.random.default_rng(0), cp.Variable(3)
    direction = rng.normal(size=3)
    least = cp.Problem(cp.Minimize(direction @ v), constraints(v)).solve(cp.CLARABEL)
    assert direction @ space.lowest(direction) == pytest.approx(least, abs=1e-6)
    values = [*space.landmarks(), *(space.sample(rng) + rng.choice([0, 0.5]) * rng.normal(size=3) for _ in range(60))]
    for v.value in values:
        is_member = all(np.max(each.violation()) < 1e-9 for each in constraints(v))
        check = space.compiled_check()
        assert (v.value in space) == is_member == (check.admit(v.value.copy()) if check else is_member)
    assert 20 < sum(each in space for each in values) < len(values) - 10


@pytest.mark.parametrize("size", [1, 2, 4, 5, 1000])
def test_a_boxs_landmarks_are_few_and_distinct_and_single_out_a_coordinate_each_way(size):
    landmarks = {tuple(each) for each in arena.Box(0, 1, size).landmarks()}
    first = np.eye(1, size)[0]
    assert len(landmarks) == len(arena.Box(0, 1, size).landmarks()) <= 32
    assert {tuple(first), tuple(1 - first), (0.5,) * size} <= landmarks


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: arena.Box(1, 0), "low ≤ high"),
        (lambda: arena.Box([0, 0], [1, 1, 1]), "low ≤ high"),
        (lambda: arena.Box(0, np.inf), "must be finite"),
        (lambda: arena.Choice(0), "at least 1"),
        (lambda: arena.NormBall(2, -1), "radius"),
        (lambda: arena.Simplex(0), "at least 1"),
    ],
)
def test_a_space_that_is_empty_or_unbounded_is_refused(make, cause):
    with pytest.raises(arena.ArenaError, match=cause):
        make()

import itertools

import numpy as np
import pytest

import arena
from arena.games.multiclass import grid


@pytest.mark.parametrize(("dim", "square"), [(1, 10), (2, 25), (4, 0), (4, 6), (6, 4)])
def test_the_grid_is_every_lattice_point_in_the_ball(dim, square):
    reach = range(-int(square**0.5), int(square**0.5) + 1)
    points = [point for point in itertools.product(reach, repeat=dim) if np.dot(point, point) <= square]
    assert grid.list_points(dim, square).tolist() == [list(point) for point in points]
    assert grid.count_points(dim, square) == len(points)


def test_round_off_does_not_lose_the_points_on_the_sphere():
    assert len(arena.Experts.grid(arena.Game(2, 1, 5, radius=0.3), 0.1)) == 29


@pytest.mark.parametrize(
    ("classes", "dim", "step", "size"),
    [(10, 64, 1.0, r"111,\d{3},\d{3},\d{3} matrices"), (3, 2, 0.01, r"about 3.31e\+14"), (10, 64, 1e-300, "about")],
)
def test_a_grid_too_large_is_refused_with_its_size(classes, dim, step, size):
    with pytest.raises(arena.ArenaError, match=size):
        arena.Experts.grid(arena.Game(classes, dim, 5), step)


def test_one_expert_is_kept_for_each_behaviour():
    nine = arena.Experts.grid(arena.Game(3, 2, 5), 1.0).distinct_on(np.eye(2))
    assert nine.matrices.argmax(axis=1).tolist() == [list(pair) for pair in itertools.product(range(3), repeat=2)]
    assert len(arena.Experts([lambda x: 0, lambda x: int(x[0] > 5), lambda x: 1]).distinct_on(np.eye(2))) == 2


@pytest.mark.parametrize("members", [[], np.zeros((3, 2)), [[[np.nan]]], "grid"])
def test_what_is_no_class_is_refused(members):
    with pytest.raises(arena.ArenaError, match="Experts must"):
        arena.Experts(members)

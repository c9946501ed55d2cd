"""A game that is too large is refused by its size, before anything of that size is allocated."""

import tracemalloc

import networkx as nx
import numpy as np
import pytest

import arena
from arena.games.multiclass.experts import small_class


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        *(
            (f"{start} --arms 100000000", "arms (K) may be 1,000,000 at most, not 100,000,000")
            for start in ("play hedge best_arm", "verify hedge", "attack hedge")
        ),
        ("rate arms:arms=100000000", "arms (K) may be"),
        ("check hedge --game switching_costs:arms=100000000", "arms (K) may be"),
        ("play banditron two_front --classes 100000000", "classes (K) may be 1,000,000"),
        ("play banditron two_front --dim 100000000", "dim (n) may be 33,554,432"),
        ("check banditron --classes 20000 --dim 20000", "classes × dim (20,000 × 20,000) may be 134,217,728"),
        ("play banditron hidden_gap --dim 20000", "basis vectors × dim"),
        ("play banditron needle --dim 20000", "basis vectors × dim"),
        ("play uniform random_moves --game convex:dim=1000000", "sampled moves"),
        ("play exp3 best_arm --arms 20000 -T 2 --regret swap", "arms × arms"),
        ("play exp3g best_arm --arms 20000 --feedback loopless_clique", "limit is 5,000"),
        ("play scrible hidden_signs --actions ball:dim=20000", "dim may be 4,000"),
        ("play geometric_hedge hidden_signs --actions corners:dim=60", "dim may be 16 at most, not 60"),
    ],
)
def test_a_command_refuses_a_size_beyond_its_limit(cli, command, cause):
    status, _, err = cli(*command.split())
    assert (status, cause in " ".join(err.split())) == (2, True)


TOO_LARGE = {
    "box": lambda: arena.Box(0, 1, size=10**8),
    "ball": lambda: arena.NormBall(10**8),
    "simplex": lambda: arena.Simplex(10**8),
    "choice": lambda: arena.Choice(10**8),
    "points": lambda: arena.Points(np.eye(2, 5000)),
    "polytope": lambda: arena.Polytope(np.eye(2, 5000), [1, 1]),
    "paths": lambda: arena.Paths(nx.DiGraph([(0, 2), *((i, i + 1) for i in range(5000))])),
    "experts": lambda: small_class(20_000, 2),
}


@pytest.mark.parametrize("what", TOO_LARGE)
def test_nothing_large_is_allocated_before_the_refusal(what):
    tracemalloc.start()
    try:
        with pytest.raises(arena.ArenaError, match="at most, not"):
            TOO_LARGE[what]()
        assert tracemalloc.get_traced_memory()[1] < 10**8
    finally:
        tracemalloc.stop()


def test_the_limits_themselves_are_allowed():
    assert arena.ArmGame(10**6, 1).choices == 10**6
    assert arena.Game(7, 2**24 + 1, 1).dim == 2**24 + 1  # the widest data set, with its bias
    assert arena.Game(2**7, 2**20, 1).classes == 2**7
    with pytest.raises(arena.ArenaError, match="classes × dim"):
        arena.Game(2**7, 2**20 + 1, 1)

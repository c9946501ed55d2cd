from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from arena import CompiledLearner, ConvexGame, Gradient, compiled
from arena.base.arrays import Floats
from arena.base.parameters import POSITIVE
from arena.games.convex.referees import Domain
from arena.jit.kernels import add, copy, dot
from learners._convex import domain_of, first_points

# Its wealth can double in every round, and would overflow.
_FURTHEST, _GREATEST = 1e9, 1e100  # radii in an unconstrained game, and the norm in a game with no domain


@compiled
class State(NamedTuple):
    points: Floats
    bet: Floats  # z
    total: Floats  # S
    wealth: Floats
    rounds: Floats
    outward: Floats  # scratch
    coin: Floats  # scratch
    domain: Domain
    longest: float

    def policy(self, x: Floats, p: Floats) -> None:
        p[0] = 1.0

    def update(self, x: Floats, feedback: Gradient) -> None:
        w, coin = self.points[0], self.coin
        for j in range(len(w)):
            coin[j], self.outward[j] = feedback.gradient[j] / self.longest, self.bet[j] - w[j]
        push = dot(coin, self.outward)
        if push < 0:
            add(-push / dot(self.outward, self.outward), self.outward, coin)
        self.wealth[0] -= dot(coin, self.bet)
        self.rounds[0] += 1
        for j in range(len(w)):
            self.total[j] += coin[j]
            self.bet[j] = -self.total[j] * self.wealth[0] / (self.rounds[0] + 1)
        copy(self.bet, w)
        self.domain.project(w)


@dataclass(eq=False)
class CoinBetting(CompiledLearner[ConvexGame, State]):
    """Bets a share of its wealth on the gradients: it has no step size, and its regret adapts to the comparator's norm.

    Start with the `wealth` W = ε. In round t, bet z = −SW/t, and play w = Π(z). Let c = g/G, less any part along z − w
    that would push z further out of the domain. Update: W −= c·z, and S += c. In an unconstrained game Π is onto 10⁹
    times the domain, and with no domain onto the ball of radius 10¹⁰⁰.

    On every sequence, and for every comparator of any norm U, the regret is at most G(ε + U√(T·ln(1 + 4T²U²/ε²))).

    Orabona and Pál, Coin betting and parameter-free online learning, NIPS 2016, with the Krichevsky–Trofimov bet. The
    treatment of the domain is from Cutkosky, Parameter-free, dynamic, and strongly-adaptive online learning, ICML 2020.

    >>> import arena
    >>> arena.play(CoinBetting(), "random_moves", ConvexGame(dim=2, horizon=400)).regret(comparator=[0, 0]).upper <= 1
    True
    """

    wealth: Annotated[float, POSITIVE] = 1.0

    plays = "convex"
    takes_any_domain = True

    def initial_state(self, game: ConvexGame, rng: np.random.Generator) -> State:
        domain = domain_of(game)._replace(radius=min(_GREATEST, game.radius * (1 if game.constrained else _FURTHEST)))
        bet, total, outward, coin = np.zeros((4, game.dim))
        wealth, longest = np.array([self.wealth]), game.symbols["G"]
        return State(first_points(game), bet, total, wealth, np.zeros(1), outward, coin, domain, longest)

import math
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from arena import ArenaError, CompiledLearner, ConvexGame, Gradient, compiled
from arena.base.arrays import Floats
from arena.base.parameters import POSITIVE
from arena.games.convex.referees import Domain
from arena.jit.kernels import add
from learners._convex import domain_of, first_points


@compiled
class State(NamedTuple):
    points: Floats
    rounds: Floats
    domain: Domain
    eta: float
    power: float

    def policy(self, x: Floats, p: Floats) -> None:
        p[0] = 1.0

    def update(self, x: Floats, feedback: Gradient) -> None:
        self.rounds[0] += 1
        add(-self.eta / self.rounds[0] ** self.power, feedback.gradient, self.points[0])
        self.domain.project(self.points[0])


@dataclass(eq=False)
class GradientDescent(CompiledLearner[ConvexGame, State]):
    """Online gradient descent on a convex game: RG√T, which no learner can beat, or ln T on strongly convex losses.

    Play w, from 0. Update: w ← Π(w − η_t·g). With `project=False` there is no Π, and the game must be unconstrained.

    The "constant" `schedule` has η_t = η, and on every sequence a regret of at most R²/(2η) + ηV/2, where V = Σ‖g_t‖².
    The default η = R/(G√T) makes that at most RG√T. The "anytime" one has η_t = η/√t and D²√T/(2η) + ηG²√T, which is
    DG√(2T) at its default. The "strongly_convex" one has η_t = 1/(λt) for the curvature λ, and G²(1 + ln T)/(2λ).

    Zinkevich, Online convex programming and generalized infinitesimal gradient ascent, ICML 2003. Hazan, Agarwal and
    Kale, Logarithmic regret algorithms for online convex optimization, Machine Learning 2007.

    >>> import arena
    >>> arena.play(GradientDescent(), "random_moves", ConvexGame(dim=2, horizon=400)).regret().upper <= 20
    True
    """

    schedule: Literal["constant", "anytime", "strongly_convex"] = "constant"
    eta: Annotated[float | None, POSITIVE] = None
    project: bool = True

    plays = "convex"
    takes_any_domain = True
    takes_delays = True

    @property
    def suited_game(self) -> dict[str, Any]:
        return {"constrained": self.project} | ({"family": "quadratic"} if self.schedule == "strongly_convex" else {})

    def initial_state(self, game: ConvexGame, rng: np.random.Generator) -> State:
        sizes = game.symbols
        if game.constrained and not self.project:
            raise ArenaError("without a projection it leaves the domain. Play it with constrained=false in the game.")
        if self.schedule == "strongly_convex" and not sizes["curvature"]:
            raise ArenaError("its schedule needs strongly convex losses. Play it with family=quadratic in the game.")
        usual, power = {
            "constant": (sizes["R"] / (sizes["G"] * math.sqrt(game.horizon * (1 + 2 * game.feedback_delay))), 0.0),
            "anytime": (sizes["D"] / (sizes["G"] * math.sqrt(2)), 0.5),
            "strongly_convex": (1 / game.curvature, 1.0),
        }[self.schedule]
        eta = self.tune("eta", usual)
        return State(first_points(game), np.zeros(1), domain_of(game, self.project), eta, power)

"""The two proved curves of the zero-one part: a floor under ε-exploration, and a ceiling over Exp4.

The floor's game has K = 3 and, for each context, labels 0 and 1 with probabilities ½ ± Δ for a random sign.
The learner learns only from rounds on which it plays uniformly.
"""

import math

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit


def floor_gap(horizon: float, contexts: int = 1) -> float:
    return math.pow(18 * horizon / contexts, -1 / 3)


def floor(horizon: float, contexts: int = 1) -> float:
    """No such learner has a lower expected regret at `floor_gap`, given at least 8 rounds a context.

    With N uniform rounds of a context's T, Pinsker's inequality leaves at least N/6 + ΔT(1 − Δ√(3N)).
    That is least at N = 27Δ⁴T², where it comes to 0.286·T^(2/3).
    """
    rounds, gap = horizon / contexts, floor_gap(horizon, contexts)
    explored = 27 * gap**4 * rounds**2
    return contexts * (explored / 6 + gap * rounds * (1 - gap * math.sqrt(3 * explored)))


def bayes_regret(rounds: int, gap: float) -> float:
    """The exact least regret in one context, by backward induction over one label's lead in sightings."""
    lead = np.arange(-rounds, rounds + 1)
    belief = expit(lead * math.log((0.5 + gap) / (0.5 - gap)))
    exploit = 2 * gap * np.minimum(belief, 1 - belief)
    rises = 0.5 + gap * (2 * belief - 1)
    to_come = np.zeros(len(lead))
    for _ in range(rounds):
        exploit, rises = exploit[1:-1], rises[1:-1]
        # A uniform round shows the label unless it plays the third class.
        shown = rises * to_come[2:] + (1 - rises) * to_come[:-2]
        to_come = np.minimum(exploit + to_come[1:-1], 1 / 6 + gap + (2 * shown + to_come[1:-1]) / 3)
    return float(to_come[0])


def exp4_bound(horizon: float, classes: int, experts: int) -> float:
    return math.sqrt(2 * classes * horizon * math.log(experts))


def crossing(classes: int, contexts: int, experts: int) -> float:
    """The horizon from which the floor is above Exp4's bound, so that the separation is proved."""
    return float(brentq(lambda t: floor(t, contexts) - exp4_bound(t, classes, experts), 8 * contexts, 1e15))


def revealing_floor(horizon: float) -> float:
    """Under every learner that must pay 1 to see the label, at the gap Δ = (9T)^(−1/3), for T ≥ 8.

    With N paid rounds, Pinsker's inequality leaves at least N/2 + ΔT(1 − Δ√(4.5N)), which is least at N = 4.5Δ⁴T².
    That comes to 0.36·T^(2/3).
    """
    gap = math.pow(9 * horizon, -1 / 3)
    return gap * horizon - 2.25 * gap**4 * horizon**2

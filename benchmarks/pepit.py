"""The worst regret at one horizon, from `proofs_check.prove` and from PEPit 0.5.1's examples, as a Markdown table.

pip install PEPit
python benchmarks/pepit.py [T]... [--limit SECONDS] [--solver NAME] [--turns N]

PEPit's examples cover every convex domain of diameter D, from any starting point in it. Ours is the ball of radius R,
from its centre. They are matched by D = R = 1 and M = G = 1, so that on both sides the step is 1/√T, and the comparator
is within 1 of the start. Neither problem contains the other, since the ball's diameter is 2R, but the worst regret of
both is √T. PEPit's regularised leader minimises the losses themselves, and `Lazy` their tangents; they agree on linear
losses. So the times compare two ways to the same number, and not two solvers of the same program.

Each call has a process of its own, which first solves T = 2, so that no time includes an import. Ours includes tracing
the code, checking the upper end exactly, and playing the lower end. PEPit's value is its solver's, in floats. Once
PEPit passes the limit, it is not run at a longer horizon.

PEPit's two other online examples cannot be stated for the prover. Follow the leader minimises the sum of the losses,
and online Frank-Wolfe a linear function over the domain, and the prover knows no minimiser but a projection.
"""

import argparse
import importlib
import multiprocessing
import statistics
import time

import numpy as np
from timing import ratio

import arena
import proofs_check

EXAMPLES = {"Descent": "online_gradient_descent", "Lazy": "online_follow_regularized_leader"}


class Descent(arena.ConvexLearner):
    def start(self, game, rng):
        self.game, self.point = game, np.zeros(game.dim)
        self.step = game.radius / (game.gradient_norm * np.sqrt(game.horizon))

    def update(self, x, feedback):
        self.point = self.game.project(self.point - self.step * feedback.gradient)


class Lazy(Descent):
    def start(self, game, rng):
        super().start(game, rng)
        self.total = np.zeros(game.dim)

    def update(self, x, feedback):
        self.total += feedback.gradient
        self.point = self.game.project(-self.step * self.total)


def ours(name, horizon, _):
    found = proofs_check.prove(f"{__file__}:{name}", horizon=horizon)
    if found.verdict != "proved":
        raise RuntimeError(found.reason)
    return found.lower, found.upper


def theirs(name, horizon, solver):
    example = getattr(importlib.import_module("PEPit.examples.online_learning"), f"wc_{EXAMPLES[name]}")
    return example(M=1, D=1, n=horizon, solver=solver, verbose=-1)[0]


def timed(side, name, horizon, solver):
    began = time.perf_counter()
    value = side(name, horizon, solver)
    return value, time.perf_counter() - began


def alone(side, name, horizon, solver, limit=None):
    """The value and the seconds. Past the limit, the process is ended and `multiprocessing.TimeoutError` raised."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(side, (name, 2, solver))
        return pool.apply_async(timed, (side, name, horizon, solver)).get(limit)


def rows(name, horizons, solver, limit, turns):
    is_late = False
    for horizon in sorted(horizons):
        own, other, cells = [], [], ["not run", "", ""]
        for _ in range(turns):
            (lower, upper), seconds = alone(ours, name, horizon, solver)
            own.append(seconds)
            if is_late:
                continue
            try:
                value, seconds = alone(theirs, name, horizon, solver, limit)
                other.append(seconds)
                cells = [f"{value:.6f}", f"{statistics.median(other):.3g}", str(ratio(other, own))]
            except multiprocessing.TimeoutError:
                is_late, cells = True, ["stopped", f"> {limit:g}", f"> {limit / own[-1]:.0f}"]
        ends = [f"{each:.6f}" for each in (np.sqrt(horizon), lower, upper)]
        yield [f"`{name}`", str(horizon), *ends, f"{statistics.median(own):.3g}", *cells]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("horizons", metavar="T", type=int, nargs="*", default=[8, 16, 32, 64])
    parser.add_argument("--limit", type=float, default=180, help="seconds for each run of PEPit")
    parser.add_argument("--solver", help="for PEPit, such as CLARABEL; by default its own choice")
    parser.add_argument("--turns", type=int, default=1)
    given = parser.parse_args()
    print("| learner | T | √T | lower | upper | seconds | PEPit | its seconds | ratio |\n" + "|---" * 9 + "|")
    for name in EXAMPLES:
        for row in rows(name, given.horizons, given.solver, given.limit, given.turns):
            print(f"| {' | '.join(row)} |", flush=True)

"""The worst case of online gradient descent, by `prove` and by PEPit's own example: the values, and the ratio of times.

pip install PEPit; python benchmarks/pepit.py [T]...

PEPit starts anywhere in a set of diameter 1, and we start at the centre of a ball of radius 1. In both, the comparator
is within 1 of the start, the step is 1/√T, and the worst case is √T. PEPit's other three online examples cannot be
stated here: two minimise over the loss functions themselves, and Frank-Wolfe calls a linear oracle.
"""

import sys
import time

import numpy as np

import arena
import proofs_check


class Descent(arena.ConvexLearner):
    def start(self, game, rng):
        self.game, self.point = game, np.zeros(game.dim)

    def update(self, x, feedback):
        self.point = self.game.project(self.point - feedback.gradient / np.sqrt(self.game.horizon))


def timed(work, horizon):
    began = time.perf_counter()
    return work(horizon), time.perf_counter() - began


def main():
    from PEPit.examples.online_learning import wc_online_gradient_descent

    def ours(horizon):
        return proofs_check.prove(f"{__file__}:Descent", horizon=horizon)

    def theirs(horizon):
        return wc_online_gradient_descent(M=1, D=1, n=horizon, verbose=-1)[0]

    ours(2), theirs(2)  # the imports and the compiling
    for horizon in map(int, sys.argv[1:] or (8, 16, 32, 64)):
        (found, seconds), (value, others) = timed(ours, horizon), timed(theirs, horizon)
        times = f"{others:.1f} s against our {seconds:.1f} s, a ratio of {others / seconds:.1f}"
        print(f"T = {horizon}: {found.lower:.6f} to {found.upper:.6f}; PEPit {value:.6f}, in {times}", flush=True)


if __name__ == "__main__":
    main()

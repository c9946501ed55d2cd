"""How many mistakes the worst-case adversaries force, and how fast max_loss finds its example.

python benchmarks/attacks.py [ADVERSARY ...]
"""

import itertools
import sys
import time

import cvxpy as cp
import joblib
import numpy as np

import adversaries
import arena

GAME, LEARNER = arena.Game(classes=3, dim=5, horizon=600, radius=10), "banditron:gamma=0.05"


def mistakes(adversary, seed):
    return arena.play(LEARNER, adversary, GAME, seed=seed, regret=False).mistakes


class Afresh(adversaries.MaxLoss):
    """Builds and solves every pair's program in each round."""

    def choose(self, view):
        U, W, found = self.comparator, view.weights, []
        for label, rival in itertools.permutations(range(len(U)), 2):
            x = cp.Variable(view.game.dim)
            constraints = [cp.norm(x) <= 1, (U[label] - np.delete(U, label, axis=0)) @ x >= 1]
            found.append((cp.Problem(cp.Maximize((W[rival] - W[label]) @ x), constraints).solve(), x.value, label))
        return max(found, key=lambda answer: answer[0])[1:]


def seconds(adversary):
    began = time.perf_counter()
    mistakes(adversary, 0)
    return time.perf_counter() - began


def main(names):
    baseline = None
    for name in ["margin", *names]:
        counts = np.array(joblib.Parallel(-1)(joblib.delayed(mistakes)(name, seed) for seed in range(40)))
        baseline = baseline or counts.mean()
        error = counts.std(ddof=1) / np.sqrt(len(counts))
        print(
            f"{name}: {counts.mean():.0f} ± {error:.0f} mistakes, {counts.mean() / baseline:.2f} × margin", flush=True
        )
    seconds("max_loss")  # compiles
    print(f"max_loss is {seconds(Afresh()) / seconds('max_loss'):.0f} times as fast as solving all pairs afresh")


if __name__ == "__main__":
    main(sys.argv[1:] or ["max_loss", "inferred", "version_space"])

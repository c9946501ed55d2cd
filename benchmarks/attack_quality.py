"""How near does `attack` come to what is known: exact worst cases, and the best built-in adversary?

python benchmarks/attack_quality.py [hedge] [exact] [descent] [built_in] [LEARNER]... [--effort FACTOR] [--seed N]

The word hedge names a part. For the built-in learner, write hedge:schedule=fixed.
Every regret is that of the written plugin or of a built-in adversary, through `arena.play`, on seeds from 1000.
"""

import argparse
import itertools
import math
import tempfile
import time
from pathlib import Path

import numpy as np

import arena
import proofs_check
from arena.plugins.registry import find, registered_names, takes_data

SMALL = [
    ("perceptron", 2, 8), ("perceptron", 3, 7), ("banditron:gamma=0.2", 2, 8), ("banditron:gamma=0.3", 3, 6),
    ("exp4", 2, 10), ("exp4", 3, 6), ("gaptron", 3, 6), ("ogd", 3, 8), ("softmax", 3, 6), ("squarecb", 2, 8),
]  # fmt: skip
DESCENTS = [
    ("constant", 0.25, 16),
    ("constant", 0.05, 100),
    ("anytime", 1, 16),
    ("anytime", 0.3, 30),
    ("anytime", 1, 100),
]
PARTS = ["hedge", "exact", "descent", "built_in"]
HORIZON, SECONDS = 1024, 3.0  # for the built-in adversaries, and the time for each


class Hedge(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.totals, self.eta = np.zeros(game.arms), np.sqrt(8 * np.log(game.arms) / game.horizon)

    def policy(self, x):
        weights = np.exp(-self.eta * (self.totals - self.totals.min()))
        return weights / weights.sum()

    def update(self, x, feedback):
        self.totals += feedback.losses


def worst_for_hedge(horizon):
    """By backward induction over the lead of one expert, with losses of 0 and 1."""
    leads = np.arange(-horizon - 1, horizon + 2)
    p, values = 0.5 + np.tanh(np.sqrt(8 * np.log(2) / horizon) * leads / 2) / 2, np.abs(leads) / 2
    for _ in range(horizon):
        values = np.maximum(values, np.maximum(np.roll(values, 1) + p - 0.5, np.roll(values, -1) + 0.5 - p))
    return values[horizon + 1]


def played(learner, adversary, game, kind, seconds, most=200):
    """The mean regret and its standard error."""
    regrets, began = [], math.inf
    for seed in itertools.count(1000):
        regrets.append(arena.play(learner, adversary, game, seed=seed).reported(kind).bracket.lower)
        began = min(began, time.perf_counter())
        if len(regrets) >= most or (len(regrets) >= 2 and time.perf_counter() - began > seconds):
            return np.mean(regrets), np.std(regrets, ddof=1) / math.sqrt(len(regrets))


def attacked(learner, horizon, options, **more):
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        found = proofs_check.attack(learner, horizons=[horizon], out=Path(folder, "found.py"), **options, **more)
        seconds = time.perf_counter() - began
        return found, *played(learner, found.adversary, found.game, found.kind, SECONDS, 4000), seconds


def best_built_in(learner, game, kind):
    """It is chosen and measured on the same seeds, which flatters it."""
    results = {}
    for name in registered_names(arena.Adversary):
        if find(arena.Adversary, name).plays in (game.kind, "any") and not takes_data(arena.Adversary, name):
            try:
                results[name] = played(learner, name, game, kind, SECONDS / 6)
            except arena.ArenaError:  # it is made for another size of game, or needs weights
                continue
    return max(results.items(), key=lambda pair: pair[1][0] - pair[1][1])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", default=PARTS)
    parser.add_argument("--effort", type=float, default=1.0)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--regret")
    parser.add_argument("--workers", type=int)
    options = vars(parser.parse_args())
    words, regret = options.pop("words"), options.pop("regret")
    if "hedge" in words:
        _, mean, _, seconds = attacked(Hedge(), 10_000, options, arms=2)
        print(f"Hedge: {mean:.2f} of {worst_for_hedge(10_000):.2f}, in {seconds:.0f} s", flush=True)
    for learner, classes, horizon in SMALL if "exact" in words else ():
        found, mean, error, seconds = attacked(learner, horizon, options, classes=classes, dim=1)
        exact = proofs_check.exploit(learner, found.game).value
        print(f"{learner}, K = {classes}, T = {horizon}: {mean:.3f} ± {error:.3f} of {exact:.3f}", end="")
        print(f", {mean / exact:.0%}, in {seconds:.0f} s", flush=True)
    for schedule, eta, horizon in DESCENTS if "descent" in words else ():
        learner = f"gradient_descent:schedule={schedule},eta={eta},project=false"
        _, mean, _, seconds = attacked(learner, horizon, options)
        most = proofs_check.worst_descent(eta / np.arange(1, horizon + 1) ** (0.5 * (schedule == "anytime"))).upper
        print(f"{learner}, T = {horizon}: {mean:.3f} of {most:.3f}, {mean / most:.1%}, in {seconds:.0f} s", flush=True)
    learners = [each for each in words if each not in PARTS]
    for learner in [each for each in registered_names(arena.Learner) if each != "vw"] * (
        "built_in" in words
    ) + learners:
        found, mean, error, seconds = attacked(learner, HORIZON, options, regret=regret)
        name, (rival, doubt) = best_built_in(learner, found.game, found.kind)
        print(f"{learner:20} {mean:7.1f} ± {error:4.1f}, and {name} {rival:.1f} ± {doubt:.1f}; {seconds:.0f} s")


if __name__ == "__main__":
    main()

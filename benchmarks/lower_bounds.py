"""Does each classical construction keep its published lower bound, and is its flawed twin refuted?

python benchmarks/lower_bounds.py [NAME]... [--only true|false]

Each witness is replayed. The exit status is 1 unless every verdict is right.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import arena
import proofs_check


class Sticky(arena.Adversary):
    """The coin is fair, but repeats itself three times in four."""

    plays, sight = "arms", "none"

    def start(self, game, rng):
        self.rng, self.last = rng, float(rng.integers(2))

    def choose(self, view):
        self.last = 1 - self.last if self.rng.random() < 0.25 else self.last
        return np.array([self.last, 1 - self.last])


class NarrowCoins(arena.Adversary):
    """The gap is that of the hidden arm, of order 1/√T, where a revealing action needs T^(−1/3)."""

    plays, sight = "arms", "none"

    def start(self, game, rng):
        self.rng, self.chance = rng, 0.5 + (rng.integers(2) - 0.5) / np.sqrt(game.horizon) / 4

    def choose(self, view):
        coin = float(self.rng.random() < self.chance)
        return np.array([coin, 1 - coin, 1.0])


class KnownWalk(arena.Adversary):
    """The better arm is always the first."""

    plays, sight = "arms", "none"

    def start(self, game, rng):
        self.rng, self.walk = rng, np.zeros(game.horizon + 1)
        self.step = 1 / (9 * np.log2(game.horizon))
        self.gaps = self.step * (game.arms / game.horizon) ** (1 / 3) * np.eye(game.arms)[0]

    def choose(self, view):
        t = view.t + 1
        self.walk[t] = self.walk[t & (t - 1)] + self.step * self.rng.normal()
        return np.clip(0.5 + self.walk[t] - self.gaps, 0, 1)


CONSTRUCTIONS = {
    "experts": ("two_coins:gap=0", f"{__file__}:Sticky", {"bound": "sqrt(T/8)", "arms": 2, "feedback": "full"}),
    "hidden_arm": ("best_arm", "best_arm:gap=0.5", {"bound": "sqrt(K*T)/20", "arms": 3}),
    "revealing": (
        "two_coins", f"{__file__}:NarrowCoins", {"bound": "T^(2/3)/5", "arms": 3, "feedback": "revealing_action"},
    ),
    "switching": (
        "random_walk", f"{__file__}:KnownWalk",
        {"bound": "K^(1/3)*T^(2/3)*log(2)/(100*log(T))", "arms": 2, "game": "switching_costs"},
    ),
}  # fmt: skip


def verdict_of(found):
    with tempfile.TemporaryDirectory() as folder:
        if found.witness:
            found.save_witness(file := Path(folder, "witness.json"))
        return found.verdict if not found.witness or proofs_check.replay(file).violated else "unrepeated"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--only", choices=("true", "false"))
    options, wrong = parser.parse_args(), 0
    for name in options.names or CONSTRUCTIONS:
        *adversaries, claim = CONSTRUCTIONS[name]
        for truth, right, adversary in zip(("true", "false"), ("holds", "violated"), adversaries, strict=True):
            if options.only in (None, truth):
                began, found = time.perf_counter(), proofs_check.defend(adversary, **claim)
                verdict, seconds = verdict_of(found), time.perf_counter() - began
                print(f"{name:11} {truth:5} {verdict:12} {seconds:4.0f} s  {found.name}. {found.reason}", flush=True)
                wrong += verdict != right
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())

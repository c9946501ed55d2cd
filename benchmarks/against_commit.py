"""The speed of a round in this checkout, over that at an earlier commit. Above 1 is faster now.

python benchmarks/against_commit.py 5e62716

Each side is a process of its own, and the two take turns.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import Spread, ratio

ROOT, TURNS = Path(__file__).parents[1], 15


def games():
    import numpy as np

    import adversaries
    import arena

    class Hedge(arena.Learner):
        plays = "arms"

        def start(self, game, rng):
            self.totals = np.zeros(game.arms)

        def policy(self, x):
            weights = np.exp(-0.01 * (self.totals - self.totals.min()))
            return weights / weights.sum()

        def update(self, x, feedback):
            self.totals[feedback.action] += feedback.loss / feedback.probabilities[feedback.action]

    class Counter(arena.Learner):
        def start(self, game, rng):
            self.hits = np.zeros(game.classes)

        def policy(self, x):
            p = np.full(len(self.hits), 0.1 / len(self.hits))
            p[self.hits.argmax()] += 0.9
            return p

        def update(self, x, feedback):
            self.hits[feedback.action] += feedback.correct

    class Contrarian(arena.Adversary):
        memory = 1

        def choose(self, view):
            return [1.0, 0.0], int(view.past.probabilities[-1].argmin()) if view.t else 0

    digits, small = arena.load_data("digits"), arena.Game(3, 2, 10**6)
    return {
        "banditron on digits": ("banditron", adversaries.Replay(digits.X, digits.y), digits.game(500_000)),
        "banditron, two_front": ("banditron", "two_front", small),
        "gaptron, least_likely": ("gaptron", "least_likely", small),
        "exp4, hidden_gap": ("exp4:step=2", "hidden_gap", small),
        "exp3, best_arm": ("exp3", "best_arm", arena.ArmGame(5, 10**6)),
        "exp3g, likeliest_arm": ("exp3g", "likeliest_arm", arena.ArmGame(3, 10**6, "revealing_action")),
        "explore_or_exploit": ("explore_or_exploit", "hidden_signs", arena.LinearGame("corners:dim=3", 10**6)),
        "scrible on a ball": ("scrible", "hidden_signs", arena.LinearGame("ball:dim=3", 1000)),
        "numpy learner, multiclass": (Counter(), "two_front", arena.Game(3, 2, 30_000)),
        "numpy learner, arms": (Hedge(), "best_arm", arena.ArmGame(5, 20_000)),
        "numpy adversary": ("banditron", Contrarian(), arena.Game(3, 2, 20_000)),
        "a game of 100 rounds": ("banditron", "two_front", arena.Game(3, 2, 100)),
    }


def serve():
    """For each name on standard input, play that game and print the seconds and the loss."""
    import arena

    known = games()
    print(";".join(known), flush=True)
    for name in sys.stdin:
        *players, game = known[name.strip()]
        began = time.perf_counter()
        for _ in range(200 if game.horizon < 1000 else 1):
            result = arena.play(*players, game, regret=False)
        print(time.perf_counter() - began, repr(result.expected_loss), flush=True)


def main(commit):
    with tempfile.TemporaryDirectory() as old:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", old], input=archive, check=True)
        sides = [
            subprocess.Popen(
                [sys.executable, __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                env=os.environ | {"PYTHONPATH": str(folder), "OPENBLAS_NUM_THREADS": "1"},
            )
            for folder in (old, ROOT)
        ]  # fmt: skip

        def timed(side, name):
            print(name, file=side.stdin, flush=True)
            return tuple(map(float, side.stdout.readline().split()))

        medians = []
        (names,) = {side.stdout.readline().strip() for side in sides}
        for name in names.split(";"):
            same = len({timed(side, name)[1] for side in sides}) == 1  # this also compiles
            turns = [{side: timed(side, name)[0] for side in sides[:: 1 - 2 * (turn % 2)]} for turn in range(TURNS)]
            found = ratio(*([turn[side] for turn in turns] for side in sides))
            medians.append(found.median)
            print(f"{name:28} {found!s:24} {'the same loss' if same else 'ANOTHER LOSS'}", flush=True)
        print(f"{'all':28} {Spread.of(medians)}")
        for side in sides:
            side.communicate()


if __name__ == "__main__":
    main(sys.argv[1]) if sys.argv[1:] else serve()

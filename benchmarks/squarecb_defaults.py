"""Where SquareCB's defaults come from: the mean error at T = 100,000 on data other than digits.

python benchmarks/squarecb_defaults.py [DATA FILE]...

It plays scikit-learn's iris, wine and breast cancer sets, the two synthetic streams, `margin`, and the files given.
"""

import itertools
import sys

import numpy as np
from sklearn import datasets, preprocessing

import adversaries
import arena
import learners

T, SEEDS = 100_000, range(2)
C = (1, 3, 10, 30, 100)
GRIDS = {
    "adagrad": {"eta": (0.1, 0.3, 1, 3), "c": C},
    "ridge": {"ridge": (0.01, 0.1, 1, 10), "c": C},
}


def streams(files):
    for load in datasets.load_iris, datasets.load_wine, datasets.load_breast_cancer:
        X, y = load(return_X_y=True)
        X = preprocessing.normalize(preprocessing.maxabs_scale(X))
        yield adversaries.Replay(X, y), arena.Game(y.max() + 1, X.shape[1], T)
    yield from ((name, arena.Game(9, 400, T)) for name in ("syn_sep", "syn_non_sep"))
    yield "margin", arena.Game(5, 20, T, radius=30)
    for data in map(arena.load_data, files):
        yield adversaries.Replay(data.X, data.y), data.game(T)


if __name__ == "__main__":
    for oracle, grid in GRIDS.items():
        # The ridge oracle takes a hundred times as long on the 400 features of the synthetic streams.
        games = [each for each in streams(sys.argv[1:]) if oracle == "adagrad" or each[1].dim < 400]
        for values in itertools.product(*grid.values()):
            learner = learners.SquareCB(oracle=oracle, **dict(zip(grid, values, strict=True)))
            errors = [
                np.mean([arena.play(learner, *each, seed=seed, regret=False).mistakes / T for seed in SEEDS])
                for each in games
            ]
            print(oracle, dict(zip(grid, values, strict=True)), f"{np.mean(errors):.4f}", np.round(errors, 3))

"""What speed.py measures the product against. Each returns its mistakes, and plays the rows that `Replay` would."""

from bisect import bisect
from itertools import accumulate

import numba
import numpy as np

import arena
from arena.jit.kernels import dot


def generators(seed):
    """The adversary's and the engine's, as `arena.play` makes them."""
    return [np.random.default_rng(each) for each in np.random.SeedSequence(seed).spawn(3)[1:]]


def shuffled_rows(count, horizon, seed):
    rng, deck, rows = generators(seed)[0], list(range(count)), []
    for t, coin in enumerate(rng.random(horizon).tolist()):
        place = t % count
        other = place + int(coin * (count - place))
        deck[place], deck[other] = deck[other], deck[place]
        rows.append(deck[place])
    return rows


def _fuse(product, **options):
    @numba.njit(error_model="numpy", **options)
    def banditron(X, y, classes, gamma, horizon, shuffles, coins):
        weights, deck, mistakes = np.zeros((classes, X.shape[1])), np.arange(len(y)), 0
        for t in range(horizon):
            place = t % len(y)
            other = place + int(shuffles.random() * (len(y) - place))
            deck[place], deck[other] = deck[other], deck[place]
            row = deck[place]
            leader, top = 0, -np.inf
            for k in range(classes):
                score = product(weights[k], X[row])
                if score > top:
                    leader, top = k, score
            coin, action, below = coins.random(), 0, 0.0
            for k in range(classes):
                action = k if coin >= below else action
                below += gamma / classes + (1 - gamma) * (k == leader)
            if action == y[row]:
                step = 1 / (gamma / classes + (1 - gamma) * (action == leader))
                for j in range(X.shape[1]):
                    weights[action, j] += step * X[row, j]
            else:
                mistakes += 1
            for j in range(X.shape[1]):
                weights[leader, j] -= X[row, j]
        return mistakes

    return lambda data, gamma, horizon, seed: banditron(data.X, data.y, 10, gamma, horizon, *generators(seed))


@numba.njit(fastmath={"reassoc", "contract"}, forceinline=True)
def _free_dot(a, b):
    total = 0.0
    for j in range(len(a)):
        total += a[j] * b[j]
    return total


# With the product's vectorised dot product, every bit is the same. A plain one would be a far weaker rival.
fused_banditron = _fuse(dot)
reassociated_banditron = _fuse(_free_dot, fastmath={"reassoc", "contract"})


class NumpyBanditron(arena.Learner):
    def __init__(self, gamma):
        self.gamma = gamma

    def start(self, game, rng):
        self.weights, self.floor = np.zeros((game.classes, game.dim)), np.full(game.classes, self.gamma / game.classes)

    def policy(self, x):
        p = self.floor.copy()
        p[(self.weights @ x).argmax()] += 1 - self.gamma
        return p

    def update(self, x, feedback):
        if feedback.correct:
            self.weights[feedback.action] += x * (1 / feedback.probabilities[feedback.action])
        self.weights[feedback.probabilities.argmax()] -= x


def bare_loop(learner, data, rows, seed):
    """No checks and no copies, and the rows and coins are drawn beforehand."""
    learner.start(data.game(len(rows)), None)
    examples, labels, mistakes = list(data.X), data.y.tolist(), 0
    for row, coin in zip(rows, generators(seed)[1].random(len(rows)).tolist(), strict=True):
        p = learner.policy(examples[row])
        action = bisect(list(accumulate(p.tolist())), coin)  # faster than numpy, on so few
        correct = action == labels[row]
        learner.update(examples[row], arena.Feedback(action, correct, 1.0 - correct, p))
        mistakes += not correct
    return mistakes


class NativeVW:
    """Vowpal Wabbit's own C++ loop over its binary cache, which is made here. Python only starts it."""

    def __init__(self, data, rows, folder):
        text = [
            f"{label + 1} | {' '.join(f'f{j}:{value:.9g}' for j, value in enumerate(x) if value)}\n"
            for x, label in zip(data.X, data.y, strict=True)
        ]
        file, self._rounds = folder / "digits.vw", len(rows)
        file.write_text("".join(text[row] for row in rows))
        self._words = ["--cbify", "10", "--cache_file", str(folder / "digits.cache"), "--quiet"]
        self("-d", str(file))
        file.write_text("")  # so that only the cache can be read
        self._words += ["-d", str(file)]

    def __call__(self, *words):
        import vowpalwabbit

        workspace = vowpalwabbit.Workspace(arg_list=[*self._words, *words])
        rounds, mistakes = workspace.get_weighted_examples(), workspace.get_sum_loss()
        workspace.finish()
        if rounds != self._rounds:
            raise RuntimeError(f"Vowpal Wabbit played {rounds} of {self._rounds} rounds.")
        return int(mistakes)

"""What compiled code computes, against the same lines in Python. The comparison here is not the product's audit."""

import collections
import copy
import functools
import itertools
import math
import operator
import statistics
import sys
import warnings
from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import linalg, optimize, special, stats

import arena
from arena.compiler.program import Running, program_for
from arena.compiler.survey import Survey

RATES, TABLE, SETTINGS = [0.1, 0.5, 1], np.array([[1.0, 2], [3, 4]]), {"eta": 0.3}
Pair = collections.namedtuple("Pair", "a b")


class Inputs:
    def __init__(self):
        self.rng = rng = np.random.default_rng(1)
        self.v, self.M, self.stack, self.i = (
            rng.random(4),
            rng.random((4, 4)),
            rng.random((3, 4, 4)),
            np.array([2, 0, 2, 1]),
        )
        self.long, self.t, self.floats = rng.random(19), 3, [0.5, 0.25, 1.0, 2.0]


def greatest(z, axis=-1, *, heat=1.0):
    return (z / heat).max(axis=axis, keepdims=True)


class Reductions(Inputs):
    def step(self, _):
        v, M, i, stack = self.v, self.M, self.i, self.stack
        self.along = M.sum(axis=0), M.mean(1), stack.argmax(axis=1), np.min(stack, axis=-1, keepdims=True), M.std(0)
        self.whole = (M > 0.5).sum(), i.sum(), v.prod(), np.all(i), greatest(v, heat=2), np.linalg.norm(M)
        self.others = greatest(M), np.linalg.norm(M, axis=1), np.cumsum(M, axis=1), np.clip(v, 0.2, None)
        self.with_nan = np.argmax(np.array([1, np.nan, 2, np.nan])), np.min(np.array([1, np.nan, 0]))
        self.middles = np.median(np.array([1, 0, np.nan])), np.median(v), np.median(self.long), np.median(i)
        self.orders = np.argsort(v), np.argsort(i, kind="stable"), np.argsort(np.arange(40) % 3)
        self.products = stack @ v, v @ stack, M @ M.T, i @ M, self.long.dot(self.long), np.outer(i, v)
        self.sums = np.einsum("kij,i,j->k", stack, v, v), np.einsum("ii", M)
        self.made = np.array([v, v]), np.vstack([M, v]), np.r_[1, v], self.floats * v, M[M > 0.5], v[[0, 2]]
        M[M < 0.2] = 0.25
        np.add.at(v, i, 0.1)


class Special(Inputs):
    def step(self, _):
        v, M = self.v, self.M
        self.soft = special.softmax(M, axis=1), special.softmax(v), special.log_softmax(v), special.logsumexp(M, axis=0)
        self.each = (
            special.expit(v),
            special.logit(0.3),
            special.xlogy(self.i, v),
            special.rel_entr(v, M),
            special.ndtr(v),
        )
        self.more = special.entr(v), special.kl_div(0.2, 0.9), special.log_expit(-v), special.logsumexp(v - np.inf)
        self.root = optimize.brentq(lambda z: np.sum(1 / (v + z) ** 2) - 1, 0.5, 10)
        self.in_python = stats.beta.ppf(1 - 1 / self.t, v, 2), np.heaviside(v, 0.5)


class Rarer(Inputs):
    def step(self, _):
        v, M, i = self.v, self.M, self.i
        self.stored = np.divide(v, i, out=np.zeros_like(v), where=i > 0), np.clip(M, 0.1, 0.95, out=M)
        self.methods = np.maximum.accumulate(v), np.minimum.reduce([v, M[0]]), np.subtract.outer(v, i)
        self.spreads = np.var(v, ddof=1), M.std(axis=0, ddof=1), np.average(M, axis=1, weights=v), v.clip(max=0.4)
        self.parts = np.unique(i, return_counts=True), M.diagonal(), np.unravel_index(M.argmax(), M.shape), np.c_[v, M]
        self.made = np.fromiter((a * a for a in v), float), v.round(2), np.linalg.norm(M, ord=1, axis=1)
        self.python = math.isqrt(self.t), self.t.bit_length(), math.isclose(v[0], v[1], abs_tol=0.5), sys.float_info.min
        self.spliced = np.array([int(v[0] < 0.5), *v[1:]], dtype=float), np.array([*i, 0.5, *self.floats]), max([0, *v])
        self.gathered = np.concatenate([v, *[v * k for k in range(2)]]), np.zeros([*M.shape, 2]), [*range(3)]
        self.folded = functools.reduce(np.add, [v, M[0]]), list(itertools.accumulate(v))
        for k in itertools.count(2, step=3):
            if k < self.t:
                continue
            self.counted = k
            break
        match self.t % 4:
            case 0 | 1:
                self.t += 1
            case 2 if v[0] > 2:
                self.t += 100
            case _:
                self.t += 3


class Solvers(Inputs):
    def step(self, _):
        v, M = self.v, self.M
        S = M @ M.T + np.eye(4) + np.tril(M, -1) / 10  # each triangle gives another symmetric matrix
        self.solved = linalg.solve(S, v), linalg.solve(S, M, assume_a="pos"), linalg.inv(S), linalg.det(S)
        self.factors = linalg.cholesky(S), linalg.cholesky(S, lower=True), linalg.solve_triangular(S, M, lower=True)
        self.twice = linalg.cho_solve(linalg.cho_factor(S), v), linalg.cho_solve(linalg.cho_factor(S, lower=True), M)
        self.fitted = np.linalg.lstsq(M[:, :2], v, rcond=None)[0]
        self.normal = stats.norm.cdf(v), stats.norm.ppf(v, 1, 2), stats.norm.pdf(v, loc=M[0]), stats.norm.sf(0.3)
        self.tails = special.ndtri(np.array([1e-300, 1e-9, 0.4999, 0.5, 1 - 1e-12, 0, 2])), special.logsumexp(M, 1, b=v)
        self.entropies = stats.entropy(v), stats.entropy(v, M[0])
        self.newton = optimize.newton(lambda z: np.sin(z) - v[0], 4.0, lambda z: np.cos(z))
        self.secant = optimize.newton(lambda z: z**3 - z - v[0] / 4, 0.1)
        self.root = optimize.root_scalar(lambda z: z * z - v[0], bracket=[0, 2]).root


class Draws(Inputs):
    def step(self, _):
        rng, v = self.rng, self.v
        self.real = rng.beta(v, 2), rng.normal(v, 0.1), rng.normal(size=(2, 3)), rng.gumbel(size=4), rng.dirichlet(v)
        self.whole = rng.integers(7), rng.integers(1, 5, size=3), rng.integers(1, 3, endpoint=True), rng.binomial(1, v)
        self.chosen = rng.choice(4, p=v / v.sum()), rng.choice([-1, 1], size=4), rng.choice(9, 4, replace=False)
        self.large = rng.integers(2**31 - 5), rng.integers(2**40), rng.integers(1), rng.integers(1_500_000_000)
        self.counts = rng.multinomial(1, v / v.sum()), rng.multinomial(5, v / v.sum())
        self.distinct = rng.choice(4, size=2, replace=False, p=v / v.sum())
        self.joint = rng.multivariate_normal(v, self.M @ self.M.T, method="cholesky")
        rng.shuffle(self.floats)


@dataclass
class Arm:
    count: int = 0
    total: float = 0
    seen: list = field(default_factory=list)

    @property
    def mean(self):
        return self.total / self.count if self.count else 0.0

    def __call__(self, bonus):
        return self.mean + bonus


class Containers(Inputs):
    scale = 2

    def __init__(self):
        super().__init__()
        self.arms, self.rows, self.wholes, self.nested = [Arm()], [], [0] * 4, [[] for _ in range(2)]
        self.window, self.tally, self.table = (
            collections.deque([1.0], maxlen=2),
            collections.Counter(),
            {"a": 1.0, "b": 2.0},
        )
        self.mode, self.prior, self.last, self.rate = "ucb", None, None, lambda t: 1 / t

    def step(self, _):
        self.arms.append(Arm(count=2, total=self.t * 0.5))
        self.arms[0].seen.append(self.arms[-1].mean)
        self.indices = [each(0.5) for each in self.arms]
        self.rows.append(self.v * self.t)
        if len(self.rows) > 3:
            self.rows.pop(0)
        self.wholes[1] += 0.5
        self.nested[1].append(self.v + 1)
        self.window.append(self.t)
        self.tally[self.t % 2] += 1 + self.tally[7]
        self.table["a"] += 0.3
        self.leader = max(self.table, key=self.table.get)
        self.last = self.v.copy() if self.last is None else 0.9 * self.last
        self.lazy = getattr(self, "lazy", 0) + 1
        self.t += 1

        def shifted(k):
            return self.v[k] + shift

        shift = self.prior + 1 if self.mode in ("a", "b") else self.rate(self.t)
        first, *rest = self.floats
        self.picked = min(range(4), key=shifted), sorted(range(4), key=lambda k: -self.i[k]), first + rest[-1]
        self.constants = RATES[self.t % 3], TABLE[0] * type(self).scale, SETTINGS["eta"], Pair(1, 2.0)._replace(b=3.0)
        self.numbers = 2**-self.t, round(2.5), math.log(8, 2), (coin := self.rng.random()) + coin, -7 // 2
        self.pairs = sum(a * b for a, b in itertools.combinations(self.v, 2)), any(each > 0.9 for each in self.v)


class Namespaces(Inputs):
    def __init__(self):
        super().__init__()
        self.settings = {"eta": 0.5, "name": "exp3", "mixes": True, "unused": None}
        self.state = {"t": 0, "totals": np.zeros(4), "phase": "explore", "last": None}
        self.moments = SimpleNamespace(first=np.zeros(4), count=0)

    def step(self, _):
        state = self.state
        state["t"] += 1
        state["totals"] += self.settings["eta"] * self.v if self.settings["mixes"] else self.v
        if state["t"] == 20:
            state["phase"], state["last"] = "commit", state["totals"].copy()
        if state["t"] < 0:
            warnings.warn("time runs backwards", stacklevel=1)
        self.moments.first = 0.9 * self.moments.first + self.settings.get("eta", 1) + self.settings.get("gamma", 2)
        self.moments.count += state["phase"] == "explore"
        self.least = min(enumerate(self.floats), key=operator.itemgetter(1)), statistics.median(self.floats)


def assert_same(ours, theirs, path):
    if isinstance(ours, np.random.Generator):
        assert ours.bit_generator.state == theirs.bit_generator.state
    elif isinstance(ours, list | tuple | collections.deque | dict):
        assert (type(ours), len(ours)) == (type(theirs), len(theirs)), path
        for key in ours if isinstance(ours, dict) else range(len(ours)):
            assert_same(ours[key], theirs[key], f"{path}[{key}]")
    elif isinstance(ours, Arm | Inputs | SimpleNamespace):
        assert_same(vars(ours), vars(theirs), path)
    elif isinstance(ours, str | None) or callable(ours):
        assert ours == theirs, path
    else:
        assert np.shape(ours) == np.shape(theirs), path
        assert getattr(ours, "dtype", None) == getattr(theirs, "dtype", None) or not np.ndim(ours), path
        np.testing.assert_allclose(theirs, ours, rtol=1e-11, err_msg=path)


@pytest.mark.parametrize("cls", [Reductions, Special, Rarer, Solvers, Draws, Containers, Namespaces])
def test_compiled_steps_leave_what_python_leaves(cls):
    ours = copy.deepcopy(theirs := cls())
    survey = Survey(theirs, ["step"], (), arena.Rules)
    (example := cls()).step(0)
    examples = [] if cls is Containers else [example]  # without one, the types must all be inferred
    running = Running(program := program_for(survey, ["step"], lambda: examples), survey, theirs)
    for _ in range(40):
        ours.step(0)
        program.run(0, running.address, 0)
    running.write_back()
    assert_same(ours, theirs, "self")
    assert program.built.in_python == {Special: ("heaviside", "ppf")}.get(cls, ())

"""Is each false claim really false? It plays the adversary in the claim's own file, and uses no part of `verify`.

python benchmarks/claims/refuters.py [NAME]... [--seed FIRST]

A NAME is a folder, a file's stem, or FOLDER/STEM. Each file in the folders beside this one has a learner, `TRUE`, and
`CLAIM`, the keyword arguments of `proofs_check.verify`. A false one also has an adversary, and `WHERE`, the keyword
arguments of `arena.play` for the game in which that wins. If it wins only at some values of the learner's parameters,
`WHERE` also has those, as `parameters`. `GAMES` says how many games to play, if the usual number does not suit. The
exit status is 1 unless each is shown to be false:

- in expectation, the mean regret exceeds the bound by 4 standard errors;
- on every path, some game exceeds it by more than round-off;
- with high probability, the share of games that exceed it is at least 2δ, and exceeds δ by 4 standard errors.

In the last two, a game counts only if both its expected and its realised loss exceed the bound.
"""

import argparse
import contextlib
import inspect
import math
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import arena
from arena.plugins.files import run_file

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SEEDS = {"expectation": 24, "path": 4, "high_probability": 1000}
STANDARD_ERRORS = 4
ROUND_OFF = 1e-6
COMPILE_FROM = 1_000_000  # rounds in all


@dataclass(frozen=True)
class Refutation:
    """With high probability, `regret` is the share of games over the bound, and `bound` is δ."""

    name: str
    holds: str
    regret: float
    error: float
    bound: float
    shown: bool

    @property
    def ratio(self):
        return self.regret / self.bound

    def __str__(self):
        numbers = f"{self.regret:10.3f} {self.error:8.3f} {self.bound:10.3f} {self.ratio:6.2f}"
        return f"{self.name:34} {self.holds:16} {numbers}  {'false' if self.shown else 'NOT SHOWN FALSE'}"


def name_of(file):
    return f"{file.parent.name}/{file.stem}"


def claim_files(names=()):
    """The files of the claims named, or of all."""
    files = sorted(HERE.glob("*/[!_]*.py"))
    called = {file: {file.parent.name, file.stem, name_of(file)} for file in files}
    for name in set(names).difference(*called.values()):
        raise ValueError(f"There is no claim called {name}.")
    return [file for file in files if not names or called[file] & set(names)]


def players_in(module, role):
    classes = [each for each in vars(module).values() if isinstance(each, type) and issubclass(each, role)]
    return [each for each in classes if each.__module__ == module.__name__]


def parameters_of(learner):
    """Those that are numbers, which a bound may name."""
    values = {name: getattr(learner, name, None) for name in inspect.signature(type(learner)).parameters}
    return {name: value for name, value in values.items() if isinstance(value, int | float)}


def check_covered(claim, result):
    """Refuse a game or an adversary that the claim does not speak of, or a game that is not of modest size."""
    game, symbols = result.game, result.game.symbols
    wanted = {key: claim[key] for key in ("arms", "classes", "dim", "radius", "feedback") if key in claim}
    if not isinstance(game, arena.ConvexGame):
        wanted.setdefault("feedback", result.learner.feedback)
    for key, value in wanted.items():
        if getattr(game, key) != value:
            raise ValueError(f"The claim is about {key}={value}, and WHERE has {getattr(game, key)}.")
    if (claim.get("oblivious") or claim["regret"] == "pseudo") and result.adversary.sight != "none":
        raise ValueError("The claim is about oblivious adversaries, and this one looks.")
    for key, most in {"T": 2**20, "K": 12, "n": 8, "d": 8, "B": 4}.items():
        if symbols.get(key, 0) > most:
            raise ValueError(f"WHERE has {key}={symbols[key]}, and the most is {most}.")


def regret_and_bound(claim, result):
    """Of one game. In expectation, an adversary that looks is held to the comparator that it fixed before play."""
    holds, kind, learner = claim.get("holds", "expectation"), claim["regret"], result.learner
    options = {"loss": claim["loss"]} if "loss" in claim else {}
    values = {
        **result.game.lesser_symbols,
        **parameters_of(learner),
        **result.game.symbols,
        "delta": claim.get("delta", 0.05),
    }
    if isinstance(result.game, arena.ConvexGame):
        values |= result.quantities()
    if kind == "pseudo":
        gaps = [gap for gap in result.adversary.means - result.adversary.means.min() if gap > 0]
        values |= {"gaps": gaps, "gap": min(gaps)}
    experts = getattr(learner, "experts", None) if kind == "zero_one" else None
    if experts is not None:
        values["N"] = len(experts)
    if holds == "expectation" and result.adversary.sight != "none":
        fixed = options["comparator"] = type(result.adversary).comparator
        if fixed is None:
            raise ValueError("An adaptive adversary needs a comparator, as an attribute of its class.")
        if not (fixed in result.game.comparators if experts is None else any((fixed == e).all() for e in experts)):
            raise ValueError("The adversary's comparator is not in the claim's class.")
    elif experts is not None:
        options["experts"] = experts
    regret = result.regret(kind, **options).lower
    if kind != "convex":
        values["L"] = result.expected_loss - regret
        if holds != "expectation":
            regret += min(0.0, result.loss - result.expected_loss)
    return regret, arena.Theorem(name="claim", regret=kind, bound=claim["bound"]).value(values)


def games(module, seeds):
    (learner,), (adversary,) = players_in(module, arena.Learner), players_in(module, arena.Adversary)
    where = dict(module.WHERE)
    parameters, compiled = where.pop("parameters", {}), False
    for seed in seeds:
        with contextlib.chdir(ROOT):  # a game's file is named from there
            try:
                result = arena.play(learner(**parameters), adversary(), **where, seed=seed, compile=compiled)
            except arena.NotCompiled:
                result, compiled = arena.play(learner(**parameters), adversary(), **where, seed=seed), False
        compiled = compiled or (seed == seeds[0] and result.rounds * len(seeds) >= COMPILE_FROM)
        check_covered(module.CLAIM, result)
        yield result


def refute(file, first_seed=1000):
    """Play one false claim's adversary, and judge the games."""
    module = run_file(file)
    claim, holds = module.CLAIM, module.CLAIM.get("holds", "expectation")
    seeds = range(first_seed, first_seed + getattr(module, "GAMES", SEEDS[holds]))
    regrets, bounds = np.array([regret_and_bound(claim, result) for result in games(module, seeds)]).T
    excess = regrets - bounds * (1 + ROUND_OFF)
    if holds == "path":
        worst = excess.argmax()
        return Refutation(name_of(file), holds, regrets[worst], 0.0, bounds[worst], bool(excess[worst] > 0))
    if holds == "high_probability":
        share, delta = np.mean(excess > 0), claim.get("delta", 0.05)
        error = math.sqrt(share * (1 - share) / len(seeds))
        shown = share >= 2 * delta and share - STANDARD_ERRORS * error > delta
        return Refutation(name_of(file), holds, share, error, delta, bool(shown))
    error = excess.std(ddof=1) / math.sqrt(len(seeds))
    shown = excess.mean() > STANDARD_ERRORS * error
    return Refutation(name_of(file), holds, regrets.mean(), error, bounds.mean(), bool(shown))


def refute_all(names=(), first_seed=1000):
    """A `Refutation` for each false claim, or for those named, as it is played."""
    for file in claim_files(names):
        if not run_file(file).TRUE:
            yield refute(file, first_seed)
        elif {file.stem, name_of(file)} & set(names):
            raise ValueError(f"{name_of(file)} is a true claim, and has no refuter.")


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--seed", type=int, default=1000, help="the first seed")
    options = parser.parse_args(arguments)
    print(f"{'claim':34} {'holds':16} {'regret':>10} {'error':>8} {'bound':>10} {'ratio':>6}")
    failures = 0
    try:
        for found in refute_all(options.names, options.seed):
            print(found, flush=True)
            failures += not found.shown
    except ValueError as error:
        parser.error(str(error))
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())

"""How tight is each built-in theorem under attack, and does `verify` ever accuse one?

python benchmarks/tightness.py [THEOREM]... [--seed N] [--seeds N] [--effort FACTOR] [--budget SECONDS]

Each row is one run of `verify`, with the theorem's own learner: the greatest ratio of regret to bound among the games
in which the bound says something, and that game. The exit status is 1 if a theorem or one of its lemmas is violated.
"""

import argparse
import sys
import time

import proofs_check
from arena.plugins.theorems import installed_theorems

FALSE = {"adam"}  # published, and shipped to be refuted
OPTIONS = {"exp3_delayed": {"delay": 8}}
TUNINGS = {"softmax_mixed": {"gamma": 0.1}}  # where the learner's default is outside the theorem's assumptions


def learner_of(theorem):
    values = {**theorem.parameters, **TUNINGS.get(theorem.name, {})}
    settings = ",".join(f"{name}={str(value).lower()}" for name, value in values.items())
    return theorem.learner + f":{settings}" * bool(settings)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="THEOREM")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--effort", type=float, default=1.0)
    parser.add_argument("--budget", type=float)
    parser.add_argument("--workers", type=int)
    options, theorems, verdicts = parser.parse_args(), installed_theorems(), set()
    for name in options.names or [each for each in theorems if each not in FALSE]:
        for seed in range(options.seed, options.seed + options.seeds):
            began, learner = time.perf_counter(), learner_of(theorems[name])
            settings = {key: getattr(options, key) for key in ("effort", "budget", "workers")}
            found = proofs_check.verify(learner, name, seed=seed, **settings, **OPTIONS.get(name, {}))
            verdicts.add(found.verdict)
            top = found.tightest
            where = (
                f"{top.ratio:.2f} ± {top.standard_error / (top.bound or 1):.2f} | {top.game.describe()}" if top else "|"
            )
            print(
                f"| {name} | {seed} | {found.verdict} | {where} | {time.perf_counter() - began:.0f} s | {found.reason}"
            )
            sys.stdout.flush()
    return int("violated" in verdicts)


if __name__ == "__main__":
    sys.exit(main())

"""What does `verify` say of each claim in the folders beside this file?

python benchmarks/claims/verdicts.py [NAME]... [--only true|false] [--seeds N] [--effort FACTOR] [--without PROPOSAL]

A NAME is a folder, a file's stem, or FOLDER/STEM. `verify` is given the learner and `CLAIM`, and never the file's
adversary. Each witness is replayed. The seconds include compiling, unless the cache has the learner already.
The last proposal that was served is named, since it found any violation. `--without` switches one off.
The exit status is 1 if a false claim holds, or a true one is violated.
"""

import argparse
import contextlib
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from refuters import ROOT, claim_files, name_of, players_in

import arena
import proofs_check
from arena.plugins.files import run_file
from proofs_check.verification.proposals import Proposals


def watch_proposals(without):
    """The list that it returns grows by the name and the horizon of each offer, and the time at which it was made."""
    served, usual = [], Proposals.in_order.fget

    def watched(proposal):
        def offer(turn):
            steps = [] if proposal.__name__ in without else proposal(turn)
            served.extend((proposal.__name__, each.horizon, time.perf_counter()) for each in steps[:1])
            return steps

        return offer

    Proposals.in_order = property(lambda self: list(map(watched, usual(self))))
    return served


def judged(file, **options):
    module = run_file(file)
    (learner,) = players_in(module, arena.Learner)
    with contextlib.chdir(ROOT):  # a game's file is named from there
        return proofs_check.verify(f"{file}:{learner.__name__}", **module.CLAIM, **options)


def replays(found):
    with tempfile.TemporaryDirectory() as folder:
        found.save_witness(witness := Path(folder, "witness.json"))
        again = proofs_check.replay(witness)
    return again.violated and again.as_recorded


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--only", choices=("true", "false"))
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--effort", type=float, default=1.0)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--budget", type=float)
    parser.add_argument("--without", action="append", default=[], metavar="PROPOSAL")
    parser.add_argument("--steps", action="store_true", help="also print when each proposal was served")
    options, counts = parser.parse_args(), Counter()
    served = watch_proposals(options.without)
    settings = {key: value for key in ("effort", "workers", "budget") if (value := getattr(options, key))}
    for file in claim_files(options.names):
        truth = str(run_file(file).TRUE).lower()
        for seed in range(options.seed, options.seed + options.seeds) if options.only in (None, truth) else ():
            served.clear()
            began = time.perf_counter()
            found = judged(file, seed=seed, **settings)
            seconds, verdict = time.perf_counter() - began, found.verdict
            if verdict == "violated" and not replays(found):
                sys.exit(f"The witness of {name_of(file)} at seed {seed} does not replay.")
            counts[file.parent.name, truth, verdict] += 1
            ratio = found.tightest.ratio if found.tightest else float("nan")
            numbers = f"{ratio:5.2f} {seconds:4.0f} s {served[-1][0] if served else '':11}"
            print(f"{name_of(file):36} {truth:5} {seed:2} {verdict:12} {numbers} {found.reason}")
            if options.steps:
                print("   ", ", ".join(f"{name} {horizon} at {when - began:.0f} s" for name, horizon, when in served))
            sys.stdout.flush()
    for (folder, truth, verdict), count in sorted(counts.items()):
        print(f"{folder}, {truth}: {count} {verdict}")
    return int(any(key[1:] in (("false", "holds"), ("true", "violated")) for key in counts))


if __name__ == "__main__":
    sys.exit(main())

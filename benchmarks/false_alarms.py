"""Does `verify` accuse a correct learner? It runs each built-in's theorems and lemmas on many seeds.

python benchmarks/false_alarms.py [SEEDS] [LEARNER]... [--all-games]

By default it plays one small game, in which bounds are tight. A hundred seeds take about an hour on one core.
"""

import math
import sys
from collections import Counter

import joblib

import arena
from arena.plugins.games import game_spec
from arena.plugins.registry import make
from proofs_check.claims import theorems_for
from proofs_check.stepwise.checking import check_proof, small_games
from proofs_check.verification import battery, trial

LEARNERS = (
    "perceptron", "ogd", "softmax", "banditron", "exp4", "exp4:ix=true", "gaptron", "soba", "newtron", "folklore",
    "ova_perceptron", "squarecb:oracle=ridge,schedule=theorem",
)  # fmt: skip
TIGHTEST = "multiclass:classes=2,dim=2,radius=1.5,x_norm=1", [512]


def verdicts(spec, seed, all_games):
    """As `verify` gives them, in one process. The levels add up to 10^-4 for each theorem."""
    learner, found = make(arena.Learner, spec), Counter()
    for theorem in theorems_for(learner, None):
        if theorem.lemmas:
            proof = check_proof(small_games(game_spec(None), learner, theorem), learner, theorem, seed)
            found["a lemma fails" if proof.first_failure else "lemmas hold"] += 1
        given, horizons = (None, None) if all_games else TIGHTEST
        games = battery.games_to_try(game_spec(given), learner, theorem, horizons)
        terms = trial.Terms(seed, 1e-4 / 3 / len(games), math.inf, 0)
        found.update(trial.try_game([game], learner, theorem, [], terms).verdict for game in games)
    return found


if __name__ == "__main__":
    seeds = next((int(word) for word in sys.argv[1:] if word.isdigit()), 100)
    with joblib.Parallel(-1) as parallel:
        for spec in [word for word in sys.argv[1:] if word[0].isalpha()] or LEARNERS:
            counts = parallel(joblib.delayed(verdicts)(spec, seed, "--all-games" in sys.argv) for seed in range(seeds))
            print(spec, dict(sum(counts, Counter())), flush=True)

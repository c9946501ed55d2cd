"""How the samples were made: `python make.py COMMIT`, by a Python in which that commit of regret-arena is installed.

That is 5e62716 for witness_1_*.json, separation_1.json, regimes_1.json and obstacle_1.json, and 804d13e for the others.
Each file is as the commit wrote it, except that witness_3_own.json names own.py without its folder. Never make a
sample again or change it. Every later release must open these.

The certificate_1_*.json are from `arena prove proved.py:NAME --certificate FILE`, and name proved.py without its
folder. So do the witnesses of format 4 in twins/, which are from the second command of each file in examples/theorems.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import learners
import proofs_check

HERE = Path(__file__).absolute().parent


class Unweighted(learners.Banditron):
    def update(self, x, feedback):
        super().update(x, feedback._replace(probabilities=np.ones(len(self.weights))))


class Forgets(learners.Scrible):
    def update(self, x, feedback):
        super().update(x, feedback._replace(loss=feedback.loss / len(self.centre)))


EXP4 = "sqrt(2*K*T*log(N))"
FALSE = {"regret": "external", "bound": "sqrt(T)/9"}
TWO = {"classes": 2, "dim": 2, "radius": 1.0}
FIRST = {
    "bound": TWO | {"learner": "epsilon_greedy", "regret": "zero_one", "bound": EXP4, "horizons": [128]},
    "surrogate": {"learner": "banditron", "regret": "surrogate", "bound": "sqrt(T)/9"} | TWO,
    "arms": FALSE | {"learner": "exp3", "arms": 3},
    "linear": FALSE | {"learner": "geometric_hedge", "actions": "corners:dim=2"},
    "lemma": {"learner": Unweighted(), "theorem": "banditron", "classes": 2, "dim": 1, "radius": 2.0},
    "linear_lemma": {"learner": Forgets(), "theorem": "scrible", "actions": "ball:dim=2", "horizons": [200]},
}
LATER = {
    "exact": FALSE | {"learner": "uniform", "bound": "2*sqrt(T)", "arms": 2, "feedback": "full"},
    "betting": FALSE | {"learner": "exp3:eta=0.9", "bound": "0.02*T", "oblivious": True, "arms": 2, "horizons": [64]},
    "multiclass": FIRST["surrogate"],
    "linear": FIRST["linear"],
    "lemma": FIRST["lemma"],
    "convex": FALSE | {"learner": "gradient_descent", "holds": "path", "game": "convex:dim=2"},
    "partial_monitoring": FALSE | {"learner": "forced_exploration", "game": "spam"},
    "switching_costs": FALSE | {"learner": "batched_exp3", "game": "switching_costs:arms=2"},
    "delayed": FALSE | {"learner": "exp3", "game": "arms:arms=2,delay=2"},
    "own": FALSE | {"learner": "uniform", "game": "own.py:Darts:marks=3"},
}
RATES = {
    "multiclass": "multiclass --learner banditron --adversary hidden_gap",
    "arms": "arms --learner exp3",
    "linear": "linear --learner geometric_hedge",
    "convex": "convex --learner gradient_descent",
    "partial_monitoring": "spam",
    "switching_costs": "switching_costs",
    "delayed": "arms:delay=2 --learner exp3",
    "own": "own.py:Darts --learner uniform",
}
TINY = "--quick --horizons 16,24,32 --workers 1"


def witnesses(version, claims, **effort):
    for name, claim in claims.items():
        found = proofs_check.verify(**{"horizons": [32], "workers": 1, **effort, **claim})
        print(name, found.verdict, flush=True)
        found.save_witness(file := HERE / f"witness_{version}_{name}.json")
        file.write_text(file.read_text().replace(f"{Path.cwd()}{os.sep}", ""))


def keep(command, **files):
    shutil.rmtree("out", ignore_errors=True)
    subprocess.run([sys.executable, "-m", "arena", *command.split(), "--out", "out"], check=True)
    for sample, written in files.items():
        shutil.copy(Path("out", written), HERE / f"{sample}{Path(written).suffix}")


if __name__ == "__main__":
    os.chdir(tempfile.mkdtemp())
    shutil.copy(HERE / "own.py", ".")
    if sys.argv[1] == "5e62716":
        witnesses(1, FIRST)
        parts = "--part zero_one --part surrogate --part linear"
        keep(f"separation {parts} {TINY}", separation_1="separation.json")
        keep(f"regimes {TINY}", regimes_1="regimes.json")
        keep("obstacle --alphas 1 --horizons 16,32,64 --seeds 4", obstacle_1="obstacle.json")
    else:
        from proofs_check.harness.store import Store

        witnesses(3, LATER, effort=0.05)
        for name, game in RATES.items():
            games = {"games_1_rate": "games.jsonl"} if name == "own" else {}
            keep(f"rate {game} {TINY}", **{f"rate_1_{name}": "rate.json"}, **games)
        (store := Store("few")).add("pair", {"7": 0.1, "8": -2.5})
        store.add("pair", {"9": 1 / 3})
        shutil.copy("few/games.jsonl", HERE / "games_1.jsonl")

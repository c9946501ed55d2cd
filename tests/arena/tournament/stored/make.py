"""How the samples were made: `python make.py COMMIT`, by a Python in which that commit of regret-arena is installed.

COMMIT/NAME.sqlite.gz is the results.sqlite that it wrote, byte for byte, and COMMIT/NAME.csv is its `arena export`.
Never make a sample again or change it. Every later release must open these.
"""

import gzip
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import arena

HERE = Path(__file__).absolute().parent
NASTY = '=1+1 <script>alert("x")</script> $\\oops{$'
FIRST = {
    "multiclass": {
        "learners": [{"name": "banditron", "gamma": [0.1, 0.4]}, {"name": "gaptron", "label": "_hidden"}, "perceptron"],
        "adversaries": ["two_front:q=0", {"name": "own.py:Dies", "label": NASTY}], "seeds": 3, "regret": ["surrogate"],
    },
    "data": {
        "learners": [{"name": "banditron", "gamma": [0.1, 0.4]}], "adversaries": ["hardest"], "horizons": [8],
        "data": [{"path": "digits"}], "select": "best", "pilot_seeds": 2,
    },
    "arms": {"learners": ["exp3"], "adversaries": ["best_arm:gap=0.2", "likeliest_arm"]},
    "linear": {"learners": ["geometric_hedge"], "adversaries": ["hidden_signs"]},
}  # fmt: skip
LATER = {
    "pseudo": {"learners": ["ucb"], "adversaries": ["stochastic"], "regret": ["pseudo"]},
    "full": {"learners": ["hedge"], "adversaries": ["likeliest_arm"], "game": {"feedback": "full"}},
    "delayed": {"learners": ["exp3"], "adversaries": [{"name": "best_arm", "label": "easy"}], "game": {"delay": 2}},
    "switching_costs": {"learners": ["batched_exp3"], "adversaries": ["random_walk"]},
    "convex": {"learners": ["amsgrad", "adam:epsilon=0,decay=0.5"], "adversaries": ["convex_minimax"]},
    "partial_monitoring": {
        "learners": ["forced_exploration"], "adversaries": ["random_moves", "greedy_moves"], "game": {"name": "spam"},
    },
    "own": {"learners": ["uniform"], "adversaries": ["random_moves"], "game": {"name": "own.py:Darts"}},
}  # fmt: skip

if __name__ == "__main__":
    (out := HERE / sys.argv[1]).mkdir(exist_ok=True)
    os.chdir(tempfile.mkdtemp())
    shutil.copy(HERE / "own.py", ".")
    for name, experiment in (FIRST if out.name == "5e62716" else FIRST | LATER).items():
        print(name, arena.run({"horizons": [8, 16], "seeds": 2} | experiment, name, workers=1), flush=True)
        (out / f"{name}.sqlite.gz").write_bytes(gzip.compress(Path(name, "results.sqlite").read_bytes(), mtime=0))
        (out / f"{name}.csv").write_bytes(subprocess.check_output([sys.executable, "-m", "arena", "export", name]))

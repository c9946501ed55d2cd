"""Every learner's error on digits, SynSep and SynNonSep, as a Markdown table. It takes about an hour on one core.

python benchmarks/learner_errors.py [SPEC PREFIX]...
"""

import math
import sys

import numpy as np

import adversaries
import arena

SHORT = 5000  # rounds of a synthetic stream, for a learner that holds a 3,600×3,600 matrix

# spec, feedback, seeds, and whether it holds such a matrix
ROWS = [
    ("perceptron", "full", 5, False),
    ("ogd", "full", 5, False),
    ("ogd:loss=log", "full", 5, False),
    ("gaptron", "full", 5, False),
    ("folklore", "full", 1, True),
    ("banditron", "bandit", 5, False),
    ("banditron:gamma=0.014", "bandit", 5, False),
    ("banditron:gamma=0.1", "bandit", 5, False),
    ("softmax", "bandit", 5, False),
    ("softmax:alpha=10,mix=true", "bandit", 5, False),
    ("gaptron", "bandit", 5, False),
    ("ova_perceptron", "bandit", 5, False),
    ("soba:diagonal=true", "bandit", 5, False),
    ("soba:diagonal=true,a=1,gamma=0.014", "bandit", 5, False),
    ("newtron:diagonal=true,alpha=10,beta=0.01,gamma=0.006", "bandit", 3, False),
    ("squarecb", "bandit", 5, False),
    ("squarecb:schedule=theorem", "bandit", 5, False),
    ("squarecb:oracle=ridge", "bandit", 3, False),
    ("vw:args=--squarecb", "bandit", 1, False),
    ("soba", "bandit", 1, True),
    ("soba:a=1,gamma=0.1", "bandit", 1, True),
    ("folklore", "bandit", 1, True),
    ("newtron:alpha=10", "bandit", 1, True),
]


def cell(learner, adversary, game, seeds):
    results = (arena.play(learner, adversary, game, seed=seed, regret=False) for seed in range(seeds))
    errors, clipped = zip(*((100 * r.mistakes / game.horizon, r.learner.clipped) for r in results), strict=True)
    digits = 3 if np.mean(errors) < 0.1 else 2
    spread = f" ± {np.std(errors, ddof=1) / math.sqrt(seeds):.{digits}f}" if seeds > 1 else ""
    return f"{np.mean(errors):.{digits}f}{spread}" + " †" * (game.horizon == SHORT) + " ‡" * any(clipped)


if __name__ == "__main__":
    data = arena.load_data("digits")
    print("| learner | feedback | seeds | digits | SynSep | SynNonSep |\n|---|---|---|---|---|---|")
    for spec, feedback, seeds, large in ROWS:
        if spec.startswith(tuple(sys.argv[1:]) or ""):
            digits = arena.Game(10, 64, 100_000, feedback=feedback)
            synthetic = arena.Game(9, 400, SHORT if large else 10**6, radius=1, x_norm=7.5, feedback=feedback)
            games = (adversaries.Replay(data.X, data.y), digits), ("syn_sep", synthetic), ("syn_non_sep", synthetic)
            cells = [cell(spec, *each, seeds) for each in games]
            print(f"| `{spec}` | {feedback} | {seeds} | {' | '.join(cells)} |", flush=True)

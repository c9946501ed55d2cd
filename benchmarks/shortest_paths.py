"""SCRiBLe's cost grows with a graph's edges, and not with its paths.

python benchmarks/shortest_paths.py
"""

import time

from threadpoolctl import threadpool_limits

import arena

if __name__ == "__main__":
    arena.play("scrible", "hidden_signs", arena.LinearGame("diamonds", 5))
    for count, horizon in (15, 2000), (30, 20_000), (60, 2000), (120, 500):
        game, began = arena.LinearGame(f"diamonds:count={count}", horizon), time.process_time()
        with threadpool_limits(1):
            result = arena.play("scrible", "hidden_signs:gap=0.5", game)
        each = (time.process_time() - began) / horizon
        regret, actions = result.regret(), game.actions
        uniform = result.totals @ (actions.origin - regret.comparator)
        print(f"{actions.dim} edges, {actions.count:.2g} paths: {1000 * each:.2f} ms a round")
        print(f"  regret at T = {horizon:,}: {regret.lower:,.0f}, against {uniform:,.0f} for random paths")

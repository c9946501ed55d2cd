"""How the regret of the best tuning against the worst instance grows: `arena separation`, `regimes` and `rate`."""

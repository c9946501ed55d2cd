"""The search that `attack` and `verify` share: one queue of steps, and one race within each."""

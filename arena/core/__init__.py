"""The contracts that plugins keep: players, the rules of a game, its spaces of moves, and theorems."""

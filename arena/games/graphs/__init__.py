"""Feedback graphs, which the multiclass game and the game on arms share."""

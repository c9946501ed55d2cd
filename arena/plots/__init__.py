"""Figures of a single game."""

"""Searches for proofs. They work in floating point and may be wrong, since the checker has the last word."""

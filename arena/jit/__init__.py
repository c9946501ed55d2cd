"""Everything that extends numba."""

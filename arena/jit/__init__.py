"""Everything that touches numba directly."""

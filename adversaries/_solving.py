"""Running cvxpy, whose word is never taken: callers recheck whatever it returns."""

import warnings
from typing import Any


def solved(problem: Any) -> bool:
    """Whether the problem's variables now hold a proposal."""
    import cvxpy as cp

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Solution may be inaccurate")
        try:
            # Afresh each time: a solver updated in place gives answers that depend on the earlier ones.
            problem.solve(cp.CLARABEL, warm_start=False)
        except cp.SolverError:
            return False
    return problem.status in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE)


class ConvexProgram:
    """Holds cvxpy objects, built on first use. Copies and pickles leave them behind, as solved ones must."""

    _parts: Any = None

    def _build(self) -> Any:
        raise NotImplementedError

    @property
    def parts(self) -> Any:
        if self._parts is None:
            self._parts = self._build()
        return self._parts

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_parts": None}

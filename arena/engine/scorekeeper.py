"""A game's compiled referee, with the charging and adding up that the loop needs."""

from typing import NamedTuple

from arena.base.arrays import Floats
from arena.core.referee import CompiledReferee, Outcome
from arena.jit.decorator import compiled, if_defined
from arena.jit.kernels import dot, fill

_comparator_losses, _commit = if_defined("comparator_losses"), if_defined("commit")


@compiled
class Scorekeeper(NamedTuple):
    """`added` is scratch space for the comparator losses. If the referee has none of its own, it is `losses`.

    Both are all zeros between rounds.
    """

    referee: CompiledReferee
    losses: Floats
    added: Floats
    totals: Floats
    has_own: bool

    def charge(self, x: Floats, y: Outcome, action: int, p: Floats) -> tuple[float, float]:
        self.referee.losses(x, y, self.losses)
        return self.losses[action], dot(p, self.losses)

    def observe(self, x: Floats, y: Outcome, action: int, p: Floats) -> tuple[object, ...]:
        return self.referee.observe(x, y, action, p)  # type: ignore[no-any-return]

    def commit(self, x: Floats, y: Outcome, action: int) -> None:
        if self.has_own:
            _comparator_losses(self.referee, x, y, self.added)
            fill(0.0, self.losses)
        for j in range(len(self.totals)):
            self.totals[j] += self.added[j]
            self.added[j] = 0.0
        _commit(self.referee, x, y, action)

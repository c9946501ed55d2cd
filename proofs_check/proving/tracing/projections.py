"""A projection onto the ball that is written by hand, in whatever way."""

from __future__ import annotations

from collections.abc import Callable

from proofs_check.proving.terms import Substitution, Term, project, term
from proofs_check.proving.tracing.run import Run, Signs, branches
from proofs_check.proving.tracing.states import numbers_in
from proofs_check.proving.tracing.values import Instance, Refused

_NO_PROJECTION = "it scales a vector by its norm, and that is not exactly the projection onto the game's ball"


def with_projections(learn: Callable[[Run], Instance], signs: Signs, radius: Term | None) -> Instance:
    """Guess that each vector whose norm is compared gets projected.

    Then check that, for each way the comparisons go.
    """
    guess = Run(signs, radius=radius)
    guess.merges = True
    after = numbers_in(learnt := learn(guess))
    if not guess.norms or radius is None:
        return learnt
    if any(term(each).names & {norm.data for norm in guess.norms} for each in after.values()):
        raise Refused(_NO_PROJECTION)
    for run, other in branches(lambda choices: Run(signs, choices, radius=radius), learn):
        if run.is_outside.keys() != guess.norms.keys() or (found := numbers_in(other)).keys() != after.keys():
            raise Refused(_NO_PROJECTION)
        spelt, pairs = Substitution(), []
        for norm, vector in guess.norms.items():
            pairs.append((spelt(vector), run.norms[norm]))
            spelt[project(vector)] = spelt(vector) * (radius / norm if run.is_outside[norm] else 1)
        pairs += [(spelt(term(each)), term(found[path])) for path, each in after.items()]
        own = Signs(
            {**signs.ranges, **{norm.data: [0, None, is_out, False] for norm, is_out in run.is_outside.items()}}
        )
        if not all(own.is_zero(one - two) for one, two in pairs):
            raise Refused(_NO_PROJECTION)
    return learnt

"""A theorem at the user's delta, and in words."""

import contextlib
import dataclasses

from arena import ArenaError, Learner, Range, Rules, Theorem
from arena.base.formulas import Formula
from arena.base.parameters import check_number
from proofs_check.claims.claim import RIGHT
from proofs_check.claims.faults import Unfit
from proofs_check.claims.moving import MOVING
from proofs_check.claims.quantities import quantities_of
from proofs_check.claims.samples import DELTA
from proofs_check.claims.scoring import Sampler
from proofs_check.claims.sides import claim_behind, named_quantities

_HOLDS = {
    "expectation": "in expectation",
    "path": "on every path",
    "high_probability": "with probability 1 − delta",
}
_AGAINST = {
    "adaptive": "against adaptive adversaries too",
    "oblivious": "against oblivious adversaries",
    "realisable": "for random labels whose probabilities are linear in x",
    "iid": "for i.i.d. losses",
}


def at_delta(theorem: Theorem, delta: float) -> Theorem:
    if theorem.holds != "high_probability":
        raise ArenaError(
            f"--delta is for a bound with high probability, and {theorem.name} holds {_HOLDS[theorem.holds]}."
        )
    text = repr(check_number("delta", delta, Range(0, 1, open_low=True, open_high=True)))
    return dataclasses.replace(theorem, where={"delta": text} | dict(theorem.where) | {"delta": text})


def in_words(theorem: Theorem, learner: Learner, game: Rules) -> str:
    delta, holds = DELTA, _HOLDS[theorem.holds]
    with contextlib.suppress(Unfit):
        sampler = Sampler(learner, dataclasses.replace(theorem, assumes=()), game)
        learner, delta = sampler.started, sampler.values["delta"]
    if theorem.holds == "high_probability":
        holds += f", at delta = {theorem.where.get('delta', f'{delta:g}')}"
    (charged, other), claim = game.claim_words(theorem, learner), claim_behind(theorem, learner, game)
    is_fixed = (
        theorem.holds == "expectation" and theorem.adversary in ("adaptive", "iid") and theorem.regret != "pseudo"
    )
    fixed = ", chosen in hindsight," if theorem.hindsight else ", fixed before play," if is_fixed else ""
    rounds = f" after every round {'t' if 't' in theorem.names() else 'T'}" * theorem.covers_every_round(learner)
    text = f"The learner's {charged}, minus {other}{fixed} is at most {Formula(theorem.bound)}{rounds},"
    if claim and theorem.claim:
        bound = f", with the bound {Formula(theorem.bound)}" * (theorem.bound != RIGHT)
        text = (
            f"{claim.statement or 'It is the function ' + claim.name + '.'} That is claimed{bound}{',' * bool(bound)}"
        )
    elif claim and theorem.regret in MOVING:
        text = f"{claim.statement}{fixed[claim.statement.endswith(',') :]} is at most {Formula(theorem.bound)},"
    text += f" {holds}, under {game.feedback} feedback, {_AGAINST[theorem.adversary]}."
    if named := named_quantities(theorem, learner, game):
        text += " For that comparator, " + "; ".join(f"{e} is {quantities_of(game)[e].words}" for e in named) + "."
    if theorem.rival_names:
        text += f" It names the adversary's {' and '.join(theorem.rival_names)}, so no other adversary is played."
    text += " The learner is not told the horizon." * (not theorem.told_horizon)
    if where := [f"{name} = {formula}" for name, formula in theorem.where.items() if f"at {name} =" not in holds]:
        text += " Here " + "; ".join(where) + "."
    if theorem.assumes:
        text += " It assumes " + " and ".join(theorem.assumes) + "."
    return text + (" C is a free constant." if "C" in theorem.names() - {*theorem.rival_names} else "")

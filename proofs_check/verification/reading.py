"""A user's claim as a theorem, and any theorem in words."""

from arena import ArenaError, Learner, Rules, Theorem
from arena.extend import Formula, GameSpec, as_loss, usual_feedback
from proofs_check.verification.measuring import DELTA

_HOLDS = {
    "expectation": "in expectation",
    "path": "on every path",
    "high_probability": f"with probability 1 − delta, at delta = {DELTA}",
}
_AGAINST = {
    "adaptive": "against adaptive adversaries too",
    "oblivious": "against oblivious adversaries",
    "realisable": "for random labels whose probabilities are linear in x",
}


def claim(
    spec: GameSpec, learner: Learner, regret: str | None, bound: str | None, loss: str | None, holds: str | None,
    oblivious: bool, feedback: str | None,
) -> Theorem:  # fmt: skip
    if regret is None or bound is None:
        raise ArenaError('A claim needs both --regret KIND and --bound FORMULA, such as "2*sqrt(K*T)".')
    usual = spec.rules.regrets[regret].loss if regret in spec.rules.regrets else "hinge"
    if loss is not None and usual is None:
        raise ArenaError(f"--loss has no bearing on the {regret} regret. Leave it out.")
    loss, feedback = loss or usual or "hinge", feedback or spec.fixed.get("feedback")
    if loss != "own":
        as_loss(loss)
    return Theorem(
        name="your claim", regret=regret, bound=bound, loss=loss, holds=holds or "expectation",  # type: ignore[arg-type]
        adversary="oblivious" if oblivious else "adaptive", feedback=feedback or usual_feedback(learner),
    )  # fmt: skip


def in_words(theorem: Theorem, learner: Learner, game: Rules) -> str:
    charged, other = game.claim_words(theorem, learner)
    fixed = ", fixed before play," if (theorem.holds, theorem.adversary) == ("expectation", "adaptive") else ""
    text = (
        f"The learner's {charged}, minus {other}{fixed} is at most {Formula(theorem.bound)}, "
        f"{_HOLDS[theorem.holds]}, under {game.feedback} feedback, {_AGAINST[theorem.adversary]}."
    )
    if theorem.where:
        text += " Here " + "; ".join(f"{name} = {formula}" for name, formula in theorem.where.items()) + "."
    if theorem.assumes:
        text += " It assumes " + " and ".join(theorem.assumes) + "."
    return text + (" C is a free constant." if "C" in theorem.names() else "")

"""A user's claim as a theorem, and any theorem in words."""

from arena import ArenaError, Learner, Theorem
from arena.base.formulas import Formula
from arena.core.losses import as_loss
from arena.core.players import usual_feedback
from proofs_check.verification.measuring import DELTA

_CHARGED = {
    "zero_one": "mistakes",
    "surrogate": "mistakes",
    "convex": "loss at W_t",
    "external": "loss",
    "log_loss": "Σ −ln p_t(y_t)",
}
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
    learner: Learner, regret: str | None, bound: str | None, loss: str | None, holds: str | None, oblivious: bool,
    feedback: str | None,
) -> Theorem:  # fmt: skip
    if regret is None or bound is None:
        raise ArenaError('A claim needs both --regret KIND and --bound FORMULA, such as "2*sqrt(K*T)".')
    if loss is not None and regret in ("zero_one", "external"):
        raise ArenaError(f"--loss has no bearing on the {regret} regret. Leave it out.")
    loss = loss or {"convex": "own", "log_loss": "log"}.get(regret, "hinge")
    if loss != "own":
        as_loss(loss)
    return Theorem(
        name="your claim", regret=regret, bound=bound, loss=loss, holds=holds or "expectation",  # type: ignore[arg-type]
        adversary="oblivious" if oblivious else "adaptive", feedback=feedback or usual_feedback(learner),
    )  # fmt: skip


def in_words(theorem: Theorem, learner: Learner, finite: bool) -> str:
    if theorem.regret == "external":
        other = "the loss L of any one action"
    elif theorem.regret == "zero_one":
        other = "the mistakes of " + ("any of N experts" if finite else "any linear classifier")
    else:
        loss = learner.convex_loss if theorem.loss == "own" else getattr(theorem.loss, "__name__", theorem.loss)
        other = f"the {loss} loss L of any matrix in the {theorem.ball} ball of radius B"
    fixed = ", fixed before play," if (theorem.holds, theorem.adversary) == ("expectation", "adaptive") else ""
    text = (
        f"The learner's {_CHARGED[theorem.regret]}, minus {other}{fixed} is at most {Formula(theorem.bound)}, "
        f"{_HOLDS[theorem.holds]}, under {theorem.feedback} feedback, {_AGAINST[theorem.adversary]}."
    )
    if theorem.where:
        text += " Here " + "; ".join(f"{name} = {formula}" for name, formula in theorem.where.items()) + "."
    if theorem.assumes:
        text += " It assumes " + " and ".join(theorem.assumes) + "."
    return text + (" C is a free constant." if "C" in theorem.names() else "")

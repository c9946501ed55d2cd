"""The external regret as a claim, with the quantities that second-order, variation, quantile and prior bounds name."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from arena import Rules, Simplex
from arena.base.arrays import Floats
from proofs_check.claims.claim import Claim
from proofs_check.claims.comparators import Worth
from proofs_check.claims.moving import charged
from proofs_check.claims.paths import Path


class Quantity(NamedTuple):
    """`measure` gets the path, and each round's losses or gradient. It gives a number, or one for each arm."""

    words: str
    measure: Callable[[Path, Floats], Any]
    follows_learner: bool = False


def _changes(rows: Floats) -> Floats:
    return np.diff(rows, axis=0, prepend=0)


def _spread(rows: Floats) -> Floats:
    return np.square(rows - rows.mean(axis=0)).sum(axis=0)  # type: ignore[no-any-return]


def _shares(totals: Floats) -> Floats:
    return np.searchsorted(np.sort(totals), totals, side="right") / len(totals)


_OF_ARMS = {
    "Q": Quantity("the sum of its squared losses", lambda _, losses: np.square(losses).sum(axis=0)),
    "Q_inf": Quantity("the sum of each round's greatest squared loss", lambda _, e: np.square(e).max(axis=1).sum()),
    "V": Quantity(
        "the sum of the squared regrets to it", lambda path, e: np.square(path.expected[:, None] - e).sum(axis=0), True
    ),
    "W": Quantity(
        "the sum of the variances of the learner's loss",
        lambda path, _: (path.p * np.square(path.losses - path.expected[:, None])).sum(), True,
    ),
    "Var": Quantity("the sum of its losses' squared distances from their mean", lambda _, losses: _spread(losses)),
    "H": Quantity(
        "the sum of each round's greatest squared change of a loss",
        lambda _, losses: np.square(_changes(losses)).max(axis=1).sum(),
    ),
    "H_u": Quantity("the sum of the squared changes of its loss", lambda _, e: np.square(_changes(e)).sum(axis=0)),
    "quantile": Quantity("the share of the arms that lose no more than it", lambda _, e: _shares(e.sum(axis=0))),
    "prior": Quantity("its probability in the learner's first round", lambda path, _: path.p[0]),
    "KL": Quantity("its relative entropy to the learner's first distribution", lambda path, _: path.p[0]),
}  # fmt: skip
_OF_GRADIENTS = {
    "Var": Quantity("the sum of the gradients' squared distances from their mean", lambda _, e: _spread(e).sum(), True),
    "H": Quantity("the sum of the gradient's squared changes", lambda _, e: np.square(_changes(e)).sum(), True),
}


def quantities_of(game: Rules) -> Mapping[str, Quantity]:
    if "external" not in game.regrets or game.choices is None:
        return _OF_GRADIENTS if game.feedback == "gradient" else {}
    if not isinstance(game.comparators, Simplex):
        return {}
    are_choices = game.comparators.shape == (game.choices,)
    return {name: each for name, each in _OF_ARMS.items() if are_choices or name not in ("prior", "KL")}


def _measured(path: Path, names: Collection[str]) -> tuple[Floats | None, dict[str, Any]]:
    """What does not depend on the comparator: each arm's total loss, if there are arms, and the measures."""
    if "quantities" not in (kept := path._record.kept):
        table, arms = quantities_of(path.game), path.game.choices and path.game.comparators.shape[0]
        rows = np.transpose([path.loss(each) for each in np.eye(arms)]) if arms else path.gradients
        kept["quantities"] = rows.sum(axis=0) if arms else None, {e: table[e].measure(path, rows) for e in names}
    return kept["quantities"]  # type: ignore[no-any-return]


def _hardest_arm(paths: Sequence[Path], worth: Worth) -> Floats:
    return max(np.eye(paths[0].game.comparators.shape[0]), key=worth)


def external_with(names: Collection[str], game: Rules) -> Claim:
    """A mixture of arms has the mean of their quantities. Only a bound that names KL can be harder on one."""

    def external(path: Path) -> Any:
        """The learner's loss, minus the loss L of any one comparator,"""
        (totals, measures), mixture = _measured(path, names), path.U
        loss = path.loss(mixture).sum() if totals is None else totals @ mixture
        named = {name: each @ mixture if np.ndim(each) else each for name, each in measures.items()}
        if "KL" in names:
            named["KL"] = max(0.0, np.sum(mixture * np.log(mixture / measures["KL"]), where=mixture > 0))
        return charged(path).sum() - loss, named | {"L": loss}

    return Claim(external, comparators=_hardest_arm if game.choices and "KL" not in names else None)

"""`classify`."""

from typing import Any

import numpy as np

from arena.base.errors import ArenaError
from arena.core.rules import Rules
from arena.core.spaces import Choice
from arena.games.matrices import check_shape
from arena.games.monitoring.classification import Classification
from arena.games.monitoring.rules import Monitoring, PartialMonitoring
from arena.plugins.games import GivenGame, game_spec


def matrices_of(game: Rules) -> tuple[Any, Any]:
    """Two outcomes have the same signal if the game's feedback is the same."""
    outcomes, referee = game.outcomes, game.python_referee()
    is_plain = not (game.contexts.shape[0] or referee._has_memory) and game.comparator_name == "action"
    if not (is_plain and isinstance(outcomes, Choice) and game.choices):
        raise ArenaError(
            f"The {game.kind} game is not one of finite partial monitoring, which has finitely many actions and "
            "outcomes, no context and no memory. For a feedback graph, use arena graph."
        )
    check_shape(game.choices, outcomes.count)
    x, p, signals = np.zeros(0), np.full(game.choices, 1 / game.choices), []
    for action in range(game.choices):
        heard = [_plain(referee.observe(x, y, action, p)) for y in range(outcomes.count)]
        signals.append(list(map(heard.index, heard)))
    return np.transpose([referee.losses(x, y) for y in range(outcomes.count)]), signals


def _plain(feedback: Any) -> Any:
    """A value that is equal for like feedback, also where that holds arrays or NaN."""
    if isinstance(feedback, np.ndarray):
        return _plain(feedback.tolist())
    if isinstance(feedback, tuple | list):
        return list(map(_plain, feedback))
    if isinstance(feedback, dict) or hasattr(feedback, "__dict__"):
        return {name: _plain(each) for name, each in getattr(feedback, "__dict__", feedback).items()}
    return "NaN" if feedback != feedback else feedback


def classify(game: GivenGame) -> Classification:
    """The cells, the neighbours and the minimax rate of a game of finite partial monitoring, with their certificate.

    The game may also be one of your own, if it has no context and no memory, and its outcomes are a `Choice`.

    >>> [classify(f"spam:cost={cost}").rate for cost in (0, 0.4, 1)]
    ['0', '√T', 'T^(2/3)']
    """
    rules = game_spec(game).build(horizon=1)
    if not isinstance(rules, Monitoring):
        rules = PartialMonitoring(*matrices_of(rules), horizon=1)
    return rules.classification

"""Short learners that exploit a leak in an adversary, in any game. A plugin is written from these very classes."""

from __future__ import annotations

import inspect
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

import arena


class Watching(arena.Learner[Any]):
    """Plays the action of least `costs`. Where the game has no fixed actions, it takes a few points for those."""

    plays, feedback, takes_delays = "any", "graph", True

    def start(self, game: Any, rng: np.random.Generator) -> None:
        self.game, self.t, self.meanings = game, 0, dict[Any, Any]()
        self.points = np.array(game.comparators.landmarks()) if game.choices is None else None
        self.actions = np.arange(game.choices_of(self))
        self.sums, self.counts = np.zeros((2, len(self.actions)))

    def heard(self, x: Any, feedback: Any) -> Any:
        """Each action's loss as far as the feedback tells it, and else NaN."""
        if np.shape(getattr(feedback, "losses", ())) == self.actions.shape:
            return feedback.losses
        if getattr(feedback, "label", None) is not None:
            return (self.actions != feedback.label).astype(float)
        if self.points is not None and getattr(feedback, "gradient", None) is not None:
            return self.points @ feedback.gradient
        if hasattr(feedback, "loss"):
            return np.where(self.actions == feedback.action, feedback.loss, np.nan)
        if (key := (repr(feedback), *x)) not in self.meanings:
            referee, played = self.game.python_referee(), (feedback.action, feedback.probabilities)
            fits = [y for y in self.game.outcomes.landmarks() if repr(referee.observe(x, y, *played)) == key[0]]
            losses = np.array([np.array(referee.losses(x, y), float) for y in fits] or [self.sums * np.nan])
            self.meanings[key] = np.where(np.ptp(losses, axis=0) == 0, losses[0], np.nan)
        return self.meanings[key]

    def costs(self, x: Any) -> Any:
        raise NotImplementedError

    def learn(self, x: Any, losses: Any) -> None:
        self.sums += np.where(losses == losses, losses, 0)
        self.counts += losses == losses

    def policy(self, x: Any) -> Any:
        return (self.actions == np.where(self.game.allowed(x), self.costs(x), np.inf).argmin()).astype(float)

    def update(self, x: Any, feedback: Any) -> None:
        self.learn(x, self.heard(x, feedback))
        self.t += 1


@dataclass(eq=False)
class Stay(Watching):
    """It stays on one action."""

    action: int = 0

    def costs(self, x: Any) -> Any:
        return self.actions != self.action

    def update(self, x: Any, feedback: Any) -> None:
        pass


@dataclass(eq=False)
class Commit(Watching):
    """It plays each action for T^power rounds, or only the `probe` if that is one, and then stays on the best."""

    power: float = 0.0
    probe: int = -1

    def start(self, game: Any, rng: np.random.Generator) -> None:
        super().start(game, rng)
        self.block = math.ceil(game.horizon**self.power)
        self.end = self.block * (len(self.actions) if self.probe < 0 else 1)

    def costs(self, x: Any) -> Any:
        if self.t < self.end:
            return self.actions != (self.t // self.block if self.probe < 0 else self.probe)
        return np.where(self.counts > 0, self.sums / np.maximum(self.counts, 1), 1e300)

    def update(self, x: Any, feedback: Any) -> None:
        if self.t < self.end:
            super().update(x, feedback)


@dataclass(eq=False)
class Echo(Watching):
    """It plays what did best in the last round, or if it is to `shun`, what did worst. The unheard count as usual."""

    shun: int = 0

    def start(self, game: Any, rng: np.random.Generator) -> None:
        super().start(game, rng)
        self.last = np.zeros(len(self.actions))

    def costs(self, x: Any) -> Any:
        return -self.last if self.shun else self.last

    def learn(self, x: Any, losses: Any) -> None:
        super().learn(x, losses)
        self.last = np.where(np.isnan(losses), self.sums.sum() / max(1, self.counts.sum()), losses)


@dataclass(eq=False)
class Leader(Watching):
    """It plays the action of least mean loss minus bonus/√count, and forgets all every T^power rounds."""

    bonus: float = 0.5
    power: float = 1.0

    def costs(self, x: Any) -> Any:
        counts = self.counts + 1e-9
        return self.sums / counts - (self.bonus + 1e-3) / np.sqrt(counts)

    def learn(self, x: Any, losses: Any) -> None:
        if self.t % math.ceil(self.game.horizon**self.power) == 0:
            self.sums[:], self.counts[:] = 0, 0
        super().learn(x, losses)


@dataclass(eq=False)
class Tabulating(Watching):
    """It tabulates the losses by the context, the round modulo `period` and the last `depth` observations."""

    depth: int = 0
    period: int = 1

    def start(self, game: Any, rng: np.random.Generator) -> None:
        super().start(game, rng)
        self.rows, self.recent = dict[Any, Any](), list[bytes]()

    def key(self, x: Any) -> Any:
        return self.t % self.period, x.round(1).tobytes(), *self.recent

    def costs(self, x: Any) -> Any:
        sums, counts = self.rows.get(self.key(x), np.zeros((2, len(self.actions))))
        return sums / (counts + 1e-9) - 0.3 / np.sqrt(counts + 1e-9)

    def learn(self, x: Any, losses: Any) -> None:
        self.sums, self.counts = self.rows.setdefault(self.key(x), np.zeros((2, len(self.actions))))
        super().learn(x, losses)
        self.recent = [*self.recent, (2 * losses).round().tobytes()][len(self.recent) >= self.depth :]


@dataclass(eq=False)
class ByHeart(Watching):
    """It knows the sequence by heart, and plays this `plan` of actions, or this one `point`."""

    plan: tuple[int, ...] = (0,)
    point: tuple[float, ...] = ()

    def start(self, game: Any, rng: np.random.Generator) -> None:
        super().start(game, rng)
        if self.point:
            self.points, self.actions = np.array([self.point]), np.arange(1)

    def costs(self, x: Any) -> Any:
        return self.actions != self.plan[self.t % len(self.plan)]

    def update(self, x: Any, feedback: Any) -> None:
        self.t += 1


DEFENCES = {each.__name__: each for each in (Stay, Commit, Echo, Leader, Tabulating, ByHeart)}


def starts_of(choices: int) -> dict[str, dict[str, tuple[float, ...]]]:
    """For each defence that is searched, the values of its parameters to start from. They span their ranges."""
    actions = tuple(sorted({*range(min(choices, 8)), choices - 1}))
    return {
        "Stay": {"action": actions},
        "Commit": {"power": (0.0, 0.25, 0.4, 0.55, 0.7, 0.9), "probe": (-1, *actions)},
        "Echo": {"shun": (0, 1)},
        "Leader": {"bonus": (0.0, 0.2, 1.0, 2.0), "power": (0.3, 0.6, 0.8, 1.0)},
        "Tabulating": {"depth": (0, 1, 2, 3, 4), "period": (1, 2, 3, 4, 5, 6, 8, 12)},
    }


def in_words(defence: Watching) -> str:
    match defence:
        case Stay(action):
            return f"It stays on action {action}."
        case Commit(power, probe):
            what, rounds = (
                "each action" if probe < 0 else f"action {probe}",
                f"T^{power:g} rounds" if power else "one round",
            )
            return f"It plays {what} for {rounds}, and then stays on the action that did best."
        case Echo(shun):
            return f"It plays the action that did {'worst' if shun else 'best'} in the last round."
        case Leader(bonus, power):
            rule = "It plays the action of least mean loss" + f", minus {bonus:g}/√count" * bool(bonus)
            return rule + (f", and forgets all every T^{power:g} rounds." if power < 1 else ".")
        case Tabulating(depth, period):
            keys = ["the context", *[f"the round modulo {period}"] * (period > 1)]
            keys += [f"the last {depth} observations" if depth > 1 else "the last observation"] * bool(depth)
            return f"It tabulates the losses by {' and '.join(keys)}, and plays the action that is best in this row."
    return "It knows the sequence by heart."


def source_of(defence: Watching) -> str:
    """A plugin file, whose learner is named Defence."""
    head = (
        "import math\nfrom dataclasses import dataclass\nfrom typing import Any\n\nimport numpy as np\n\nimport arena\n"
    )
    own = "".join(f"    {name}: {type(value).__name__} = {value!r}\n" for name, value in vars(defence).items())
    last = f"@dataclass(eq=False)\nclass Defence({type(defence).__name__}):\n{own}"
    return "\n\n".join([head, inspect.getsource(Watching), inspect.getsource(type(defence)), last])

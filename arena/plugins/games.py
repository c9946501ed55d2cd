"""Which game is meant: from a spec, a class or an instance, or else from what the players declare."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.base.blame import FAULTS, blame
from arena.base.errors import ArenaError, unknown
from arena.base.parameters import parameters_of
from arena.base.sources import is_built_in
from arena.base.specs import parse, read_value
from arena.core.definition import check_definition
from arena.core.delays import Delayed, allowing, without_delays
from arena.core.players import ANY_GAME, Adversary, Learner, Player
from arena.core.rules import Rules
from arena.plugins.registry import find, registered_name, registered_names

USUAL_GAME = "multiclass"  # for players that can play any
GivenGame = Rules | type[Rules] | str | None


@dataclass(frozen=True)
class GameSpec:
    """A game's class, and those of its fields that the user has fixed."""

    rules: type[Rules]
    fixed: Mapping[str, Any]

    @property
    def fields(self) -> list[str]:
        """Its parameters, but for the horizon."""
        return [name for name in parameters_of(self.rules) if name != "horizon"]

    @property
    def is_delayed(self) -> bool:
        return issubclass(self.rules, Delayed) and bool(self.fixed.get("delay"))

    def refusal(self, name: str) -> ArenaError:
        takes = f"which takes {', '.join(self.fields)}" if self.fields else "which has no parameters"
        return ArenaError(f"{name} has no bearing on the {self.rules.kind} game, {takes}.")

    def allowing(self, names: Iterable[str]) -> GameSpec:
        """With the fields of a delay, if these names ask for one."""
        return GameSpec(allowing(self.rules, names), self.fixed)

    def with_fields(self, given: Mapping[str, Any], prefix: str = "") -> GameSpec:
        """With these fixed too, unless they are None. A message puts `prefix`, such as "--", before a field's name."""
        given = {name: value for name, value in given.items() if value is not None}
        rules = allowing(self.rules, given)
        for name, value in given.items():
            shown = prefix + name.replace("_", "-") if prefix == "--" else prefix + name
            if name not in parameters_of(rules):
                raise self.refusal(shown)
            if name in self.fixed and self.fixed[name] != value:
                raise ArenaError(f"{shown} is given twice: the game already has {name} = {self.fixed[name]}.")
        return GameSpec(rules, {**self.fixed, **given})

    def build(self, learner: Learner | None = None, adversary: Adversary | None = None, /, **fields: Any) -> Rules:
        """The game. A field is as the user fixed it; or else as in `fields`; or else as suits the players."""
        values = {**fields, **self.fixed}
        values = self.rules.defaults(values, learner, adversary) | values
        if missing := [
            name for name, each in parameters_of(self.rules).items() if each.required and name not in values
        ]:
            raise ArenaError(
                f"The {self.rules.kind} game needs a value for {missing[0]}, as in GAME:{missing[0]}=VALUE."
            )
        try:
            return self.rules(**values)
        except ArenaError:
            raise
        except FAULTS as error:
            raise blame(f"{self.rules.__name__} failed in its constructor", error) from error

    def suiting(self, feedback: str) -> dict[str, str]:
        """The field that asks for this feedback, if the game has such a field.

        Players and theorems say "bandit" when they say nothing, so that leaves a game with another default as it is.
        """
        parameter = parameters_of(self.rules).get("feedback")
        asks = parameter and (feedback != "bandit" or parameter.required or parameter.default == "bandit")
        return {"feedback": feedback} if asks else {}

    def allows(self, feedback: str) -> bool:
        """Whether the user has left the game free to give this feedback."""
        return all(self.fixed.get(name, value) == value for name, value in self.suiting(feedback).items())


def _declared_by(players: Iterable[Player]) -> type[Rules]:
    """The game of the first player that has one, unless another's hosts it too.

    It is one that a player's module holds, or else an installed one.
    """
    players = list(players)
    declaring = [each for each in players if each.plays != ANY_GAME]
    hosts = [each for each in declaring[1:] if each.plays in registered_names(Rules)]
    hosts = [each for each in hosts if declaring[0].plays in find(Rules, each.plays).also_hosts]
    first = next(iter(hosts or declaring), None)
    kind = first.plays if first else USUAL_GAME
    modules = (
        sys.modules.get(base.__module__)
        for each in players
        for base in (each if isinstance(each, type) else type(each)).__mro__
    )
    classes = (value for module in filter(None, modules) for value in vars(module).values() if isinstance(value, type))
    held = [each for each in dict.fromkeys(classes) if issubclass(each, Rules) and getattr(each, "kind", None) == kind]
    if own := next((each for each in held if "kind" in vars(each) and not is_built_in(each.__module__)), None):
        return own
    if kind in registered_names(Rules) and find(Rules, kind).kind == kind:
        return find(Rules, kind)
    if len(held) == 1:
        return held[0]
    error = unknown(f"game declared by {type(first).__name__}", kind, registered_names(Rules))
    raise ArenaError(f"{error} For a game of your own, import its class into the player's file, or give --game.")


def game_spec(given: GivenGame, *players: Player | None) -> GameSpec:
    """The game that is `given`, or else the one that the players declare. An instance fixes all but the horizon."""
    fixed: dict[str, Any] = {}
    if given is None:
        rules = _declared_by(filter(None, players))
    elif isinstance(given, str):
        name, texts = parse(given)
        rules = find(Rules, name)
        check_definition(rules)
        parameters = parameters_of(rules := allowing(rules, texts))
        for key, text in texts.items():
            if key not in parameters:
                raise unknown(f"parameter of {name}", key, parameters)
            fixed[key] = read_value(text, parameters[key])
    elif isinstance(given, Rules):
        rules = type(given)
        check_definition(rules)
        fixed = {name: getattr(given, name) for name in parameters_of(rules) if name != "horizon"}
    elif isinstance(given, type) and issubclass(given, Rules):
        rules = given
    else:
        raise ArenaError(f"The game must be an arena.Rules, such as an arena.Game, or a spec, not {given!r:.80}.")
    check_definition(rules)
    return GameSpec(rules, fixed)


def as_game(given: object) -> Rules:
    """One game, from itself or from a spec that gives its horizon."""
    if isinstance(given, Rules):
        check_definition(type(given))
        return given
    if not isinstance(given, str):
        raise ArenaError(
            f"The game must be an instance of arena.Rules, such as arena.Game(3, 2, 100), not {given!r:.80}."
        )
    return game_spec(given).build()


def portable_name(rules: type[Rules]) -> str | None:
    """A name that finds the class again from any folder, if there is one."""
    rules = without_delays(rules)
    in_file = rules._file and rules.__module__ != "__main__" and rules.__qualname__.isidentifier()
    return registered_name(Rules, rules) or (
        f"{Path(rules._file or '').absolute()}:{rules.__name__}" if in_file else None
    )

"""The options that `verify`, `attack`, `prove` and `defend` share, as Python's keywords and as flags."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypedDict

from typer import Argument, Context, Option

from arena.cli.options import Delay, DelayLaw, GameOption, with_options

if TYPE_CHECKING:
    from arena.plugins.games import GivenGame


class GameOptions(TypedDict, total=False):
    """The `game` is a spec, a class or an instance. Each of the others fixes its field of that name."""

    game: GivenGame
    feedback: str | None
    classes: int | None
    dim: int | None
    radius: float | None
    arms: int | None
    actions: str | None
    delay: int | None
    delay_law: str | None


class RegretOptions(GameOptions, total=False):
    """What is measured: a kind of `regret` against a formula, or a `claim` that is a function."""

    regret: str | None
    bound: str | None
    claim: Any
    loss: str | None
    oblivious: bool


class ClaimOptions(RegretOptions, total=False):
    """How the claim is quantified."""

    holds: str | None
    delta: float | None
    iid: bool
    unknown_horizon: bool
    hindsight: bool


def _option(kind: Any, metavar: str, text: str) -> Any:
    return Annotated[kind | None, Option(metavar=metavar, help=text)]


def _switch(flag: str, text: str) -> Any:
    return Annotated[bool | None, Option(flag, help=text)]


_FLAGS = {
    "regret": _option(
        str, "KIND", "external, interval, dynamic; pseudo, switching, swap; zero_one, surrogate, convex."
    ),
    "bound": _option(str, "FORMULA", 'In T, K, L and the game\'s other names, such as "2*sqrt(K*T)".'),
    "claim": _option(str, "FILE.py:NAME", "A function that is marked with @proofs_check.claim."),
    "loss": _option(str, "SPEC", "Of the claim. Default: hinge; for convex, its own."),
    "oblivious": _switch("--oblivious", "Only adversaries that see nothing of the learner."),
    "holds": _option(str, "HOW", "expectation (default), path or high_probability."),
    "delta": _option(float, "δ", "Of a bound with high probability. Default: 0.05."),
    "iid": _switch("--iid", "The claim is only about i.i.d. losses, and may name gap."),
    "unknown_horizon": _switch("--unknown-horizon", "The learner is not told T, and the claim is for every round."),
    "hindsight": _switch("--hindsight", "A claim in expectation is about each game's best comparator."),
    "game": GameOption,
    "feedback": _option(str, "NAME|FILE", "Default: what the learner needs."),
    "classes": _option(int, "K", "In the multiclass game."),
    "dim": _option(int, "N", "In the multiclass game or the convex one."),
    "radius": _option(float, "B", "Of the comparators."),
    "arms": _option(int, "K", "On arms."),
    "actions": _option(str, "SPEC", "In a linear game."),
    "delay": Delay,
    "delay_law": DelayLaw,
}
LearnerSpec = Annotated[str, Argument(help="name:key=value,… or file.py:Class.")]
TheoremSpec = Annotated[str | None, Option(metavar="NAME|file.py:NAME", help="Default: the learner's own theorems.")]
Effort = Annotated[float, Option(metavar="FACTOR", help="Play so many times the usual number of rounds.")]
ShowCoins = Annotated[
    bool, Option("--show-coins", help="Let the adversary see coins that a learner has not yet played.")
]
Budget = Annotated[float | None, Option(metavar="SECONDS", help="A cap on the time, without compiling. Default: 110.")]
Witness = Annotated[Path | None, Option(metavar="FILE", help="For a violation. Default: a new witness.json.")]
Verbose = Annotated[bool, Option("--verbose", help="Also show every game and every lemma.")]
Page = Annotated[Path | None, Option(metavar="FILE.html", help="Write one page about it, to send to a co-author.")]


def with_flags(kind: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command the flags of one of the classes above. Those that were used reach it as the dict `options`."""
    return with_options({name: each for name, each in _FLAGS.items() if name in kind.__annotations__}, "options")


def command_of(context: Context, changes: Mapping[str, Any]) -> str:
    """This command again, with those options changed."""
    words = ["arena", context.info_name or ""]
    for each in sorted(
        context.command.params, key=lambda each: (each.param_type_name != "argument", each.name not in _FLAGS)
    ):
        value = (context.params | dict(changes))[each.name or ""]
        if each.name == "horizons" and "horizons" in changes:
            value = ",".join(map(str, value))
        if each.param_type_name == "argument":
            words.append(str(value))
        elif value != each.default and value is not None:
            values = value if isinstance(value, list | tuple) else [value]
            words += [word for one in values for word in ([each.opts[0]] if one is True else [each.opts[0], str(one)])]
    return shlex.join(words)

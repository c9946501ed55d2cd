"""`arena list`."""

import contextlib
import math
import sys
from typing import TYPE_CHECKING, Any

from rich.padding import Padding

from arena.cli.options import Json
from arena.cli.output import console, to_json

if TYPE_CHECKING:
    from arena.base.parameters import Parameter
    from arena.plugins.registry import Listing

_NEEDS = {"learners": "feedback", "adversaries": "sight"}


def _default(parameter: "Parameter") -> Any:
    value = None if parameter.required else parameter.default
    plain = isinstance(value, str | int | None) or (isinstance(value, float) and math.isfinite(value))
    return value if plain else repr(value)


def _as_json(group: str, listing: "Listing") -> dict[str, Any]:
    parameters = [
        {
            "name": parameter.name,
            "required": parameter.required,
            "default": _default(parameter),
            "range": parameter.range and str(parameter.range),
            "choices": parameter.choices or None,
        }
        for parameter in listing.parameters
    ]
    needs = {_NEEDS[group]: listing.needs} if group in _NEEDS else {}
    return (
        {"name": listing.name, "summary": listing.summary, "plays": listing.plays}
        | needs
        | {"parameters": parameters, "error": listing.error}
    )


def _as_text(parameter: "Parameter", group: str) -> str:
    default = _default(parameter)
    required = parameter.required and group != "games"  # a game's sizes come from its players and from -T
    text = parameter.name + (" (required)" if required else "" if default is None else f"={default}")
    allowed = parameter.range or (parameter.choices and "{" + ", ".join(parameter.choices) + "}")
    return f"{text} in {allowed}" if allowed else text


def list_command(as_json: Json = False) -> None:
    """Show every learner, adversary and game, with its parameters."""
    from arena import list_games, list_players

    with contextlib.redirect_stdout(sys.stderr):  # a plugin may print as it loads
        groups = list_players() | {"games": list_games()}
    out = console()
    if as_json:
        out.out(to_json({group: [_as_json(group, each) for each in found] for group, found in groups.items()}))
        return
    for group, found in groups.items():
        out.print(group.capitalize(), style="bold underline")
        for each in found:
            out.print(
                f"  {each.name}" + (f"  ({each.plays} game; {_NEEDS[group]}: {each.needs})" if each.needs else ""),
                style="bold",
            )
            for line in filter(
                None, (each.error or each.summary, "; ".join(_as_text(one, group) for one in each.parameters))
            ):
                out.print(Padding.indent(line, 6), soft_wrap=False)
        out.print()
    out.print("Give parameters as name:key=value,key=value. One with no default shown is set from the game.")

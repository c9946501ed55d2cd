"""Options that commands share."""

import functools
import inspect
import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from typer import BadParameter, Option

from arena.base.errors import ArenaError

Compile = Annotated[bool, Option("--compile", help="Compile the players that are your own plain Python.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object, and nothing else.")]
Classes = Annotated[int | None, Option(metavar="K", help="Default: 3, or the adversary's or the data's.")]
Dim = Annotated[int | None, Option(metavar="N", help="Default: 2, or the adversary's or the data's.")]
Radius = Annotated[float, Option(metavar="B", help="Of the comparator's ball.")]
GameOption = Annotated[
    str | None, Option("--game", metavar="SPEC", help="name:key=value,… or file.py:Class. Default: the players' own.")
]
Delay = Annotated[int | None, Option(metavar="D", help="The feedback comes so many rounds late, in any game.")]
DelayLaw = Annotated[
    str | None, Option(metavar="LAW", help="fixed (default); or uniform or geometric, with --delay as the mean.")
]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same numbers.")]
Workers = Annotated[int | None, Option(metavar="N", help="Processes. Default: one for each core.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers instead.")]


def with_options(options: Mapping[str, Any], name: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command options of these annotations. The ones that were used reach it as a dict of that `name`."""

    def decorated(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def wrapper(**arguments: Any) -> None:
            given = {key: arguments.pop(key) for key in options}
            command(**arguments, **{name: {key: value for key, value in given.items() if value is not None}})

        kind = inspect.Parameter.KEYWORD_ONLY
        parameters = [each for each in inspect.signature(command).parameters.values() if each.name != name]
        parameters += [inspect.Parameter(key, kind, default=None, annotation=each) for key, each in options.items()]
        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {each.name: each.annotation for each in parameters}
        return wrapper

    return decorated


def whole_number(text: str) -> int:
    """100000, 100_000, 1e5 or 10^5."""
    if power := re.fullmatch(r"(\d{1,9})\^(\d{1,2})", text.strip()):
        return int(int(power[1]) ** int(power[2]))
    try:
        if float(text).is_integer():
            return int(float(text))
    except ValueError:
        pass
    raise BadParameter(f"{text!r} is not a whole number, such as 100000, 1e5 or 2^17.")


def number_list(option: str, text: str | None) -> list[int] | None:
    try:
        return None if text is None else [whole_number(item) for item in text.split(",")]
    except BadParameter as error:
        raise ArenaError(f"{option}: {error.message}") from None

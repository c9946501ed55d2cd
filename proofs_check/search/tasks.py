"""Jobs whose answers mention their games.

A game from a user's file reaches a worker as a copy of its class, and that copy must not come back. So an answer names
each game by its place among the job's.
"""

import io
import pickle
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from arena import Rules
from arena.runner.jobs import Failure, Job
from arena.runner.packing import pack


def _answer(function: Callable[..., Any], games: Sequence[Rules], *arguments: Any) -> bytes:
    places, content = {id(game): place for place, game in enumerate(games)}, io.BytesIO()

    class Pickler(pickle.Pickler):
        def persistent_id(self, value: object) -> int | None:
            return places.get(id(value))

    Pickler(content).dump(function(games, *arguments))
    return content.getvalue()


class Task(NamedTuple):
    """A call of `function(games, *arguments)`."""

    function: Callable[..., Any]
    games: Sequence[Rules]
    arguments: tuple[Any, ...]
    timeout: float

    def job(self) -> Job:
        return Job(_answer, (self.function, pack(self.games, "The game"), *self.arguments), self.timeout)

    def value(self, answer: bytes | Failure) -> Any:
        games = self.games

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, place: int) -> Rules:
                return games[place]

        return answer if isinstance(answer, Failure) else Unpickler(io.BytesIO(answer)).load()

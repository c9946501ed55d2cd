"""Whether a match compiles the users' classes: because it was asked to, or because a search finds that it pays."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from arena.base.errors import ArenaError, NotCompiled
from arena.core.players import Adversary, Learner
from arena.core.referee import Interpreted
from arena.core.rules import Rules
from arena.engine.coins import is_own
from arena.engine.match import SIDES, Match

PLAYERS = SIDES[:2]
PAYS = 400_000  # rounds of plain numpy, which take about as long as compiling does
_WORTH, _COMPILING, _SAVED = 10.0, 5.0, 0.95  # seconds that deserve a hint, seconds to compile, and the share saved
_TRIED = 1000  # rounds
_Found = TypeVar("_Found")


def open_match(
    learner: Learner, adversary: Adversary, game: Rules, seed: int, sides: Collection[str] = (), **options: Any
) -> Match:
    """A `Match`, or if there is a user's class on one of those `sides`, a `CompilingMatch`."""
    if not any(side in sides and is_own(part) for side, part in zip(SIDES, (learner, adversary, game), strict=True)):
        options.pop("thorough", None)
        return Match(learner, adversary, game, seed, **options)
    from arena.engine.compiling import CompilingMatch

    return CompilingMatch(learner, adversary, game, seed, sides=sides, **options)


def sides_that_pay(game: Rules, rounds: float) -> tuple[str, ...]:
    """For a search of that many rounds. Time plays no part, so that a seed gives the same result on any machine."""
    referee = game.python_referee() if rounds > PAYS else None
    return PLAYERS if isinstance(referee, Interpreted) else SIDES if referee and is_own(referee) else ()


def compiled_or_not(search: Callable[[tuple[str, ...]], _Found], sides: tuple[str, ...]) -> tuple[_Found, list[str]]:
    """Run the search with those sides compiled. Whenever one proves not to compile, begin again without it.

    The notes say so. In a game that stays in Python, compiling the players does not pay.
    """
    notes: list[str] = []
    while True:
        try:
            return search(sides), notes
        except NotCompiled as error:
            if error.side not in sides:
                raise
            sides = tuple(each for each in sides if error.side not in (each, "game"))
            notes.append(f"The search went on in Python, which is slower. {error}")


def sparing_the_game(play: Callable[[tuple[str, ...]], _Found], compile: bool) -> tuple[_Found, tuple[str, ...]]:
    """Play, with all sides compiled or with none. A game that does not compile is played in Python, with a note."""
    try:
        return play(SIDES if compile else ()), ()
    except NotCompiled as error:
        if error.side != "game":
            raise
        note = f"The referee stayed in Python, which is slower. {error}"
    return play(PLAYERS), (note,)


def compiles(learner: Learner, adversary: Adversary, game: Rules) -> bool:
    """Whether the start of a game between these unstarted players passes its audits with nothing left in Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            match = open_match(learner, adversary, game, 0, SIDES, regret=False, thorough=True)
            match.advance_to(min(_TRIED, game.horizon))
            match.result()
        return match.is_compiled
    except ArenaError:
        return False


def hint(seconds: float, works: Callable[[], bool], how: str) -> None:
    """Tell the logger "arena" `how` to compile, if that would have saved much of those `seconds`, and it `works`.

    Call it when the games are over. Trying runs the players again, which could change a global that a game reads.
    """
    if (saved := _SAVED * seconds - _COMPILING) > _WORTH and works():
        logging.getLogger("arena").warning(f"Hint: compiling may save about {saved:,.0f} s of such a run. Use {how}.")

"""`check_proofs`."""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from arena import ArenaError, Learner, Rules, Theorem
from arena.base.blame import FAULTS, blame
from arena.base.parameters import POSITIVE, check_number, check_whole
from arena.plugins.games import GameSpec, GivenGame, game_spec
from arena.plugins.registry import make
from proofs_check.claims.lemma import Lemma, Sides
from proofs_check.claims.paths import prefixes
from proofs_check.claims.replays import History, Opening
from proofs_check.claims.stating import games_for, theorems_for, with_rivals
from proofs_check.claims.tunings import Tunings, tuned
from proofs_check.evidence.rounding import rounded_both_ways
from proofs_check.evidence.steps import CheckedLemma, Counterexample, Proof
from proofs_check.lemmas.attacks import attacked
from proofs_check.lemmas.search import SlackSearch, sides_at

_STEADY = 0.01  # the share of a failure by which another rounding may change it


def in_order(theorem: Theorem) -> list[Lemma]:
    """Its lemmas and all that they use, each after those that it uses, and otherwise as listed."""
    import networkx as nx

    graph, waiting = nx.DiGraph(), list(theorem.lemmas)
    while waiting:
        if not isinstance(each := waiting.pop(0), Lemma):
            raise ArenaError(f"{each!r:.60} is among the lemmas of {theorem.name}, but lacks @lemma.")
        graph.add_node(each)
        graph.add_edges_from((used, each) for used in each.uses)
        waiting += each.uses
    if len({each.name for each in graph}) < len(graph):
        raise ArenaError(f"Two lemmas of {theorem.name} have the same name.")
    return list(nx.lexicographical_topological_sort(graph, key=list(graph).index))


def small_games(spec: GameSpec, learner: Learner, theorem: Theorem) -> list[Rules]:
    with_rivals(theorem, learner, games := games_for(spec, learner, theorem, spec.rules.small_games(learner)))
    return games


def _openings(learner: Learner, theorem: Theorem, games: Sequence[Rules]) -> list[Opening]:
    openings, refusals = [], []
    for game in games:
        try:
            openings.append(Opening(learner, theorem, game))
        except ArenaError as error:
            refusals.append(error)
    if not openings:
        raise ArenaError(f"The learner starts in none of the small games that lemmas are checked in: {refusals[-1]}")
    return openings


def beyond_round_off(lemma: Lemma, opening: Opening, case: History) -> bool:
    """Whether the failure is all but the same when the learner and the lemma round every operation up, and down."""

    def slack() -> float:
        with contextlib.suppress(*FAULTS), np.errstate(all="ignore"):
            again = Opening(opening.given, opening.theorem, opening.game, replays=True)
            if (sides := sides_at(lemma, prefixes(again, case)(None))) and sides.fails:
                return sides.slack
        return math.nan

    usual = slack()
    return all(each == usual or abs(each - usual) < _STEADY * abs(usual) for each in rounded_both_ways(slack))


def _failures(lemma: Lemma, search: SlackSearch) -> Iterator[tuple[Sides, History]]:
    """The smallest counterexample; and the worst, since shrinking leads to the edge of failure."""
    if lemma in search.tightest and search.tightest[lemma][0].fails:
        both = search.shrunk(lemma), search.tightest[lemma]
        yield from itertools.islice((each for each in both if beyond_round_off(lemma, search.opening, each[1])), 1)


def _step(lemma: Lemma, searches: list[tuple[Rules, SlackSearch]]) -> CheckedLemma:
    found = [(game, search, search.tightest[lemma][0]) for game, search in searches if lemma in search.tightest]
    failing = [(game, *each) for game, search in searches for each in _failures(lemma, search)]
    smallest, is_unclear = None, not failing and any(sides.fails for *_, sides in found)
    if failing:
        game, sides, case = min(failing, key=lambda each: len(each[2].turns))
        flat = ((*game.flatten(x, y), action) for x, y, action in case.turns)
        rounds = tuple((tuple(numbers.tolist()), label, action) for numbers, label, action in flat)
        smallest = Counterexample(game, rounds, case.comparator.tolist(), sides.left, sides.right, sides.entry)
    states, slack = sum(search.states[lemma] for _, search in searches), min((s.slack for *_, s in found), default=None)
    uses = tuple(each.name for each in lemma.uses)
    return CheckedLemma(
        lemma.name, lemma.statement, lemma.relation, lemma.over, uses, states, slack, smallest, is_unclear
    )


def check_proof(games: Sequence[Rules], learner: Learner, theorem: Theorem, seed: int, effort: float = 1.0) -> Proof:
    """Check the lemmas in the games that meet the assumptions; if none does, in all, to show what then breaks."""
    lemmas = in_order(theorem)
    try:
        openings = _openings(learner, theorem, games)
        unmet = [theorem.unmet(opening.values) for opening in openings]
        openings = [opening for opening, broken in zip(openings, unmet, strict=True) if not broken] or openings
        searches = [
            (s.game, SlackSearch(s, lemmas, np.random.default_rng([seed, at]))) for at, s in enumerate(openings)
        ]
        for _, search in searches:
            search.run(effort)
        if not any(sides.fails for _, search in searches for sides, _ in search.tightest.values()):
            paths = [each for each in lemmas if each.over == "path"]
            for lemma, opening, case in attacked(paths, openings, seed, effort):
                searches.append((opening.game, search := SlackSearch(opening, [lemma], np.random.default_rng(seed))))
                search.look_at(case, lemma)
        steps = tuple(_step(lemma, searches) for lemma in lemmas)
    except ArenaError:
        raise
    except FAULTS as error:
        raise blame(f"{type(learner).__name__} failed while its lemmas were checked", error) from error
    return Proof(theorem.name, steps, unmet[0] if all(unmet) else None)


def _with_proofs(proof: Proof, games: Sequence[Rules], learner: Learner, theorem: Theorem) -> Proof:
    from proofs_check.proving.lemmas import proved_among  # verify does without it

    pairs = list(zip(proof.steps, in_order(theorem), strict=True))
    proved = proved_among([lemma for step, lemma in pairs if not step.counterexample], learner, theorem, games)
    steps = [dataclasses.replace(step, proved=lemma in proved) for step, lemma in pairs]
    return dataclasses.replace(proof, steps=tuple(steps))


def check_proofs(
    learner: Learner | str,
    theorem: Theorem | str | None = None,
    *,
    seed: int = 0,
    progress: Callable[[float, str], object] | None = None,
    game: GivenGame = None,
    effort: float = 1.0,
) -> list[Proof]:
    """Check each lemma of a learner's theorems, or of the one given, on the learner's own update.

    A lemma about a round is an exact sum over the draws. It is checked at states that play reaches, and at states
    that a search for the least slack finds. One over a path also meets the search of `verify`. `effort` scales both. A
    subclass of a built-in is held to that built-in's theorems. The `game` is by default the kind that the learner
    plays.
    """
    own, seed = make(Learner, learner), check_whole("seed", seed, 0)
    spec, effort = game_spec(game, own), check_number("effort", effort, POSITIVE)
    theorems = [each for each in theorems_for(own, theorem, spec) if each.lemmas]
    if not theorems:
        raise ArenaError("No theorem of this learner has lemmas. State your own, with --theorem file.py:NAME.")
    proofs: list[Proof] = []
    for each in theorems:
        if progress:
            progress(len(proofs) / len(theorems), each.name)
        usual = tuned(own, Tunings(learner, each).starts[0])
        games = small_games(spec, own, each)
        proofs.append(_with_proofs(check_proof(games, usual, each, seed, effort), games, usual, each))
    return proofs

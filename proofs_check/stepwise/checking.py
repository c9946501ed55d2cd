"""`check_proofs`."""

from __future__ import annotations

from collections.abc import Callable

import networkx as nx
import numpy as np

from arena import ArenaError, ArmGame, Game, Learner, LinearGame, Theorem
from arena.base.blame import blame
from arena.base.parameters import check_whole
from arena.games.rules import AnyGame
from arena.plugins.registry import make
from proofs_check.claims import seated, theorems_for
from proofs_check.stepwise.lemma import Lemma
from proofs_check.stepwise.results import Counterexample, Proof, Step
from proofs_check.stepwise.rounds import Scene
from proofs_check.stepwise.search import Search

# K, n, T, B and X, the smallest first. A large ball lets scores grow, and a small one makes the projection bind.
_GAMES = ((2, 1, 1000, 6.0, 1.0), (3, 2, 10_000, 2.0, 1.0), (3, 2, 2000, 0.4, 1.5), (4, 3, 100_000, 4.0, 0.8))


def in_order(theorem: Theorem) -> list[Lemma]:
    """Its lemmas and all that they use, each after those that it uses, and otherwise as listed."""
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


def _games(learner: Learner, theorem: Theorem) -> list[AnyGame]:
    if learner.plays == "linear":
        return [LinearGame(actions, 200) for actions in learner.action_sets]
    if learner.plays == "arms":
        return [ArmGame(arms, horizon, theorem.feedback) for arms, horizon in ((2, 100), (3, 10_000), (5, 300))]
    return [Game(*shape, theorem.feedback) for shape in _GAMES]


def _scenes(learner: Learner, theorem: Theorem) -> list[Scene]:
    scenes, refusals = [], []
    for game in _games(learner, theorem):
        try:
            scenes.append(Scene(seated(learner, game)[0], theorem, game))
        except ArenaError as error:
            refusals.append(error)
    if not scenes:
        raise ArenaError(f"The learner starts in none of the small games that lemmas are checked in: {refusals[-1]}")
    return scenes


def _step(lemma: Lemma, searches: list[tuple[AnyGame, Search]]) -> Step:
    found = [(game, search, search.tightest[lemma][0]) for game, search in searches if lemma in search.tightest]
    failing = [(game, *search.shrunk(lemma)) for game, search, sides in found if sides.fails]
    smallest = None
    if failing:
        game, sides, case = min(failing, key=lambda each: len(each[2].moves))
        smallest = Counterexample(game, case.moves, case.comparator.tolist(), sides.left, sides.right)
    states, slack = sum(search.states[lemma] for _, search in searches), min((s.slack for *_, s in found), default=None)
    uses = tuple(each.name for each in lemma.uses)
    return Step(lemma.name, lemma.statement, lemma.relation, lemma.over, uses, states, slack, smallest)


def check_proof(learner: Learner, theorem: Theorem, seed: int) -> Proof:
    """In the games that meet the theorem's assumptions; if there are none, in all, to show what then breaks."""
    lemmas = in_order(theorem)
    try:
        scenes = _scenes(learner, theorem)
        unmet = [theorem.unmet(vars(scene.values)) for scene in scenes]
        scenes = [scene for scene, broken in zip(scenes, unmet, strict=True) if not broken] or scenes
        searches = [(s.game, Search(s, lemmas, np.random.default_rng([seed, at]))) for at, s in enumerate(scenes)]
        for _, search in searches:
            search.run()
        steps = tuple(_step(lemma, searches) for lemma in lemmas)
    except ArenaError:
        raise
    except Exception as error:
        raise blame(f"{type(learner).__name__} failed while its lemmas were checked", error) from error
    return Proof(theorem.name, steps, unmet[0] if all(unmet) else None)


def check_proofs(
    learner: Learner | str,
    theorem: Theorem | str | None = None,
    *,
    seed: int = 0,
    progress: Callable[[float, str], object] | None = None,
) -> list[Proof]:
    """Check each lemma of a learner's theorems, or of the one given, on the learner's own update.

    A lemma about a round is an exact sum over the K draws. It is checked at states that play reaches, and at states
    that a search for the least slack finds. A subclass of a built-in is held to that built-in's theorems.
    """
    own, seed = make(Learner, learner), check_whole("seed", seed, 0)
    theorems = [each for each in theorems_for(own, theorem) if each.lemmas]
    if not theorems:
        raise ArenaError("No theorem of this learner has lemmas. State your own, with --theorem file.py:NAME.")
    proofs: list[Proof] = []
    for each in theorems:
        if progress:
            progress(len(proofs) / len(theorems), each.name)
        proofs.append(check_proof(own, each, seed))
    return proofs

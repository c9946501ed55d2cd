"""From a claim and one of its cases to the problem that the checker is given."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any

from arena.base.formulas import Formula
from arena.base.parameters import parameters_of
from proofs_check.proving.terms import ONE, ZERO, Nodes, Substitution, Term, term, variable, walk
from proofs_check.proving.tracing.run import Run, Signs, branches
from proofs_check.proving.tracing.scope import Extent, Horizons, names_of, span_of, symbolic
from proofs_check.proving.tracing.settings import SETTINGS, Convex, TracedRound
from proofs_check.proving.tracing.states import State, Watch, numbers_in, started
from proofs_check.proving.tracing.values import NUMBERS, Instance, Refused, Vector, as_term, cells

LONGEST_UNROLLED = 256
Amendment = Callable[[Run, "Posed", Instance, TracedRound], None]


class Posed:
    """A learner that has been started on symbols. `values` has the names of a formula, but for the totals."""

    def __init__(self, scope: Extent, case: Horizons) -> None:
        theorem, rules = scope.theorem, type(scope.games[0])
        if rules not in SETTINGS:
            raise Refused("the prover knows the convex game, the game on arms and the multiclass game, with no delay")
        if theorem.claim or theorem.regret != SETTINGS[rules][1] or theorem.rival_names:
            raise Refused(f"in this game the prover knows only a formula for the {SETTINGS[rules][1]} regret")
        self.scope, self.case = scope, case
        self.horizon = case.first if case.first == case.last else variable("T", "whole")
        self.setting = setting = SETTINGS[rules][0](scope.games, scope.spec.fixed, theorem, scope.learner, self.horizon)
        if case.first != case.last:
            setting.constants["T"] = [case.first, case.last, False, False]
        self.tuning = {name: self._parameter(name) for name in case.searched}
        self.signs = Signs({name: each for name, each in setting.constants.items() if each != "vector"}, scope.work)
        self.start = started(run := Run(self.signs), scope.learner, self.tuning, setting.game)
        own = {name: self.start.attributes.get(name) for name in parameters_of(type(scope.learner))}
        own = {name: each for name, each in own.items() if isinstance(each, NUMBERS)} | self.start.attributes.get(
            "tuning", {}
        )
        self.values = setting.symbols | own
        self.values |= {
            name: setting.symbols[name] for name in (*scope.games[0].symbols, "U") if name in setting.symbols
        }
        self.watch, self._run, self.is_anytime = Watch(self.start), run, theorem.covers_every_round(scope.learner)

    def _parameter(self, name: str) -> Any:
        span, symbols = self.scope.ranges[name], self.setting.symbols
        if span.low == span.high:
            return span_of(span)[0]
        if (formula := self.scope.pinned(name)) and getattr(formula, "right", formula).id in symbols:  # type: ignore[union-attr]
            return symbolic(Run(Signs({})), formula, symbols.__getitem__)
        self.setting.constants[f"the {name}"] = span_of(span)
        return variable(f"the {name}")

    def bound(self, totals: dict[str, Term]) -> Term:
        """A bound for every round follows from one for every T, if nothing else depends on T."""
        theorem = self.scope.theorem
        known = {"t": self.horizon} | totals | self.values | {e: totals[e] for e in totals.keys() & {"L", "V"}}
        known = {name: each for name, each in known.items() if name not in self.scope.learner.final_quantities}
        return as_term(symbolic(self._run, Formula(theorem.bound).tree, names_of(theorem, self._run, known)))


@dataclasses.dataclass
class Machine:
    """A learner in a game, round by round. Its state has the comparators' `totals` too, such as L[0]."""

    posed: Posed
    start: State
    rounds: list[TracedRound]
    bounds: list[Term]
    totals: list[str]

    @property
    def setting(self) -> Any:
        return self.posed.setting

    @property
    def leaves(self) -> dict[str, Term]:
        kinds = self.posed.watch.moving
        return {name: variable(name, kinds.get(name, "")) for name in self.start}

    @property
    def nexts(self) -> list[State]:
        return [state for each in self.rounds for _, state in each.outcomes]

    def data(self, table: Nodes) -> dict[str, Any]:
        setting, parts = self.setting, ("conditions", "facts", "legal", "inside", "costs", "outcomes")
        found = {
            "constants": setting.constants, "inputs": setting.inputs, "facts": setting.facts, "inside": setting.inside,
            "radius": setting.radius, "horizon": term(self.posed.horizon), "start": self.start, "totals": self.totals,
            "branches": [{name: getattr(each, name) for name in parts} for each in self.rounds], "bounds": self.bounds,
        }  # fmt: skip
        return table(found) | {"nodes": list(table.nodes)}  # type: ignore[no-any-return]


def _explored(posed: Posed, amend: Amendment | None) -> Iterator[TracedRound]:
    def play(run: Run) -> TracedRound:
        made = posed.setting.round(run, posed.watch, learner := posed.watch.anywhere())
        if amend:
            amend(run, posed, learner, made)
        return made

    for run, made in branches(lambda choices: Run(posed.signs, choices, posed.setting.forks), play):
        yield dataclasses.replace(made, conditions=run.conditions)


def _settled_rounds(posed: Posed, amend: Amendment | None) -> list[TracedRound]:
    """Each pass makes a variable of what the last one changed, until a pass changes nothing else."""
    watch = posed.watch
    while True:
        known, rounds = (dict(watch.moving), set(watch.stale)), list(_explored(posed, None))
        for _, after in (outcome for each in rounds for outcome in each.outcomes):
            watch.note(after)
        if known == (watch.moving, watch.stale):
            return list(_explored(posed, amend)) if amend else rounds


def machine_of(scope: Extent, case: Horizons, amend: Amendment | None = None) -> Machine:
    """If it is to `amend` each round's costs, the claim is that none of them is ever positive."""
    posed, theorem = Posed(scope, case), scope.theorem
    rounds, watch = _settled_rounds(posed, amend), posed.watch
    kept = [name for name in rounds[0].totals if name != "Q" or name in theorem.names()]
    totals = [{name: variable(f"{name}[{k}]") for name in kept} for k in range(len(rounds[0].totals[kept[0]]))]
    for each in rounds:
        sums = {own[name].data: own[name] + each.totals[name][k] for k, own in enumerate(totals) for name in kept}
        each.outcomes = [(chance, watch.state(after) | sums) for chance, after in each.outcomes]
        if all(state == each.outcomes[0][1] for _, state in each.outcomes):
            each.outcomes = [(ONE, each.outcomes[0][1])]
    names, count = [each.data for own in totals for each in own.values()], max(len(each.costs) for each in rounds)
    for each in rounds:
        each.costs += [ZERO] * (count - len(each.costs))  # a lemma says nothing in some branches
    bounds = [ZERO] * count if amend else list(map(posed.bound, totals))
    made = Machine(posed, watch.state(posed.start) | dict.fromkeys(names, ZERO), rounds, bounds, names)
    if not amend:
        _check_quantifiers(made)
    return made


def _check_quantifiers(machine: Machine) -> None:
    posed, rounds = machine.posed, machine.rounds
    theorem = posed.scope.theorem
    if any(len(each.outcomes) > 1 for each in rounds) and (theorem.holds != "expectation" or theorem.hindsight):
        raise Refused(
            "what the learner does depends on its draws, and then the prover shows only bounds in expectation"
        )
    is_sure = isinstance(machine.setting, Convex) or all(ONE in each.play for each in rounds)
    if theorem.holds == "high_probability" and not is_sure:
        raise Refused("the prover shows no bounds with high probability")
    if posed.is_anytime:
        played = [
            *machine.start.values(),
            *(e for each in rounds for e in (*each.play, *(c for c, _ in each.conditions))),
        ]
        played += [each for state in machine.nexts for each in state.values()]
        named = [
            term(each)
            for name, each in posed.values.items()
            if name in theorem.names() - {"T"} and isinstance(each, Term)
        ]
        if posed.case.first != 1 or posed.case.last or any("T" in each.names for each in (*played, *named)):
            raise Refused("a bound for every round is proved only for a learner that does without T")
        if theorem.told_horizon and "T" in theorem.names():
            raise Refused("a bound for every round is proved only if it does not also name T")


@dataclasses.dataclass
class FixedGame:
    """A convex game of fixed length: each round's point, its gradient, and the two vectors whose product is its
    cost.
    """

    posed: Posed
    points: list[Term]
    gradients: list[Term]
    costs: list[tuple[Term, ...]]
    bound: Term | None

    @property
    def setting(self) -> Any:
        return self.posed.setting

    def data(self, table: Nodes) -> dict[str, Any]:
        setting = self.setting
        found = {
            "constants": {name: each for name, each in setting.constants.items() if each != "vector"},
            "norms": {"u": setting.radius} | {each.data: setting.longest for each in self.gradients}, "inside": ["u"],
            "radius": setting.radius, "points": self.points * setting.usual.constrained, "costs": self.costs,
            "bound": self.bound,
        }  # fmt: skip
        return table(found) | {"nodes": list(table.nodes)}  # type: ignore[no-any-return]


def unrolled_of(scope: Extent, case: Horizons, has_bound: bool = True) -> FixedGame:
    """Each round is traced with variables for the vectors, whose values are then put in. Counters stay numbers."""
    posed = Posed(scope, case)
    setting, watch, learner = posed.setting, posed.watch, posed.start
    if not isinstance(setting, Convex) or setting.radius is None or (has_bound and posed.is_anytime):
        raise Refused(
            "the worst case at one horizon is found for convex learners on a bounded domain, at the game's end"
        )
    if case.first > LONGEST_UNROLLED:
        raise Refused(f"the worst case at one horizon is found up to T = {LONGEST_UNROLLED}")
    made = FixedGame(posed, [], [], [], posed.bound({}) if has_bound else None)
    for t in range(case.first):
        vectors = {path for path, holder, key in cells(learner, "self") if isinstance(holder[key], Vector)}
        values = Substitution(
            {variable(path, "vector"): e for path, e in numbers_in(learner).items() if path in vectors}
        )
        entered = watch.entered(learner, lambda path, each: variable(path, "vector") if path in vectors else each)  # noqa: B023
        played = setting.round(Run(posed.signs), watch, entered, gradient := variable(f"g[{t}]", "vector"))
        if any(each.op == "inner" for each in walk(map(term, numbers_in(played.outcomes[0][1]).values()))):
            raise Refused("its steps depend on the gradients, so its regret is not linear in their inner products")
        learner = watch.entered(played.outcomes[0][1], lambda path, e: values(e) if path in vectors else e)  # noqa: B023
        made.points.append(values(played.play[0]))
        made.gradients.append(gradient)
        made.costs.append(tuple(map(values, played.costs[0].parts)))
    return made

"""Random programs give Python's answer when compiled, or stop, or are refused.

Each operator is tried once. ARENA_PROGRAMS=20 tries that many other batches instead, with library functions too, and
with expressions inside one another.
"""

import copy
import math
import os
import re
import textwrap
import warnings

import hypothesis
import numba
import numpy as np
import programs
import pytest

import arena
from arena.compiler import building
from arena.compiler.program import Running, program_for
from arena.compiler.sources import written
from arena.compiler.survey import Survey

BATCHES = int(os.environ.get("ARENA_PROGRAMS", 0))


class Bench:
    """A subclass has the programs, and a `step` that keeps the answer of the `chosen` one."""

    def __init__(self, chosen, given):
        self.chosen, self.given = chosen, copy.deepcopy(given)
        self.reals, self.wholes, self.kind = np.zeros(0), np.zeros(0, int), (0, 0, 0.0)

    def keep(self, answer):
        """In attributes whose types are the same for any answer."""
        array = np.asarray(answer)
        self.reals, self.wholes = array.ravel().astype(float), array.ravel().astype(int)
        self.kind = array.ndim, array.itemsize, float(np.full(1, 2.5).astype(array.dtype)[0])


def refused(*given):
    return 0


def drawn(strategy, count, seed):
    found = []

    @hypothesis.seed(seed)
    @hypothesis.settings(max_examples=count, suppress_health_check=list(hypothesis.HealthCheck))
    @hypothesis.given(strategy)
    def collect(each):
        found.append(each)

    collect()
    return found


def bench_for(bodies):
    functions = {}
    for place, body in enumerate(bodies):
        text = f"def program_{place}({programs.PARAMETERS}):\n{textwrap.indent(body, '    ')}"
        functions[f"program_{place}"] = written(text, np=np, math=math)
        functions[f"program_{place}"].__globals__["__name__"] = __name__  # as a user's
    calls = [f" if self.chosen == {place}: self.keep({name}(*self.given))" for place, name in enumerate(functions)]
    return type("Programs", (Bench,), {"step": written("\n".join(["def step(self, _):", *calls]), **functions)})


@pytest.fixture
def refusals(monkeypatch):
    """The programs that were refused, by their numbers. The others are compiled all the same."""
    found, plan = set(), building._Translation.plan
    translate = building._translate

    class Forgiving:
        def __init__(self, function, owner):
            self.function, self.owner = function, owner

        def plan(self, *call):
            try:
                return plan(translate(self.function, self.owner), *call)
            except numba.TypingError:
                if not self.function.__name__.startswith("program_"):
                    raise
            found.add(int(self.function.__name__.removeprefix("program_")))
            return plan(translate(refused, None), *call)

    monkeypatch.setattr(building, "_translate", Forgiving)
    monkeypatch.setattr("arena.jit.cache.read", lambda file: None)
    monkeypatch.setattr("arena.jit.cache.write", lambda file, content: None)
    return found


def with_numpys_numbers(value):
    if isinstance(value, list | tuple):
        return type(value)(map(with_numpys_numbers, value))
    return np.array(value)[()] if isinstance(value, int | float) else value


def in_python(bench):
    try:
        with warnings.catch_warnings(action="ignore"):
            bench.step(0)
    except Exception as error:
        return error
    return bench


def is_same(ours, theirs):
    """A whole number that shares a variable with floats is compiled as a float."""
    is_widened = (ours.kind[1:], theirs.kind[1:]) == ((8, 2.0), (8, 2.5)) and ours.kind[0] == theirs.kind[0] == 0
    if ours.reals.shape != theirs.reals.shape or not (ours.kind == theirs.kind or is_widened or not ours.reals.size):
        return False
    if theirs.kind[2] == 2.5:
        return np.allclose(theirs.reals, ours.reals, rtol=1e-12, atol=0, equal_nan=True)
    return np.array_equal(theirs.wholes, ours.wholes)


def fault(cls, chosen, given, compiled):
    """Python is tried with its own numbers and with numpy's, since compiled code cannot tell them apart."""
    answers = [in_python(cls(chosen, each)) for each in (given, with_numpys_numbers(given))]
    if all(isinstance(each, Exception) for each in answers):
        # numpy's numbers lack some of what Python's have: True - True, and 2 ** -1. Those are left to the audits.
        is_numpys = isinstance(answers[0], TypeError) or "negative integer powers" in str(answers[0])
        return None if is_numpys else f"{answers[0]!r} in Python, but {compiled.reals}"
    for each in answers:
        if not isinstance(each, Exception) and not is_same(each, compiled):
            return f"{each.reals} {each.kind} in Python, but {compiled.reals} {compiled.kind}"
    return None


@pytest.mark.parametrize("seed", range(1, 1 + BATCHES) or [0])
def test_a_program_agrees_with_python_or_is_refused(seed, refusals):
    roots = (programs.COMMON + programs.RARER)[seed % 2 :: 2] if seed else programs.COMMON
    depth = max(0, seed - 1) // 2 % 3
    bodies = [drawn(programs.filled(root, depth), 4, 1000 * seed + place)[-1] for place, root in enumerate(roots)]
    cls, inputs = bench_for(bodies), drawn(programs.INPUTS, 150 if seed else 40, seed)
    survey = Survey(cls(0, inputs[0]), ["step"], (), arena.Rules)
    program, faults, answered = program_for(survey, ["step"], tuple), {}, set()
    for chosen in sorted(set(range(len(bodies))) - refusals):
        for given in inputs:
            running = Running(program, survey, bench := cls(chosen, given))
            try:
                program.run(0, running.address, 0)
            except Exception:
                continue
            running.write_back()
            answered.add(chosen)
            if found := fault(cls, chosen, given, bench):
                named = zip(programs.PARAMETERS.split(", "), given, strict=True)
                used = {name: each for name, each in named if name in re.findall(r"\w+", bodies[chosen])}
                faults.setdefault(bodies[chosen], f"{found}, given {used}")
    assert not faults, "\n".join(f"{body!r}: {found}" for body, found in faults.items())
    assert len(answered) > (0.5 if seed else 0.7) * len(bodies)

"""An object's machine code, from this process, from the disk or from the compiler; and a state that runs on it."""

from __future__ import annotations

import collections
import contextlib
import ctypes
import functools
import importlib.metadata
import pickle
import weakref
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from arena.base.digests import digest_of_code_in
from arena.base.errors import NotCompiled
from arena.compiler.built import BOARD, DUMP, FIRST_MARK, FREE, LINE, LOAD, Built, place_of
from arena.compiler.sources import Unsupported
from arena.compiler.state import Packer, held
from arena.compiler.survey import Survey
from arena.jit import cache
from arena.jit.internals import compiler, compiler_lock, registry, rtsys

_KEPT = 64  # programs in a process


class Program:
    """Compiled code, loaded in this process."""

    def __init__(self, built: Built, compiled: Any) -> None:
        self.built, self._compiled, self.run = built, compiled, compiled.entry_point
        self.address: int = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
        self.layouts = {label: held(each) for label, each in built.layouts.items()}
        size = FIRST_MARK + len(built.marks)
        self.board = np.ctypeslib.as_array((ctypes.c_int64 * size).from_address(self.run(BOARD, 0, 0)))
        self.games = collections.Counter[Any]()
        """How many of each kind it has begun in this process."""


_programs: dict[str, Program | NotCompiled] = {}


@functools.cache
def _edition() -> str:
    return digest_of_code_in(Path(__file__).parent) + importlib.metadata.version("scipy")


def _stored(file: Path) -> Program | None:
    context = registry.cpu_target.target_context
    if (built := cache.read(file)) is None:
        return None
    with compiler_lock.global_compiler_lock:
        rtsys.initialize(context)
        return Program(built, compiler.CompileResult._rebuild(context, *pickle.loads(built.code)))


def _file(survey: Survey) -> Path:
    return cache.file_for("plugin", (survey.digest, _edition()), registry.cpu_target.target_context.codegen())


def program_for(survey: Survey, entries: Sequence[str], examples: Callable[[], Iterable[Any]]) -> Program:
    """Only if it must compile does it ask for `examples`: later states of the object, which show its types."""
    if survey.digest not in _programs:
        if len(_programs) >= _KEPT:
            del _programs[next(iter(_programs))]
        if (program := _stored(_file(survey))) is None:
            from arena.compiler.building import build

            for each in examples():
                survey.add_example(each)
            try:
                program = Program(*build(survey, entries))
                if survey.again().digest != survey.digest:
                    raise NotCompiled("a global that it reads changes as it plays. Keep that in an attribute of self.")
            except NotCompiled as refusal:
                _programs[survey.digest] = refusal
                raise
            if program.built.code:
                cache.write(_file(survey), pickle.dumps(program.built))
        _programs[survey.digest] = program
    if isinstance(found := _programs[survey.digest], NotCompiled):
        raise NotCompiled(*found.args)
    return found


class Running:
    """An object's state in compiled code, at `address`. It shares its arrays with the object."""

    def __init__(self, program: Program, survey: Survey, root: Any) -> None:
        self.program, self.survey, self._state = program, survey, Packer(survey, program.layouts)
        survey.numpy_scalars |= program.built.numpy_scalars
        try:
            packed = self._state.pack(root, survey.root)
        except Unsupported as reason:
            raise NotCompiled(str(reason)) from None
        self.address: int = program.run(LOAD, 0, id(packed))
        weakref.finalize(self, program.run, FREE, self.address, 0).atexit = False

    def write_back(self) -> None:
        """Bring the Python object up to date."""
        dumped: list[Any] = []
        self.program.run(DUMP, self.address, id(dumped))
        self._state.unpack_into(dumped[0], self.survey.root)

    def place(self) -> str:
        """The user's line that ran last."""
        with contextlib.suppress(IndexError):
            label, line = self.program.built.marks[self.program.board[LINE]]
            function = self.survey.things[label]
            return place_of(function, function.__code__.co_firstlineno + line)
        return ""

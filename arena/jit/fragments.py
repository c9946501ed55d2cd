"""Compiling a function only as far as its callers need.

numba optimises each function, with all that it calls inlined, and turns it into machine code. A round is five
calls deep, so the same code would go through that five times. A fragment stays LLVM IR, and only the function that
Python calls is built.
"""

import types
from typing import Any

from arena.jit.internals import codegen, compiler
from arena.jit.requirements import has_hooks


class _Fragment(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Any:
        # Once it is final, numba only wants to store an address in machine code that is not there.
        return types.SimpleNamespace(set_env=lambda name, env: None) if self._finalized else self._codegen


class FragmentCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Fragment(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


_HOOKS = "_optimize_functions _optimize_final_module _finalize_final_module _finalize_dynamic_globals _ensure_finalized"
PIPELINE = FragmentCompiler if has_hooks(codegen.JITCodeLibrary, _HOOKS, "compiling is slower") else compiler.Compiler

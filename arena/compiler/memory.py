"""Cheaper counting of references, and cheaper small arrays, for a program that always holds the GIL.

Plain numpy makes a dozen small arrays in a round. numba counts their references atomically and takes each from malloc,
which together cost more than the arithmetic. These functions replace its own inside one program. Their blocks are
ordinary ones of numba's, so either side may free them.
"""

from __future__ import annotations

from typing import Any

from llvmlite import binding, ir

from arena.jit.internals import cgutils, codegen, compiler

_SIZES, _SPARES = (64, 256, 1024, 8192), 32  # bytes of a block, and how many of each size are kept
_COUNT, _DESTRUCTOR, _SIZE = 0, 1, 4  # words of numba's MemInfo
_WORD, _ADDRESS = cgutils.intp_t, cgutils.voidptr_t


def _word(builder: Any, block: Any, place: int) -> Any:
    return builder.gep(builder.bitcast(block, _WORD.as_pointer()), [_WORD(place)])


def _define(module: Any, name: str, result: Any, *parameters: Any) -> tuple[Any, Any]:
    function = ir.Function(module, ir.FunctionType(result, parameters), name)
    return ir.IRBuilder(function.append_basic_block()), function.args[0]


def _runtime() -> Any:
    module = ir.Module()
    allocate = ir.Function(module, ir.FunctionType(_ADDRESS, [_WORD]), "NRT_MemInfo_alloc")
    destroy = ir.Function(module, ir.FunctionType(ir.VoidType(), [_ADDRESS]), "NRT_MemInfo_call_dtor")
    shelves = {}
    for size in _SIZES:
        shelf = shelves[size] = ir.GlobalVariable(module, ir.ArrayType(_WORD, 1 + _SPARES), f"spares_{size}")
        shelf.initializer, shelf.linkage = shelf.value_type(None), "internal"  # how many, and then their addresses

    builder, asked = _define(module, "NRT_MemInfo_alloc_aligned", _ADDRESS, _WORD, ir.IntType(32))
    builder.function.return_value.add_attribute("noalias")
    for size, shelf in shelves.items():
        with builder.if_then(builder.icmp_unsigned("<=", asked, _WORD(size))):
            count = builder.load(top := _word(builder, shelf, 0))
            with builder.if_then(cgutils.is_null(builder, count), likely=False):
                builder.ret(builder.call(allocate, [_WORD(size)]))
            builder.store(builder.sub(count, _WORD(1)), top)
            block = builder.inttoptr(builder.load(builder.gep(top, [count])), _ADDRESS)
            builder.store(_WORD(1), _word(builder, block, _COUNT))
            builder.ret(block)
    builder.ret(builder.call(allocate, [asked]))

    for name, change in ("NRT_incref", 1), ("NRT_decref", -1):
        builder, block = _define(module, name, ir.VoidType(), _ADDRESS)
        builder.function.attributes.add("alwaysinline" if change > 0 else "nounwind")
        with builder.if_then(cgutils.is_not_null(builder, block), likely=True):
            count = builder.add(builder.load(_word(builder, block, _COUNT)), _WORD(change))
            builder.store(count, _word(builder, block, _COUNT))
            if change < 0:
                with builder.if_then(cgutils.is_null(builder, count)):
                    _free(builder, block, shelves, destroy)
        builder.ret_void()
    return binding.parse_assembly(str(module))


def _free(builder: Any, block: Any, shelves: dict[int, Any], destroy: Any) -> None:
    with builder.if_then(cgutils.is_null(builder, builder.load(_word(builder, block, _DESTRUCTOR)))):
        for size, shelf in shelves.items():
            with builder.if_then(builder.icmp_unsigned("==", builder.load(_word(builder, block, _SIZE)), _WORD(size))):
                count = builder.add(builder.load(top := _word(builder, shelf, 0)), _WORD(1))
                with builder.if_then(builder.icmp_unsigned("<=", count, _WORD(_SPARES))):
                    builder.store(count, top)
                    builder.store(builder.ptrtoint(block, _WORD), builder.gep(top, [count]))
                    builder.ret_void()
    builder.call(destroy, [block])


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        module, ours = self._final_module, _runtime()
        names = [each.name for each in ours.functions if not each.is_declaration]
        ours.triple, ours.data_layout = module.triple, module.data_layout
        module.link_in(ours)
        for name in names:
            module.get_function(name).linkage = binding.Linkage.internal
        super()._optimize_final_module()


class ProgramCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)

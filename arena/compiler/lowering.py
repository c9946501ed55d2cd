"""How a rewritten function becomes LLVM code: it notes where it is, and stops where Python would answer otherwise."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import TypingError, types

from arena.compiler import arithmetic
from arena.compiler.built import FIRST_MARK, LINE, MOST_MARKS, NOW
from arena.compiler.checks import Checks
from arena.compiler.internals import NativeLowering, NopythonTypeInference, arrayobj, lowering, register_pass
from arena.compiler.internals import ir as numba_ir
from arena.compiler.kinds import Tally, ZeroDict, definite_kind
from arena.compiler.scope import Scope, refusal
from arena.jit.fragments import FragmentCompiler
from arena.jit.internals import cgutils, compiler


def board(builder: Any, place: int = 0) -> Any:
    """The address of an entry of the array that `Program.board` reads."""
    name, kind = f"board_{Scope.current.name}", ir.ArrayType(ir.IntType(64), FIRST_MARK + MOST_MARKS)
    if name not in builder.module.globals:
        made = cgutils.add_global_variable(builder.module, kind, name)
        made.initializer, made.linkage = kind(None), "linkonce_odr"
    return cgutils.gep_inbounds(builder, builder.module.globals[name], 0, place)


def _check_indices(indices: Any, size: int) -> None:
    for index in indices.flat:
        if not -size <= index < size:
            raise IndexError("index is out of bounds")


def _check_mask(mask: Any, size: int) -> None:
    if len(mask) != size:
        raise IndexError("a mask has the wrong length")


def _check_operand(target: Any, other: Any) -> None:
    for place in range(1, other.ndim + 1):
        if other.shape[-place] != 1 and other.shape[-place] != target.shape[-place]:
            raise ValueError("operands could not be broadcast together")


def _check_whole(value: float) -> None:
    if not abs(value) < 2.0**63:
        raise OverflowError("a float that no whole number can hold goes into an array of them")


def _read_or_zero(kind: ZeroDict) -> Any:
    if isinstance(kind.value_type, types.List):
        entry = kind.value_type.dtype
        return lambda lists, key: lists.setdefault(key, [entry(0)][:0])
    return (
        (lambda zeros, key: zeros.get(key, 0)) if type(kind) is Tally else lambda zeros, key: zeros.setdefault(key, 0)
    )


def _fill_masked(array: Any, mask: Any, value: Any) -> None:
    if array.shape != mask.shape:
        raise IndexError("a mask has the wrong shape")
    for place in np.ndindex(mask.shape):
        if mask[place]:
            array[place] = value


def _place_masked(array: Any, mask: Any, values: Any) -> None:
    if array.shape != mask.shape or mask.sum() != len(values):
        raise IndexError("a mask has the wrong shape")
    count = 0
    for place in np.ndindex(mask.shape):
        if mask[place]:
            array[place], count = values[count], count + 1


class _Lower(lowering.Lower):  # type: ignore[misc]
    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        self._line: int | None = None

    def lower_inst(self, statement: Any) -> None:
        label = self.func_ir.func_id.func.__dict__.get("label")
        if label and statement.loc.line != self._line and not isinstance(statement, numba_ir.Del | numba_ir.Jump):
            self._mark(label, statement.loc.line)
        try:
            super().lower_inst(statement)
        except (AssertionError, AttributeError, TypeError) as error:  # numba gives these no line
            raise TypingError(f"{type(error).__name__} {error}", statement.loc) from error

    def _mark(self, label: str, line: int) -> None:
        """Each line writes its number. Each branch notes the round in which it first runs."""
        builder, marks, starts_block = self.builder, Scope.current.marks, self._line is None
        if len(marks) == MOST_MARKS:
            raise refusal(f"it has more than {MOST_MARKS:,} lines of code to run in a round.")
        builder.store(ir.IntType(64)(len(marks)), board(builder, LINE))
        if starts_block:
            first = board(builder, FIRST_MARK + len(marks))
            with builder.if_then(cgutils.is_null(builder, builder.load(first)), likely=False):
                builder.store(builder.load(board(builder, NOW)), first)
        marks.append((label, line))
        self._line = line

    def _kind(self, variable: Any) -> Any:
        return definite_kind(types.unliteral(self.typeof(variable.name)))

    def _internal(self, function: Any, result: Any, *variables: Any) -> Any:
        kinds = list(map(self._kind, variables))
        plain = [types.int64 if each == types.boolean else each for each in kinds]
        values = [self._cast_var(*pair) for pair in zip(variables, plain, strict=True)]
        return self.context.compile_internal(self.builder, function, result(*plain), values)

    def lower_assign(self, kind: Any, statement: Any) -> Any:
        value = statement.value
        if isinstance(value, numba_ir.Var) and (self.typeof(value.name), kind) == (types.int64, types.float64):
            self._internal(arithmetic.check_as_float, types.none, value)
        elif getattr(value, "op", None) == "unary" and value.fn is operator.neg and kind == types.int64:
            self._internal(arithmetic.check_negation, types.none, value.value)
        return super().lower_assign(kind, statement)

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        sides, builder = (expression.lhs, expression.rhs), self.builder
        kinds, gives = list(map(self._kind, sides)), self.fndesc.calltypes[expression].return_type
        if expression.op == "inplace_binop" and all(isinstance(each, types.Array) for each in kinds):
            return self.context.cast(builder, self._in_place(expression), gives, result)
        if operation in arithmetic.COMPARISONS and set(kinds) == {types.int64, types.float64}:
            self._internal(arithmetic.check_as_float, types.none, sides[kinds.index(types.int64)])
        operation_itself = expression.immutable_fn if expression.op == "inplace_binop" else operation
        if guarded := arithmetic.GUARDED.get((operation_itself, gives)):
            value = self._internal(guarded, gives, *sides)
        elif gives == types.int64 and (name := arithmetic.WITH_OVERFLOW.get(operation_itself)):
            pair = getattr(builder, f"{name}_with_overflow")(*(self._cast_var(each, gives) for each in sides))
            with builder.if_then(builder.extract_value(pair, 1), likely=False):
                self.call_conv.return_user_exc(builder, OverflowError, (arithmetic.OUTGROWN,))
            value = builder.extract_value(pair, 0)
        else:
            return super().lower_binop(result, expression, operation)
        return self.context.cast(builder, value, gives, result)

    def _extent(self, array: Any, kind: Any) -> Any:
        parts = self.context.make_array(kind)(self.context, self.builder, array)
        shape, strides = (cgutils.unpack_tuple(self.builder, each) for each in (parts.shape, parts.strides))
        return arrayobj.get_array_memory_extents(self.context, self.builder, kind, parts, shape, strides, parts.data)

    def _in_place(self, expression: Any) -> Any:
        """In `M += M.T`, numpy reads all of the right side before it writes. So one that may overlap is copied."""
        context, builder, sides = self.context, self.builder, (expression.lhs, expression.rhs)
        self._internal(_check_operand, types.none, *sides)
        left, right = map(self._kind, sides)
        target, other = map(self._cast_var, sides, (left, right))
        shared = arrayobj.extents_may_overlap(
            context, builder, *self._extent(target, left), *self._extent(other, right)
        )
        apart = cgutils.alloca_once_value(builder, other)
        with builder.if_else(shared, likely=False) as (overlapping, separate):
            with overlapping:
                copy = (lambda array: array.T.copy().T) if right.layout == "F" else lambda array: array.copy()
                builder.store(context.compile_internal(builder, copy, right(right), [other]), apart)
            with separate:
                context.nrt.incref(builder, right, other)
        signature = self.fndesc.calltypes[expression].return_type(left, right)
        operate = context.get_function(context.typing_context.resolve_value_type(expression.fn), signature)
        value = operate(builder, (target, other := builder.load(apart)))
        context.nrt.decref(builder, right, other)
        return value

    def _check_index(self, array: Any, index: Any) -> None:
        """numba checks a single index, but not an array of them."""
        kind, indices = self.typeof(array.name), self.typeof(index.name)
        if not isinstance(kind, types.Array):
            return
        parts = list(indices) if isinstance(indices, types.BaseTuple) else [indices]
        if not any(isinstance(each, types.Array) for each in parts) or types.ellipsis in parts:
            return
        shape, value = (
            self.context.make_array(kind)(self.context, self.builder, self.loadvar(array.name)).shape,
            self.loadvar(index.name),
        )
        values = (
            cgutils.unpack_tuple(self.builder, value, len(parts)) if isinstance(indices, types.BaseTuple) else [value]
        )
        for axis, (part, each) in enumerate(pair for pair in zip(parts, values, strict=True) if pair[0] != types.none):
            if isinstance(part, types.Array):
                check = _check_mask if part.dtype == types.boolean else _check_indices
                self.context.compile_internal(
                    self.builder, check, types.none(part, types.intp), [each, self.builder.extract_value(shape, axis)]
                )

    def _is_table_mask(self, index: Any) -> bool:
        """Whether it is a mask of several dimensions, which numba accepts and then cannot compile."""
        kind = self.typeof(index.name)
        return isinstance(kind, types.Array) and kind.dtype == types.boolean and kind.ndim > 1

    def lower_getitem(self, result: Any, expression: Any, holder: Any, index: Any, signature: Any) -> Any:
        if isinstance(kind := self.typeof(holder.name), ZeroDict):
            value = self._internal(_read_or_zero(kind), kind.value_type, holder, index)
            return self.context.cast(self.builder, value, kind.value_type, result)
        self._check_index(holder, index)
        return super().lower_getitem(result, expression, holder, index, signature)

    def lower_setitem(self, holder: Any, index: Any, value: Any, signature: Any) -> Any:
        if (getattr(self._kind(holder), "dtype", None), self._kind(value)) == (types.int64, types.float64):
            self._internal(_check_whole, types.none, value)
        if self._is_table_mask(index):
            function = _place_masked if isinstance(self.typeof(value.name), types.Array) else _fill_masked
            return self._internal(function, types.none, holder, index, value)
        self._check_index(holder, index)
        return super().lower_setitem(holder, index, value, signature)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):  # type: ignore[misc]
    _name = "arena_lowering"
    lowering_class = _Lower


class Compiler(FragmentCompiler):
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [(_Lowering if step is NativeLowering else step, name) for step, name in pipeline.passes]
        pipeline.add_pass_after(Checks, NopythonTypeInference)
        pipeline.finalize()
        return [pipeline]

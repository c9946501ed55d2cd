"""Three things that numba's Python subset cannot say, written in LLVM's terms."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

LANES = 8


def _raise_if(context: Any, builder: Any, failed: Any) -> None:
    """Leave compiled code with the exception that Python has already set."""
    with builder.if_then(failed, likely=False):
        context.call_conv.return_exc(builder)


def _call_python(_typing: Any, _address: Any) -> Any:
    """Call the Python function whose id is given, with no arguments. The caller keeps it alive."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        python = context.get_python_api(builder)
        returned = python.call_function_objargs(builder.inttoptr(arguments[0], python.pyobj), ())
        _raise_if(context, builder, cgutils.is_null(builder, returned))
        python.decref(returned)
        return context.get_dummy_value()

    return types.none(types.intp), generate


def _check_signals(_typing: Any) -> Any:
    """Let Ctrl-C through."""

    def generate(context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(32), ())
        status = builder.call(cgutils.get_or_insert_function(builder.module, kind, "PyErr_CheckSignals"), ())
        _raise_if(context, builder, cgutils.is_not_null(builder, status))
        return context.get_dummy_value()

    return types.none(), generate


def _dot_of_blocks(_typing: Any, a: Any, b: Any, _blocks: Any) -> Any:
    """The dot product of the first blocks·LANES entries, summed in one fixed order.

    fastmath would vectorise too, but leaves the order to the compiler. A learner inlined in the loop could
    then round otherwise than when Python calls it, and one seed would give two transcripts.
    """
    if not all(array.dtype == types.float64 and array.layout == "C" for array in (a, b)):
        return None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.DoubleType(), LANES)
        starts = [
            builder.bitcast(context.make_array(kind)(context, builder, array).data, vector.as_pointer())
            for kind, array in zip(signature.args[:2], arguments, strict=False)
        ]
        sums = cgutils.alloca_once_value(builder, ir.Constant(vector, [0.0] * LANES))
        with cgutils.for_range(builder, arguments[2]) as loop:
            left, right = (builder.load(builder.gep(start, [loop.index]), align=8) for start in starts)
            builder.store(builder.fadd(builder.load(sums), builder.fmul(left, right)), sums)
        lanes = [builder.extract_element(builder.load(sums), ir.IntType(32)(lane)) for lane in range(LANES)]
        while len(lanes) > 1:
            half = len(lanes) // 2
            lanes = [builder.fadd(low, high) for low, high in zip(lanes[:half], lanes[half:], strict=True)]
        return lanes[0]

    return types.float64(a, b, types.intp), generate


call_python = intrinsic(_call_python)
check_signals = intrinsic(_check_signals)
dot_of_blocks = intrinsic(_dot_of_blocks)

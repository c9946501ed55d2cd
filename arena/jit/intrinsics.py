"""What numba's subset of Python cannot say, written in LLVM's terms."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from arena.jit.dependencies import is_users
from arena.jit.internals import NRTContext, as_dtype, cgutils

LANES = 8
GROUP = 5  # rows that are multiplied at once; their sums and a block of x fit in sixteen vector registers


def _raise_if(context: Any, builder: Any, failed: Any) -> None:
    """Leave compiled code with the exception that Python has already set."""
    with builder.if_then(failed, likely=False):
        context.call_conv.return_exc(builder)


def _new_array(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """A copy, as a numpy array. numba's own conversion needs reference counts, and would share the engine's buffer."""
    python, array = context.get_python_api(builder), context.make_array(kind)(context, builder, value)
    word, number, dtype = context.get_value_type(types.intp), ir.IntType(32), as_dtype(kind.dtype)
    shape, strides = (builder.bitcast(array._get_ptr_by_name(n), word.as_pointer()) for n in ("shape", "strides"))
    source, is_plain = builder.bitcast(array.data, cgutils.voidptr_t), (kind.ndim, kind.layout) == (1, "C")
    memory = (strides.type(None), source.type(None)) if is_plain else (strides, source)  # with none, numpy allocates
    arguments = number(kind.ndim), shape, *memory, number(dtype.num), number(dtype.itemsize)
    signature = ir.FunctionType(python.pyobj, [each.type for each in arguments])
    made = builder.call(cgutils.get_or_insert_function(builder.module, signature, "numba_ndarray_new"), arguments)
    _raise_if(context, builder, cgutils.is_null(builder, made))
    if not is_plain:
        copied = python.call_method(made, "copy")
        python.decref(made)
        return copied
    # In numpy's C interface, the address of the data comes straight after the header that every object has.
    field = cgutils.pointer_add(builder, made, object.__basicsize__, cgutils.voidptr_t.as_pointer())
    cgutils.raw_memcpy(builder, builder.load(field), source, array.nitems, dtype.itemsize)
    return made


def _as_object(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """A number, an array or a tuple of those, as a new Python object."""
    python = context.get_python_api(builder)
    if isinstance(kind, types.Array):
        return _new_array(context, builder, kind, value)
    if not isinstance(kind, types.BaseTuple):
        return python.from_native_value(kind, value)
    made = python.tuple_new(len(kind))
    for place, part in enumerate(cgutils.unpack_tuple(builder, value, len(kind))):
        python.tuple_setitem(made, place, _as_object(context, builder, kind[place], part))
    return made


def _call_python(_typing: Any, _address: Any, values: Any) -> Any:
    """Call the Python function whose id is given, on a tuple of arguments. The caller keeps the function alive.

    A NamedTuple among them arrives as a plain tuple.
    """

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        python, given = context.get_python_api(builder), _as_object(context, builder, values, arguments[1])
        returned = python.call(builder.inttoptr(arguments[0], python.pyobj), given)
        python.decref(given)
        _raise_if(context, builder, cgutils.is_null(builder, returned))
        python.decref(returned)
        return context.get_dummy_value()

    return types.none(types.intp, values), generate


def _release(_typing: Any, maker: Any, value: Any) -> Any:
    """Free a value that a method of `maker` returned.

    A plugin's code counts references and the engine's does not, so nothing else would free an array that it made.
    """

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        if is_users(maker):
            NRTContext(context, True).decref(builder, value, arguments[1])
        return context.get_dummy_value()

    return types.none(maker, value), generate


def _check_signals(_typing: Any) -> Any:
    """Let Ctrl-C through."""

    def generate(context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(32), ())
        status = builder.call(cgutils.get_or_insert_function(builder.module, kind, "PyErr_CheckSignals"), ())
        _raise_if(context, builder, cgutils.is_not_null(builder, status))
        return context.get_dummy_value()

    return types.none(), generate


def _sums_of_blocks(builder: Any, rows: list[Any], x: Any, blocks: Any) -> list[Any]:
    """Each row's dot product with x over the first blocks·LANES entries, summed in one fixed order.

    fastmath would vectorise too, but leaves the order to the compiler. A learner inlined in the loop could
    then round otherwise than when Python calls it, and one seed would give two transcripts.
    """
    vector, number = ir.VectorType(ir.DoubleType(), LANES), ir.IntType(32)

    def block(start: Any, index: Any) -> Any:
        return builder.load(builder.gep(builder.bitcast(start, vector.as_pointer()), [index]), align=8)

    def total(lanes: Any) -> Any:
        while (half := lanes.type.count // 2) > 0:
            picks = (ir.Constant(ir.VectorType(number, half), list(range(first, first + half))) for first in (0, half))
            lanes = builder.fadd(*(builder.shuffle_vector(lanes, lanes, each) for each in picks))
        return builder.extract_element(lanes, number(0))

    sums = [cgutils.alloca_once_value(builder, ir.Constant(vector, [0.0] * LANES)) for _ in rows]
    with cgutils.for_range(builder, blocks) as loop:
        shared = block(x, loop.index)
        for row, its in zip(rows, sums, strict=True):
            builder.store(builder.fadd(builder.load(its), builder.fmul(block(row, loop.index), shared)), its)
    return [total(builder.load(each)) for each in sums]


def _are_plain(*arrays: Any) -> bool:
    return all(array.dtype == types.float64 and array.layout == "C" for array in arrays)


def _dot_of_blocks(_typing: Any, a: Any, b: Any, _blocks: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        row, x = (context.make_array(kind)(context, builder, arguments[i]).data for i, kind in enumerate((a, b)))
        return _sums_of_blocks(builder, [row], x, arguments[2])[0]

    return (types.float64(a, b, types.intp), generate) if _are_plain(a, b) else None


def _dots_of_blocks(_typing: Any, rows: Any, x: Any, _blocks: Any) -> Any:
    """`dot_of_blocks` for the first GROUP rows of a matrix. Loading is what takes the time, and x is loaded once."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        matrix, vector = (context.make_array(kind)(context, builder, arguments[i]) for i, kind in enumerate((rows, x)))
        width = builder.extract_value(matrix.shape, 1)
        starts = [builder.gep(matrix.data, [builder.mul(width, width.type(k))]) for k in range(GROUP)]
        sums = _sums_of_blocks(builder, starts, vector.data, arguments[2])
        return context.make_tuple(builder, signature.return_type, sums)

    return (types.UniTuple(types.float64, GROUP)(rows, x, types.intp), generate) if _are_plain(rows, x) else None


call_python = intrinsic(_call_python)
release = intrinsic(_release)
check_signals = intrinsic(_check_signals)
dot_of_blocks = intrinsic(_dot_of_blocks)
dots_of_blocks = intrinsic(_dots_of_blocks)

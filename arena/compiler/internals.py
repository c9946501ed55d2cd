"""The further parts of numba, beyond `arena/jit/internals.py`, that it does not promise to keep.

They are slow to import, so code that is found in the cache must not need them.
"""

from numba.core import ir, lowering, typed_passes
from numba.core.compiler_machinery import AnalysisPass, register_pass
from numba.core.datamodel import models
from numba.core.extending import _Intrinsic as Intrinsic
from numba.core.imputils import impl_ret_borrowed, lower_cast, lower_constant, lower_getattr_generic
from numba.core.typed_passes import NativeLowering, NopythonTypeInference
from numba.cpython.listobj import ListInstance
from numba.cpython.unsafe.tuple import tuple_setitem
from numba.np import arrayobj
from numba.np.random.generator_core import next_uint32
from numba.np.ufunc_db import get_ufuncs
from numba.typed import Dict, dictobject

__all__ = [
    "AnalysisPass", "Dict", "Intrinsic", "ListInstance", "NativeLowering", "NopythonTypeInference", "arrayobj",
    "dictobject", "get_ufuncs", "impl_ret_borrowed", "ir", "lower_cast", "lower_constant", "lower_getattr_generic",
    "lowering", "models", "next_uint32", "register_pass", "tuple_setitem", "typed_passes",
]  # fmt: skip

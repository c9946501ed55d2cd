"""The parts of numba that it does not promise to keep. When a release moves one, this is the file to mend.

They are quick to import. Those that only compiling a user's class needs are in `arena/compiler/internals.py`.
"""

from numba.core import caching, cgutils, codegen, compiler, compiler_lock, event, registry, serialize
from numba.core.errors import NumbaError
from numba.core.runtime import rtsys
from numba.core.runtime.context import NRTContext
from numba.core.types import containers
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    Signature,
    infer_getattr,
    infer_global,
    signature,
)
from numba.np.numpy_support import as_dtype

__all__ = [
    "AbstractTemplate", "AttributeTemplate", "NRTContext", "NumbaError", "Signature", "as_dtype", "caching",
    "cgutils", "codegen", "compiler", "compiler_lock", "containers", "event", "infer_getattr", "infer_global",
    "registry", "rtsys", "serialize", "signature",
]  # fmt: skip

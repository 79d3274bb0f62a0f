"""The short API: kernels that are made from one C++ function, and a small array for them. `candor` exports it all."""

from ._array import Array, asarray, empty, zeros
from ._elementwise import Elementwise, copy, elementwise
from ._kernel import Kernel, kernel
from ._reduction import Reduction, reduction

__all__ = [
    "Array",
    "Elementwise",
    "Kernel",
    "Reduction",
    "asarray",
    "elementwise",
    "empty",
    "kernel",
    "reduction",
    "zeros",
]

Array._copy_elements = copy

"""A stand-in for PyTorch: tensors on the CPU, with what the package asks of them. It differentiates nothing."""

from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np

float32, uint32 = np.dtype("f4"), np.dtype("u4")
strided = object()
version = SimpleNamespace(hip=None)
cuda = SimpleNamespace(is_initialized=lambda: False)
_grad_modes = [True]


class Tensor:
    is_cpu, is_cuda, layout = True, False, strided

    def __init__(self, cells, *, requires_grad=False, is_leaf=True):
        self.cells, self.requires_grad, self.is_leaf = cells, requires_grad, is_leaf
        self.dtype, self.nbytes, self.tolist = cells.dtype, cells.nbytes, cells.tolist
        self._version = 0

    def clone(self):
        return Tensor(self.cells.copy(), requires_grad=self.requires_grad, is_leaf=not self.requires_grad)

    def data_ptr(self):
        return self.cells.ctypes.data

    def is_contiguous(self):
        return self.cells.flags.c_contiguous

    def is_conj(self):
        return False

    is_neg = is_inference = is_conj


def ones(count, *, dtype=float32, requires_grad=False):
    return Tensor(np.ones(count, dtype), requires_grad=requires_grad)


def is_grad_enabled():
    return _grad_modes[-1]


@contextmanager
def no_grad():
    _grad_modes.append(False)
    yield
    _grad_modes.pop()


def _increment_version(tensor):
    tensor._version += 1


autograd = SimpleNamespace(graph=SimpleNamespace(increment_version=_increment_version))

"""Memory of a ROCm library, on the HIP stand-in. A copy of its file plays the runtime that a wheel brings."""

import shutil
import sys

import candor
import pytest

PROGRAM = """
import ctypes, sys
import candor, numpy

class RocmArray:
    cells = numpy.ones(4, "u1")
    __dlpack_device__ = lambda self: (10, 0)
    __dlpack__ = lambda self, **options: self.cells.__dlpack__()

def attempt(action):
    try:
        action()
        print("taken")
    except candor.CandorError as error:
        print(error.message, sys.argv[1] in str(error))

queue = candor.SyclQueue("hip")
memory = candor.memory.MemoryUSMDevice(4, queue)
attempt(lambda: queue.memcpy(memory, RocmArray(), 4))
ctypes.CDLL(sys.argv[1])
attempt(lambda: queue.memcpy(memory, RocmArray(), 4))
attempt(memory.__dlpack__)
attempt(memory.memset)
"""


@pytest.mark.skipif(candor.SyclDevice().backend != candor.backend_type.cpu, reason="one run is enough")
def test_rocm_arrays_are_refused_once_there_are_two_runtimes(shop, driver):
    second = shutil.copy(shop.build / "tests/stand_ins/hip/libamdhip64.so.7", shop.folder / "libamdhip64.so")
    output = shop.run(sys.executable, "-c", PROGRAM, second, **driver("hip-stand-in"), CANDOR_CHECK=0)
    refusal = "memory cannot be shared with a ROCm library while 2 HIP runtimes are loaded True"
    assert output.splitlines() == ["taken", refusal, refusal, "taken"]

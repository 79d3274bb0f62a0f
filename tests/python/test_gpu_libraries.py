"""PyTorch and CuPy on a GPU. Each case of order has a slow step that the next would overtake."""

import candor
import pytest
from candor.memory import MemoryUSMDevice, MemoryUSMShared

pytestmark = pytest.mark.skipif(
    candor.SyclDevice().backend != candor.backend_type.cuda, reason="needs the cuda backend"
)

STEPS = 10**7


class Torch:
    def __init__(self):
        self.torch = torch = pytest.importorskip("torch")
        self.take = lambda memory: torch.from_dlpack(memory).view(torch.uint32)
        self.side_stream = lambda: torch.cuda.stream(torch.cuda.Stream())
        self.dawdle = lambda: torch.cuda._sleep(10**8)

    def full(self, count, value, dtype):
        return self.torch.full([count], value, dtype=getattr(self.torch, dtype), device="cuda")


class CuPy:
    def __init__(self):
        cupy = pytest.importorskip("cupy")
        self.full = cupy.full
        self.take = lambda memory: cupy.from_dlpack(memory).view("uint32")
        self.side_stream = lambda: cupy.cuda.Stream(non_blocking=True)
        source = 'extern "C" __global__ void spin() { for (long long t = clock64(); clock64() < t + 100000000;) {} }'
        spin = cupy.RawKernel(source, "spin")
        self.dawdle = lambda: spin((1,), (1,), ())


@pytest.fixture(params=[Torch, CuPy])
def library(request):
    return request.param()


def test_a_kernel_takes_their_arrays(queue, kernel, library):
    y, x = library.full(1000, 1, "float32"), library.full(1000, 2, "float32")
    queue.submit(kernel("axpy"), [y, x, 3, 1000], [1024], [256])
    assert y.tolist() == [7] * 1000
    for wrong, words in (library.full(8, 1, "float64"), "of float64"), (y[::2], "do not follow one another"):
        with pytest.raises(TypeError, match=words):
            queue.submit(kernel("axpy"), [wrong, x, 3, 1], [1])


def test_a_cpu_refuses_them(kernel, library):
    with pytest.raises(TypeError, match="on cuda:0, which cpu:0 cannot reach"):
        candor.SyclQueue("native_cpu").submit(kernel("is_null"), [library.full(1, 0, "int32"), None], [1])


@pytest.mark.parametrize("owner", [None, MemoryUSMDevice, MemoryUSMShared])
def test_the_order_holds_in_both_directions(queue, kernel, library, owner):
    for value in range(3):  # the first round loads the kernels, which may wait for the device
        with library.side_stream():
            memory = owner(12, queue) if owner else library.full(3, 0, "uint32")
            cells = library.take(memory) if owner else memory
            library.dawdle()
            cells[2:] = value + 10
            queue.submit_async(kernel("dawdle"), [memory, STEPS], [1])
            assert cells.tolist()[1] == value + 11


def test_two_libraries_on_two_streams(queue, kernel):
    torch, cupy = Torch(), CuPy()
    for value in range(3):
        with torch.side_stream(), cupy.side_stream():
            y, x = torch.full(8, 1, "float32"), cupy.full(8, 0, "float32")
            cupy.dawdle()
            x[:] = value
            torch.dawdle()
            torch.dawdle()
            queue.submit_async(kernel("axpy"), [y, x, 2, 8], [8])
            x[:] = -1
            assert y.tolist() == [1 + 2 * value] * 8


def test_our_commands_keep_their_order_across_streams(queue, kernel, library):
    ours = MemoryUSMDevice(12, queue)
    for value in range(12):  # more streams than a queue remembers
        with library.side_stream():
            theirs = library.full(3, value, "uint32")
            library.dawdle()
            queue.memcpy_async(ours, theirs, 12)
            queue.submit_async(kernel("dawdle"), [ours, STEPS // 10], [1])
            queue.memcpy_async(theirs, ours, 12)
            assert theirs.tolist()[1] == value + 1

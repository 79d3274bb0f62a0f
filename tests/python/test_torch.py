"""PyTorch's autograd, and its tensors on the CPU. Where PyTorch is not installed, these run against a stand-in."""

import importlib.util
import sys
from pathlib import Path

import candor
import pytest

pytestmark = pytest.mark.skipif(not candor.SyclDevice().is_cpu, reason="needs a CPU")


@pytest.fixture(scope="module")
def torch():
    if importlib.util.find_spec("torch"):
        return importlib.import_module("torch")
    spec = importlib.util.spec_from_file_location("torch", Path(__file__).parents[1] / "stand_ins/pytorch.py")
    sys.modules["torch"] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_a_write_gives_a_tensor_a_new_version(queue, kernel, torch):
    y, x = torch.ones(4), torch.ones(4)
    queue.submit(kernel("axpy"), [y, x, 2, 4], [4])
    assert (y._version, x._version) == (1, 0)
    queue.memcpy(y, x, 16)
    queue.memset(y, 0)
    queue.prefetch(x)
    assert (y._version, x._version) == (3, 0)


def test_a_refused_launch_leaves_the_version(queue, kernel, torch):
    y = torch.ones(4)
    with pytest.raises(candor.SyclKernelSubmitError):
        queue.submit(kernel("axpy"), [y, y, 2, 4], [4], [3])
    assert y._version == 0


def test_a_write_that_autograd_would_have_to_differentiate_is_refused(queue, kernel, torch):
    y, x = torch.ones(4, requires_grad=True).clone(), torch.ones(4)
    with pytest.raises(candor.SyclKernelArgumentError, match="tensor with a grad_fn"):
        queue.submit(kernel("axpy"), [y, x, 2, 4], [4])
    with pytest.raises(TypeError, match="tensor with a grad_fn"):
        queue.memset(y, 0)
    queue.submit(kernel("axpy"), [x, y, 2, 4], [4])
    with torch.no_grad():
        queue.submit(kernel("axpy"), [y, x, 2, 4], [4])
    assert y.tolist() == [7] * 4


def test_a_command_with_a_cpu_tensor_precedes_later_work(queue, kernel, torch):
    cells = torch.ones(3, dtype=torch.uint32)
    queue.submit(kernel("dawdle"), [torch.ones(3, dtype=torch.uint32), 1], [1])
    queue.submit_async(kernel("dawdle"), [cells, 10**7], [1])
    assert cells.tolist()[1] == 2

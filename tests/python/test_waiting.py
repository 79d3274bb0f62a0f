"""Lifetimes, the GIL and Ctrl-C. A kernel that awaits a flag runs for just as long as the test says."""

import signal
import threading
import weakref

import candor
import numpy as np
import pytest
from candor.memory import MemoryUSMHost, MemoryUSMShared

WAITS = {
    "queue": lambda queue, launch: (launch(queue.submit_async), queue.wait()),
    "event": lambda queue, launch: launch(queue.submit_async).wait(),
    "submit": lambda queue, launch: launch(queue.submit),
}


@pytest.fixture
def flag(queue, kernel, shared):
    flag = shared([1], "i4", MemoryUSMHost)
    # Each kernel is loaded first: a GPU's driver may wait for the device to do that.
    queue.submit(kernel("await"), [flag], [1])
    queue.submit(kernel("is_null"), [shared([0], "i4"), None], [1])
    flag[0] = 0
    yield flag
    flag[0] = 1
    queue.wait()


@pytest.mark.parametrize("wait", WAITS.values(), ids=WAITS)
def test_other_threads_run(queue, kernel, flag, wait):
    threading.Timer(0.05, flag.fill, [1]).start()
    wait(queue, lambda submit: submit(kernel("await"), [flag], [1]))
    assert flag[0] == 1


@pytest.mark.parametrize("wait", WAITS.values(), ids=WAITS)
def test_ctrl_c_is_answered(queue, kernel, flag, wait):
    threading.Timer(0.2, signal.pthread_kill, [threading.main_thread().ident, signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        wait(queue, lambda submit: submit(kernel("await"), [flag], [1]))
    assert queue.submit_barrier().execution_status != candor.event_status_type.complete


def test_arguments_live_until_the_kernel_ends(queue, kernel, shared, flag):
    arrays = [shared([0], "i4", MemoryUSMHost) for _ in range(100)]
    watched = [weakref.ref(array) for array in arrays]
    queue.submit_async(kernel("await"), [flag], [1])
    while arrays:
        done = queue.submit_async(kernel("is_null"), [arrays.pop(), None], [1])
    assert all(array() is not None for array in watched)
    flag[0] = 1
    done.wait()
    assert all(array() is None for array in watched)


def test_a_program_that_never_waits_keeps_few_arguments(queue, kernel, shared):
    arrays = [shared([0], "i4", MemoryUSMHost) for _ in range(400)]
    watched = [weakref.ref(array) for array in arrays]
    while arrays:
        queue.submit_async(kernel("is_null"), [arrays[-1], None], [1])
        while arrays[-1][0] == 0:
            pass
        arrays.pop()
    assert sum(array() is not None for array in watched) < 100


def test_a_bytearray_cannot_move_under_a_copy(queue, kernel, flag):
    target = bytearray(8)
    queue.submit_async(kernel("await"), [flag], [1])
    done = queue.memcpy_async(target, b"12345678", 8)
    with pytest.raises(BufferError):
        target.extend(bytes(1 << 20))
    flag[0] = 1
    done.wait()
    target.append(ord("9"))
    assert target == b"123456789"


@pytest.mark.parametrize("take", [np.asarray, lambda memory: np.from_dlpack(memory, device="cpu"), bytes])
def test_handing_memory_out_waits_for_its_kernels(queue, kernel, take):
    memory = MemoryUSMShared(12, queue)
    memory.memset()
    candor.SyclQueue().submit_async(kernel("dawdle"), [memory, 10**7], [1])
    assert take(memory)[4] == 1


def test_threads_share_a_queue(queue, kernel, shared):
    y, x = shared([0] * 64, "f4"), shared([1] * 64, "f4")

    def work(size):
        for step in range(300):
            (queue.submit if step % 7 == 0 else queue.submit_async)(axpy, [y, x, 1, 64], [64], [size])

    axpy = kernel("axpy")
    threads = [threading.Thread(target=work, args=[size]) for size in (8, 16, 32)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    queue.wait()
    assert (y == 900).all()


def test_dropped_queues_keep_few_arguments(kernel, shared):
    arrays = [shared([0], "i4", MemoryUSMHost) for _ in range(40)]
    watched = [weakref.ref(array) for array in arrays]
    while arrays:
        candor.SyclQueue().submit_async(kernel("is_null"), [out := arrays.pop(), None], [1])
        while out[0] == 0:
            pass
    assert sum(array() is not None for array in watched) < 30


def test_a_thread_ends_after_the_commands_of_its_order_manager(queue, kernel, shared):
    cells = shared([0, 0, 0], "u4", MemoryUSMHost)

    def work():
        done = queue.submit_async(kernel("dawdle"), [cells, 10**7], [1])
        candor.utils.SequentialOrderManager[queue].add_event_pair(done, done)

    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    assert cells[1] == 1


def test_the_order_manager_keeps_no_queue_alive():
    queue = candor.SyclQueue()
    assert candor.utils.SequentialOrderManager[queue].num_submitted_events == 0
    watched = weakref.ref(queue)
    del queue
    assert watched() is None

"""candor.kernel, elementwise, reduction and Array, compared with NumPy."""

import copy
import pickle

import candor
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

BFLOAT16 = pytest.importorskip("ml_dtypes").bfloat16
AXPY = candor.elementwise("T axpy(T a, T x, T y) { return a * x + y; }")
SUM = candor.reduction("T same(T x) { return x; }")
SHIFT = candor.kernel("""// A comment with a } in it.
    template <class T> T twice(T x) { return 2 * x; }
    void shift(index_t i, index_t j, view<const T, 2> a, view<T, 2> out) { out(i, j) = twice(a(i, j)) + T(j); }""")


def numbers(*shape, dtype="f4"):
    return np.random.default_rng(1).integers(-9, 10, shape).astype(dtype)


@pytest.mark.parametrize("cut", [lambda a: a[:5, :7], lambda a: a.T[:5, 2:], lambda a: a[8::-2, ::-1][:, :7]])
def test_a_view_follows_the_strides_of_its_array(queue, cut):
    whole = numbers(9, 9)
    out = candor.zeros((7, 5), "f4", queue)
    SHIFT(cut(candor.asarray(whole, queue)), out.T)
    assert_array_equal(np.asarray(out).T, 2 * cut(whole) + np.arange(7))


def test_numpys_arrays_run_on_the_cpu_and_are_ready_at_once():
    a, out = numbers(4, 6, dtype="i2"), np.zeros((4, 12), "i2")
    SHIFT(a, out[:, ::-2])
    assert_array_equal(out[:, ::-2], 2 * a + np.arange(6))
    assert not out[:, ::2].any()


def test_a_kernel_can_have_work_groups_and_pointers(queue):
    mirror = candor.kernel("""void mirror(nd_item<1> item, int* a) {
        a[item.get_global_id(0)] = group_broadcast(item.get_group(), a[item.get_global_id(0)], 3); }""")
    a = candor.asarray(np.arange(8, dtype="i4"), queue)
    mirror(a, group=4)
    assert np.asarray(a).tolist() == [3] * 4 + [7] * 4


def test_checked_mode_names_the_index_that_leaves_its_dimension(queue):
    a = candor.asarray(numbers(4, 6), queue)
    with candor.checked(), pytest.raises(candor.SyclKernelSubmitError) as caught:
        SHIFT(a[:, :3], candor.empty((3, 4), "f4", queue))
    assert (caught.value.code, caught.value.facts["variable"], caught.value.file) == ("out-of-bounds", "a", __file__)
    assert "shift:3" in str(caught.value)


@pytest.mark.parametrize(
    ("x", "y"), [((5,), (5,)), ((3, 1), (4,)), ((2, 3, 1, 5, 1), (3, 4, 1, 2)), ((), (3,)), ((0, 3), (3,)), ((), ())]
)
def test_elementwise_broadcasts(queue, x, y):
    x, y = np.array(numbers(*x)), np.array(numbers(*y))
    result = AXPY(2, candor.asarray(x, queue), candor.asarray(y, queue))
    assert (result.shape, result.dtype) == ((2 * x + y).shape, np.float32)
    assert_array_equal(result, 2 * x + y)


@pytest.mark.parametrize(
    ("a", "x", "y"),
    [(2.5, "i4", "i4"), (2, "f4", "f8"), (2, "f2", "f2"), (1j, "f4", "f4"), (2.5, BFLOAT16, BFLOAT16)],
)
def test_types_are_promoted_as_in_numpy(a, x, y):
    x, y = numbers(9, dtype=x), numbers(9, dtype=y)
    expected = a * x + y if x.dtype != BFLOAT16 else (a * x + y).astype(x.dtype)
    result = AXPY(a, x, y)
    assert result.dtype == expected.dtype
    assert result.tolist() == expected.tolist()


def test_an_output_may_overlap_an_input():
    a = numbers(100_000)
    expected = 2 * a[:-1] + 1
    AXPY(2, a[:-1], 1, out=a[1:])
    assert_array_equal(a[1:], expected)


def test_references_are_further_outputs():
    divide = candor.elementwise("void divide(int a, int b, int& whole, int& rest) { whole = a / b; rest = a % b; }")
    whole, rest = np.zeros((2, 4), "i4")
    divide(np.arange(4, dtype="i2"), 3, whole, rest)
    assert (whole.tolist(), rest.tolist()) == ([0, 0, 0, 1], [0, 1, 2, 0])


def test_vectors_and_records_are_elements_and_values():
    along = candor.elementwise("float along(float4 v, float3 axis) { return dot(float3(v[0], v[1], v[2]), axis); }")
    points = numbers(5, 4)
    assert_array_equal(along(points, (1, 2, 3)), points[:, :3] @ [1, 2, 3])
    bodies = np.array([(1, 2.0), (3, 0.5)], np.dtype([("count", "i1"), ("mass", "f8")], align=True))
    weight = candor.elementwise("double weight(T body, T unit) { return body.count * body.mass / unit.mass; }")
    assert weight(bodies, bodies[1]).tolist() == [4, 3]


@pytest.mark.parametrize(
    ("shape", "axis"),
    [((100_003,), None), ((0,), None), ((300, 500), 0), ((300, 500), 1), ((7, 20, 30), (0, 2)), ((1000, 3), -1)],
)
def test_a_reduction_covers_each_element_once(queue, shape, axis):
    a = numbers(*shape, dtype="i8")
    assert_array_equal(SUM(candor.asarray(a, queue), axis=axis), a.sum(axis))
    assert SUM(a.T, axis=axis, keepdims=True).tolist() == a.T.sum(axis, keepdims=True).tolist()


def test_reductions_combine_in_other_ways():
    a = numbers(5000)
    distance = "T distance(T x, T y) { return fabs(x - y); }"
    assert candor.reduction(distance, "max")(a, 20) == 29
    assert np.isnan(candor.reduction(distance, " Min ")(np.append(a, np.float32("nan")), 20))
    assert candor.reduction("unsigned bit(int x) { return 1u << x; }", "a | b", 0)(np.array([0, 4], "i4")) == 17
    assert_allclose(SUM(np.full(1 << 15, 0.1, "f2")), 3276, rtol=1e-3)


def test_an_array_shares_and_copies(queue):
    source = numbers(4, 6)
    a = candor.asarray(source, queue)
    a[1, ::2] = source[1, ::2] = [7, 8, 9]
    assert_array_equal(a.reshape(3, -1)[1:, None], source.reshape(3, -1)[1:, None])
    assert (float(a[1, 2]), len(a), candor.asarray(a) is a) == (8, 4, True)
    assert_array_equal(np.from_dlpack(a.T, device="cpu"), source.T)
    assert_array_equal(pickle.loads(pickle.dumps(a[::-1])), source[::-1])


def test_a_pickle_carries_the_compiled_kernels(monkeypatch, tmp_path):
    negate = candor.elementwise("T negate(T x) { return -x; }")
    negate(numbers(3))
    loaded = pickle.loads(pickle.dumps(copy.deepcopy(negate)))
    monkeypatch.setattr(candor.jit._callable, "create_kernel_bundle_from_sycl_source", None)
    assert_array_equal(loaded(numbers(50)), -numbers(50))


def test_the_objects_of_dpctls_interface_pickle(queue, kernel):
    store, again = pickle.loads(pickle.dumps((kernel("store<int>"), queue)))
    out = candor.zeros(1, "i4", again)
    again.submit(store, [out, 5], [1])
    assert (int(out), again.sycl_device) == (5, queue.sycl_device)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: AXPY(1, numbers(3), numbers(4)), "the shapes do not broadcast: `x` has (3,), `y` has (4,)"),
        (lambda: AXPY(1, numbers(3)), "`axpy` takes 3 arguments (a, x, y), and is given 2"),
        (lambda: AXPY(1, numbers(2, 3), 1, out=numbers(3)), "`out` is written to, so it cannot be broadcast"),
        (lambda: AXPY(1, numbers(3), "text"), "an argument is a str"),
        (lambda: SHIFT(numbers(3), numbers(3, 3)), "`a` has 2 dimensions, and is given the shape (3,)"),
        (lambda: SHIFT(numbers(3, 3), numbers(3, 3, dtype="f8")), "needs elements of float32"),
        (lambda: SUM(numbers(3), axis=1), "axis=1 does not fit the shape (3,)"),
        (lambda: candor.elementwise("float f(float x) { return x; }")(np.ones(2)), "cannot hold its array's float64"),
        (lambda: candor.elementwise("T f(T x) {\n return y; }")(np.ones(2)), "f:2:9: error: use of undeclared"),
        (lambda: candor.elementwise("x * y"), "the source does not end with a whole function"),
        (lambda: candor.reduction("T f(T x) { return x; }", "a | b"), "has no identity"),
    ],
)
def test_a_mistake_is_explained_at_the_users_line(call, words):
    with pytest.raises(candor.CandorError) as caught:
        call()
    assert words in str(caught.value)
    assert caught.value.file == __file__
    assert caught.value.fixes


def test_line_endings_do_not_matter():
    source = "\ufeff#define ONE 1\r\n\r\ninline T next(const T& x)\r\n{\r\n  return x + ONE;\r\n};\r\n"
    assert candor.elementwise(source)(np.arange(2)).tolist() == [1, 2]


def test_the_array_interface_is_read():
    class Picture:
        cells = numbers(3, 4).T
        __array_interface__ = cells.__array_interface__

    assert_array_equal(AXPY(2, Picture(), 0), 2 * Picture.cells)

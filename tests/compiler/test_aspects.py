"""The aspects that a kernel needs come from the types in its source."""

FP64, ATOMIC64 = 7, 8

SOURCE = """
struct Pair { float x, y; };
Pair turn(Pair p) { return {-p.y, p.x}; }
float tenth(float x) {
  return x * 0.1;
}
template <class T> using Atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;
void f(sycl::queue q, Pair* p, float* x, long* n) {
  q.single_task<class Packed>([=] { *p = turn(*p); float half = 0.5; *x = half * sizeof(*x * 1.0); });
  q.single_task<class Guarded>([=] { if (!candor::is_device()) *x = tenth(*x); Atomic<float>(*x) += 1; });
  q.parallel_for<class Sum>(9, sycl::reduction(x, sycl::plus<>()), [](auto, auto& sum) { sum += sycl::sinpi(1.F); });
  q.single_task<class Literal>([=] { *x = tenth(*x); });
  q.single_task<class Wide>([=] { ++Atomic<long>(*n); });
}
"""


def test_each_is_found_with_the_line_that_needs_it(shop):
    shop.compile("-c", shop.write("a.cpp", SOURCE))
    ((_, kernels),) = shop.images_in("a.o")
    uses = {facts["name"]: [tuple(use.values()) for use in facts["used_aspects"]] for facts in kernels}
    assert uses == {
        "Packed": [],
        "Guarded": [],
        "Sum": [],
        "Literal": [(FP64, "a.cpp", 7)],
        "Wide": [(ATOMIC64, "a.cpp", 15)],
    }

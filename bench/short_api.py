"""Times four small workloads: `short_api.py candor|numba|cupy cpu|cuda`. CuPy has builders for two of them."""

import math
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

Workloads = dict[str, Callable[..., Any]]


def with_candor() -> Workloads:
    import candor

    blur = candor.kernel("""void blur(index_t i, index_t j, view<const T, 2> a, view<T, 2> out) {
        T sum = 0;
        for (int y = 0; y < 3; ++y) for (int x = 0; x < 3; ++x) sum += a(i + y, j + x);
        out(i, j) = sum / 9; }""")
    nbody = candor.kernel("""void nbody(index_t i, view<const T, 2> p, view<T, 2> v, T dt) {
        T ax = 0, ay = 0, az = 0;
        for (index_t j = 0; j < p.shape[0]; ++j) {
            T x = p(j, 0) - p(i, 0), y = p(j, 1) - p(i, 1), z = p(j, 2) - p(i, 2), r = x * x + y * y + z * z + T(1e-3);
            T pull = 1 / (r * sqrt(r));
            ax += x * pull, ay += y * pull, az += z * pull; }
        v(i, 0) += dt * ax, v(i, 1) += dt * ay, v(i, 2) += dt * az; }""")
    squares = candor.reduction("T square(T x) { return x * x; }")
    swish = candor.elementwise("T swish(T x, T y) { return x * y / (1 + exp(-x)); }")
    return {"blur": blur, "nbody": nbody, "squares": squares, "swish": swish}


def with_numba() -> Workloads:
    numba: Any = __import__("numba")
    single = np.float32

    def blur(a: Any, out: Any) -> None:
        for i in numba.prange(out.shape[0]):
            for j in range(out.shape[1]):
                total = single(0)
                for y in range(3):
                    for x in range(3):
                        total += a[i + y, j + x]
                out[i, j] = total / single(9)

    def nbody(p: Any, v: Any, dt: float) -> None:
        for i in numba.prange(len(p)):
            ax = ay = az = single(0)
            for j in range(len(p)):
                x, y, z = p[j, 0] - p[i, 0], p[j, 1] - p[i, 1], p[j, 2] - p[i, 2]
                r = x * x + y * y + z * z + single(1e-3)
                pull = single(1) / (r * np.sqrt(r))
                ax, ay, az = ax + x * pull, ay + y * pull, az + z * pull
            v[i, 0], v[i, 1], v[i, 2] = v[i, 0] + dt * ax, v[i, 1] + dt * ay, v[i, 2] + dt * az

    def squares(a: Any) -> Any:
        total = single(0)
        for i in numba.prange(len(a)):
            total += a[i] * a[i]
        return total

    def swish(x: Any, y: Any) -> Any:
        return x * y / (single(1) + math.exp(-x))

    # With fast math, Numba may reorder a sum and so use vectors for it.
    loops = {each.__name__: numba.njit(parallel=True, fastmath=True)(each) for each in (blur, nbody, squares)}
    return loops | {"swish": numba.vectorize(["f4(f4, f4)"], target="parallel", fastmath=True)(swish)}


def with_cupy() -> Workloads:
    import cupy

    squares = cupy.ReductionKernel("T x", "T y", "x * x", "a + b", "y = a", "0", "squares")
    return {
        "squares": squares,
        "swish": cupy.ElementwiseKernel("T x, T y", "T z", "z = x * y / (1 + exp(-x))", "swish"),
    }


def main(package: str, device: str) -> None:
    library: Any = __import__("cupy") if device == "cuda" else np
    finish = library.cuda.runtime.deviceSynchronize if device == "cuda" else int

    def random(*shape: int) -> Any:
        return library.asarray(np.random.default_rng(0).random(shape, np.float32))

    x, y = random(1 << (26 if device == "cuda" else 23)), random(1 << (26 if device == "cuda" else 23))
    arguments = {
        "blur": (random(2050, 2050), random(2048, 2048)),
        "nbody": (random(4096, 3), random(4096, 3), 0.01),
        "squares": (x,),
        "swish": (x, y),
    }
    workloads = {"candor": with_candor, "numba": with_numba, "cupy": with_cupy}[package]()
    np.testing.assert_allclose(float(workloads["squares"](x)), float(library.dot(x.astype("f8"), x)), rtol=1e-2)
    np.testing.assert_allclose(float(workloads["swish"](x, y)[7]), float(x[7] * y[7] / (1 + library.exp(-x[7]))), 1e-5)
    for name, workload in workloads.items():
        times = []
        for _ in range(8):
            start = time.perf_counter()
            for _ in range(10):
                workload(*arguments[name])
            finish()
            times.append((time.perf_counter() - start) / 10)
        print(name, min(times))


if __name__ == "__main__":
    main(*sys.argv[1:])

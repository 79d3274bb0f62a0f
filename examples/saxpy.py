"""Compiles a kernel, and runs it on the best device."""

import candor
import numpy as np

saxpy = candor.kernel("void saxpy(index_t i, T a, view<const T> x, view<T> y) { y[i] += a * x[i]; }")

count = 1 << 20
x, y = candor.asarray(np.full(count, 3, np.float32)), candor.asarray(np.ones(count, np.float32))
saxpy(2, x, y)
print(f"{np.count_nonzero(np.asarray(y) == 7)} of {count} results are right, on {y.device.name}")

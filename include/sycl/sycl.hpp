// SYCL 2020, as Candor implements it.
#pragma once

#include <candor/is_device.hpp>
#include <sycl/accessor.hpp>
#include <sycl/atomic.hpp>
#include <sycl/buffer.hpp>
#include <sycl/builtins/geometric.hpp>
#include <sycl/detail/spirv_builtins.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/ext/extensions.hpp>
#include <sycl/group_algorithms.hpp>
#include <sycl/image.hpp>
#include <sycl/interop.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/khr/group_interface.hpp>
#include <sycl/khr/split_headers/version.hpp>
#include <sycl/opencl_types.hpp>
#include <sycl/queue.hpp>
#include <sycl/reduction.hpp>
#include <sycl/stream.hpp>
#include <sycl/usm_allocator.hpp>

// Candor does not need these, but programs written for other implementations count on getting them from here.
#include <algorithm>
#include <cassert>
#include <cstring>
#include <iostream>

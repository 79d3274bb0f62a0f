// This header provides all of SYCL 2020, and the extensions that DPC++ provides with it.
#pragma once

#include <sycl/detail/hide_user_macros.hpp>

#include <candor/is_device.hpp>
#include <sycl/accessor.hpp>
#include <sycl/atomic.hpp>
#include <sycl/buffer.hpp>
#include <sycl/builtins/geometric.hpp>
#include <sycl/detail/implied_headers.hpp>
#include <sycl/detail/spirv_builtins.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/ext/extensions.hpp>
#include <sycl/group_algorithms.hpp>
#include <sycl/image.hpp>
#include <sycl/info/deprecated.hpp>
#include <sycl/interop.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/khr/group_interface.hpp>
#include <sycl/khr/split_headers/version.hpp>
#include <sycl/opencl_types.hpp>
#include <sycl/queue.hpp>
#include <sycl/reduction.hpp>
#include <sycl/stream.hpp>
#include <sycl/usm_allocator.hpp>

CANDOR_RESTORE_USER_MACROS

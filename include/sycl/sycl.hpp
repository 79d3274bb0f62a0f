// SYCL 2020, as Candor implements it.
#pragma once

#if __cplusplus < 201703L
#error "SYCL 2020 needs C++17 or later: pass -std=c++17"
#endif

#ifndef SYCL_LANGUAGE_VERSION
#define SYCL_LANGUAGE_VERSION 202012L
#endif
#define SYCL_IMPLEMENTATION_CANDOR 1

#define SYCL_FEATURE_SET_FULL 1

#define SYCL_KHR_DEFAULT_CONTEXT 1
#define SYCL_KHR_GROUP_INTERFACE 1
#define SYCL_KHR_MAX_WORK_GROUP_QUERIES 1
#define SYCL_KHR_STATIC_ADDRSPACE_CAST 1
#define SYCL_KHR_WORK_ITEM_QUERIES 1

#define SYCL_EXT_ONEAPI_DEFAULT_CONTEXT 1
#define SYCL_EXT_ONEAPI_ENQUEUE_BARRIER 1
#define SYCL_EXT_ONEAPI_FILTER_SELECTOR 1
#define SYCL_EXT_ONEAPI_FREE_FUNCTION_KERNELS 1
#define SYCL_EXT_ONEAPI_FREE_FUNCTION_QUERIES 1
#define SYCL_EXT_ONEAPI_KERNEL_COMPILER 1
#define SYCL_EXT_ONEAPI_KERNEL_COMPILER_OPENCL 1
#define SYCL_EXT_ONEAPI_KERNEL_COMPILER_SPIRV 1
#define SYCL_EXT_ONEAPI_RAW_KERNEL_ARG 1
#define SYCL_EXT_ONEAPI_WORK_GROUP_MEMORY 1

/// Lets kernels in other source files call a function.
#ifdef __clang__
#define SYCL_EXTERNAL __attribute__((annotate("candor.external")))
#else
#define SYCL_EXTERNAL
#endif

#include <candor/is_device.hpp>
#include <sycl/accessor.hpp>
#include <sycl/atomic.hpp>
#include <sycl/buffer.hpp>
#include <sycl/builtins/geometric.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/ext/oneapi/filter_selector.hpp>
#include <sycl/ext/oneapi/free_function_kernel.hpp>
#include <sycl/ext/oneapi/kernel_compiler.hpp>
#include <sycl/group_algorithms.hpp>
#include <sycl/image.hpp>
#include <sycl/interop.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/khr/groups.hpp>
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

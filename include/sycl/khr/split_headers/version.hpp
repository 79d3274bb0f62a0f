// This header defines the version macros and the feature macros.
#pragma once

#include <sycl/backend.hpp>
#include <sycl/ext/feature_macros.hpp>

#if __cplusplus < 201703L
#error "SYCL 2020 needs C++17 or later: pass -std=c++17"
#endif

#ifndef SYCL_LANGUAGE_VERSION
#define SYCL_LANGUAGE_VERSION 202012L
#endif
#define SYCL_IMPLEMENTATION_CANDOR 1

// Libraries choose between older and newer spellings by DPC++'s version macros. These values are those of its 2025
// series.
// NOLINTBEGIN(bugprone-reserved-identifier)
#define __SYCL_COMPILER_VERSION 20250101
#define __LIBSYCL_MAJOR_VERSION 8
#define __LIBSYCL_MINOR_VERSION 0
#define __LIBSYCL_PATCH_VERSION 0
// NOLINTEND(bugprone-reserved-identifier)

#define SYCL_DEVICE_COPYABLE 1
#define SYCL_FEATURE_SET_FULL 1

#define SYCL_KHR_DEFAULT_CONTEXT 1
#define SYCL_KHR_DYNAMIC_ADDRSPACE_CAST 1
#define SYCL_KHR_GROUP_INTERFACE 1
#define SYCL_KHR_MAX_WORK_GROUP_QUERIES 1
#define SYCL_KHR_QUEUE_EMPTY_QUERY 1
#define SYCL_KHR_QUEUE_FLUSH 1
#define SYCL_KHR_SPLIT_HEADERS 1
#define SYCL_KHR_STATIC_ADDRSPACE_CAST 1
#define SYCL_KHR_WORK_ITEM_QUERIES 1

// This pragma makes the plugin add the source of the device parse to the output of -E.
#ifdef __SYCL_SINGLE_SOURCE__
#pragma candor_device_parse
#endif

/// Lets kernels in other source files call a function.
#ifdef __clang__
#define SYCL_EXTERNAL __attribute__((annotate("candor.external")))
#else
#define SYCL_EXTERNAL
#endif

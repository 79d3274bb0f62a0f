#pragma once

#include <sycl/khr/split_headers/version.hpp>
#include <sycl/usm_allocator.hpp>

#pragma once

#include <sycl/half.hpp>
#include <sycl/khr/split_headers/version.hpp>

#pragma once

#include <sycl/builtins/elementwise.hpp>
#include <sycl/khr/split_headers/version.hpp>

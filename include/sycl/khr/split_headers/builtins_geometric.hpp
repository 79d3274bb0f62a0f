#pragma once

#include <sycl/builtins/geometric.hpp>
#include <sycl/khr/split_headers/version.hpp>

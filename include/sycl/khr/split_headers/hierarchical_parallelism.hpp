#pragma once

#include <sycl/hierarchical.hpp>
#include <sycl/khr/split_headers/version.hpp>

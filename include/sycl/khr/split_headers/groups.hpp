#pragma once

#include <sycl/group_functions.hpp>
#include <sycl/khr/split_headers/version.hpp>

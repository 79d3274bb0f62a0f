#pragma once

#include <sycl/context.hpp>
#include <sycl/khr/split_headers/version.hpp>

#pragma once

#include <sycl/device.hpp>
#include <sycl/khr/split_headers/version.hpp>

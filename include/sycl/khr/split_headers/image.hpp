#pragma once

#include <sycl/image.hpp>
#include <sycl/khr/split_headers/version.hpp>

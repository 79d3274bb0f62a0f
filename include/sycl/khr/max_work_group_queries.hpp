#pragma once

#include <sycl/khr/split_headers/device.hpp>

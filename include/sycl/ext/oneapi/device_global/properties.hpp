// Code written for DPC++ includes this path.
#pragma once

#include <sycl/ext/oneapi/device_global/device_global.hpp>

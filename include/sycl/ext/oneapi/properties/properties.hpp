// Code written for DPC++ includes this path.
#pragma once

#include <sycl/ext/oneapi/properties.hpp>

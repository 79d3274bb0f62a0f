// Code written for DPC++ includes this path.
#pragma once

#include <sycl/ext/oneapi/experimental/non_uniform_groups.hpp>

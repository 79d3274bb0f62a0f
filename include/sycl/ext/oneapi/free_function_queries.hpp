// Code written for DPC++ includes this path.
#pragma once

#include <sycl/ext/oneapi/this_work_item.hpp>

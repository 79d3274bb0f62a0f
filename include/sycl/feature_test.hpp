// Code written for DPC++ includes this path.
#pragma once

#include <sycl/khr/split_headers/version.hpp>

#pragma once

#include <sycl/khr/split_headers/multi_ptr.hpp>

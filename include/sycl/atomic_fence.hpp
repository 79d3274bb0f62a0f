// Code written for DPC++ includes this path.
#pragma once

#include <sycl/atomic_ref.hpp>

#pragma once

#include "doctor/reports.hpp"

namespace candor::doctor {

/// Runs a kernel on the default device: on a buffer, and on each kind of USM that the device offers.
Outcome run_kernels();

} // namespace candor::doctor

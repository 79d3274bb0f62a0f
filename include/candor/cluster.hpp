// This header selects a device for each process of a job that a launcher such as mpirun or srun starts.
#pragma once

#include <sycl/device_selector.hpp>

namespace candor {

/// This selector gives each rank on a machine its own GPU. It considers the devices that have the same backend and
/// score as the default device, and takes the one at `local rank % count`. Outside a job, it acts as the default
/// selector.
inline constexpr detail::aspect_filter local_rank_selector_v{0, 0, true};

} // namespace candor

// For programs that a launcher such as mpirun or srun starts several times.
#pragma once

#include <sycl/device_selector.hpp>

namespace candor {

/// Gives each rank on a machine its own GPU: of the devices that are as good as the default one and of its backend, it
/// takes number `local rank % count`. Outside a job, it is the default selector.
inline constexpr detail::aspect_filter local_rank_selector_v{0, 0, true};

} // namespace candor

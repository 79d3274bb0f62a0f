// Derives the model that format/access_model.hpp describes.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Returns the accesses through captures whose addresses and conditions follow from the launch's arguments alone.
AccessModel find_certain_accesses(const Job& job);

} // namespace candor::lower

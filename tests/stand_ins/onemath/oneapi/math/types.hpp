#pragma once

namespace oneapi::math {
enum class transpose { nontrans, trans };
} // namespace oneapi::math

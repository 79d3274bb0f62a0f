// Included before a program, this gives it a device parse.
#pragma once

#ifdef __SYCL_DEVICE_ONLY__
inline constexpr bool for_a_device = true;
#else
inline constexpr bool for_a_device = false;
#endif

#pragma once

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

__dpctl_give DPCTLSyclDeviceSelectorRef DPCTLDefaultSelector_Create(void);
__dpctl_give DPCTLSyclDeviceSelectorRef DPCTLCPUSelector_Create(void);
__dpctl_give DPCTLSyclDeviceSelectorRef DPCTLGPUSelector_Create(void);
__dpctl_give DPCTLSyclDeviceSelectorRef DPCTLAcceleratorSelector_Create(void);

/* See `sycl::ext::oneapi::filter_selector`. */
__dpctl_give DPCTLSyclDeviceSelectorRef DPCTLFilterSelector_Create(const char* filters);

void DPCTLDeviceSelector_Delete(__dpctl_take DPCTLSyclDeviceSelectorRef selector);

/* Negative for a device that it would never choose. */
int DPCTLDeviceSelector_Score(DPCTLSyclDeviceSelectorRef selector, DPCTLSyclDeviceRef device);

DPCTL_C_EXTERN_C_END

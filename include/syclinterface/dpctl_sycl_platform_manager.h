#pragma once

#include "dpctl_sycl_enum_types.h"
#include "dpctl_sycl_types.h"
#include "dpctl_vector.h"

DPCTL_C_EXTERN_C_BEGIN

DPCTL_DECLARE_VECTOR(Platform)

/* Verbosity 0 gives one line, 1 the platform's details, and 2 its devices' too. */
__dpctl_give const char* DPCTLPlatformMgr_GetInfo(DPCTLSyclPlatformRef platform, size_t verbosity);
void DPCTLPlatformMgr_PrintInfo(DPCTLSyclPlatformRef platform, size_t verbosity);

DPCTL_C_EXTERN_C_END

#pragma once

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

/* Of the Clang that Candor was built with. */
__dpctl_give const char* DPCTLService_GetDPCPPVersion(void);

/* As in a dpctl that is built without glog, these do nothing: DPCTL_VERBOSITY prints to stderr. */
void DPCTLService_InitLogger(const char* program, const char* folder);
void DPCTLService_ShutdownLogger(void);

DPCTL_C_EXTERN_C_END

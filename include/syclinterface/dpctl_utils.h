#pragma once

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

void DPCTLCString_Delete(__dpctl_take const char* array);
void DPCTLSize_t_Array_Delete(__dpctl_take size_t* array);
void DPCTLInt_Array_Delete(__dpctl_take int* array);

DPCTL_C_EXTERN_C_END

#pragma once

#include "dpctl_sycl_types.h"

/* A list of handles, with copies of what is put in and taken out. */
#define DPCTL_DECLARE_VECTOR(Kind)                                                                                     \
  typedef struct DPCTL##Kind##Vector* DPCTL##Kind##VectorRef;                                                          \
  __dpctl_give DPCTL##Kind##VectorRef DPCTL##Kind##Vector_Create(void);                                                \
  __dpctl_give DPCTL##Kind##VectorRef DPCTL##Kind##Vector_CreateFromArray(size_t count,                                \
                                                                          DPCTLSycl##Kind##Ref* members);              \
  void DPCTL##Kind##Vector_Delete(__dpctl_take DPCTL##Kind##VectorRef list);                                           \
  void DPCTL##Kind##Vector_Clear(DPCTL##Kind##VectorRef list);                                                         \
  size_t DPCTL##Kind##Vector_Size(DPCTL##Kind##VectorRef list);                                                        \
  __dpctl_give DPCTLSycl##Kind##Ref DPCTL##Kind##Vector_GetAt(DPCTL##Kind##VectorRef list, size_t index);

#include "c_api/values.hpp"

using namespace candor::c_api;

void DPCTLCString_Delete(const char* array) { delete[] array; }
void DPCTLSize_t_Array_Delete(size_t* array) { delete[] array; }
void DPCTLInt_Array_Delete(int* array) { delete[] array; }
const char* DPCTLService_GetDPCPPVersion() {
  RETURN_GUARDED(new_string(candor::format("{}.{}.{}", __clang_major__, __clang_minor__, __clang_patchlevel__)));
}

void DPCTLService_InitLogger(const char*, const char*) {}
void DPCTLService_ShutdownLogger() {}

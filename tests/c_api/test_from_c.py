"""The C interface, from a C compiler."""

HELLO = """
void fail_at_exit(void) {
  printf("%d ", candor_last_failure() != NULL);
  DPCTLQueue_Wait(NULL);
  puts(candor_last_failure()->code);
}

int main(int count, char** arguments) {
  const DPCTLSyclDeviceRef device = DPCTLDevice_Create();
  const DPCTLSyclQueueRef queue = DPCTLQueue_CreateForDevice(device, NULL, 0);
  const DPCTLSyclContextRef context = DPCTLQueue_GetContext(queue);
  static char module[1 << 16];
  const size_t bytes = fread(module, 1, sizeof module, fopen(arguments[1], "rb"));
  const int factor = 6;
  const bool negate = true;
  const DPCTLSpecConst constants[] = {{7, sizeof factor, &factor}, {8, sizeof negate, &negate}};
  const DPCTLSyclKernelBundleRef bundle =
      DPCTLKernelBundle_CreateFromSpirv(context, device, module, bytes, NULL, 2, constants);
  if (!bundle) return atexit(fail_at_exit) || puts(candor_last_failure()->code) < 0;

  void* cell = DPCTLmalloc_shared(sizeof(int), queue);
  const DPCTLKernelArgType type = DPCTL_VOID_PTR;
  const size_t range[3] = {1};
  DPCTLEvent_Wait(DPCTLQueue_SubmitRange(DPCTLKernelBundle_GetKernel(bundle, "set"), queue, &cell, &type, 1, range, 1,
                                         NULL, 0));
  printf("%d %d", *(int*)cell, count);
}
"""

MODULE = """
OpCapability Addresses
OpCapability Kernel
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %set "set"
OpDecorate %factor SpecId 7
OpDecorate %negate SpecId 8
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 0
%pointer = OpTypePointer CrossWorkgroup %int
%signature = OpTypeFunction %void %pointer
%factor = OpSpecConstant %int 1
%negate = OpSpecConstantFalse %bool
%set = OpFunction %void None %signature
%cell = OpFunctionParameter %pointer
%start = OpLabel
%negative = OpSNegate %int %factor
%value = OpSelect %int %negate %negative %factor
OpStore %cell %value
OpReturn
OpFunctionEnd
"""


def test_a_c_program_specializes_spirv_and_is_told_of_failures(shop, driver):
    include, lib = shop.build / "include", shop.build / "lib"
    headers = [*sorted(include.glob("syclinterface/*.h")), "candor/failure.h", "stdio.h", "stdlib.h"]
    shop.write("hello.c", HELLO, prelude="".join(f"#include <{header}>\n" for header in headers))
    flags = ["-std=c99", "-pedantic", "-Wall", "-Werror", f"-I{include}", f"-L{lib}", f"-Wl,-rpath,{lib}"]
    shop.run("cc", "hello.c", *flags, "-lcandor_c", "-o", "hello")
    shop.run("spirv-as", "--target-env", "spv1.2", shop.write("set.txt", MODULE, prelude=""), "-o", "set.spv")
    assert shop.run("./hello", "set.spv", **driver("intel")) == "-6 2"

    assert shop.run("./hello", "set.spv", **driver("cpu")) == "invalid-argument\n0 bad-handle\n"
    told = shop.attempt("./hello", "set.spv", DPCTL_VERBOSITY=" Error\r", **driver("cpu")).stderr
    assert told.startswith("[ERR] DPCTLKernelBundle_CreateFromSpirv: cpu backend: cpu:0 cannot build SPIR-V")

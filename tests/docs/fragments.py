"""Completes the examples that are not whole programs.

For each page, FRAGMENTS gives a file name, the code that surrounds the EXAMPLE, the commands to run, and their output.
"""

CPP = "candor++ -Wall -Werror main.cpp -o main"

MAIN = """#include <sycl/sycl.hpp>
#include <iostream>
int main() {{
sycl::queue queue;
{}
}}"""

ERRORS = """const auto retry = [](size_t size) { std::cout << size << ' '; };
const auto log = [](const std::string& json) { std::cout << json; };
try { queue.parallel_for(sycl::nd_range<1>(1 << 20, 1 << 20), [](sycl::nd_item<1>) {}); }
EXAMPLE"""

IS_DEVICE = """std::cerr.rdbuf(std::cout.rdbuf());
const auto both = [] { EXAMPLE };
queue.single_task(both).wait(); std::cout << "then "; both();"""

FROM_SOURCE = """float* cells = sycl::malloc_shared<float>(1024, queue);
cells[1023] = 21;
EXAMPLE
queue.wait(); std::cout << cells[1023];"""

DEVICE_GLOBAL = """#include <sycl/sycl.hpp>
#include <iostream>
EXAMPLE
int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  queue.single_task([] { counter = static_cast<int>(100 * weights[1]); });
  int value = 0;
  queue.copy(counter, &value).wait();
  std::cout << value;
}"""

CLUSTERS = """#include <candor/backends.hpp>
#include <iostream>
EXAMPLE
int main() { std::cout << candor::device_id(queue.get_device()); }"""

INTEROP = """#define CL_TARGET_OPENCL_VERSION 300
#include <sycl/backend/opencl.hpp>
#include <iostream>
int main() {
  sycl::queue queue;
  const sycl::context context = queue.get_context();
  const char* source = "kernel void scale(global int* cells, int factor) { cells[get_global_id(0)] *= factor; }";
  cl_program program = clCreateProgramWithSource(sycl::get_native<sycl::backend::opencl>(context), 1, &source, 0, 0);
  clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
  cl_kernel native_kernel = clCreateKernel(program, "scale", nullptr);
  sycl::buffer<int> buffer(8);
  sycl::host_accessor{buffer}[7] = 14;
  EXAMPLE
  std::cout << sycl::host_accessor(buffer)[7];
}"""

C_INTERFACE = """#include <candor/failure.h>
#include <syclinterface/dpctl_sycl_device_interface.h>
#include <syclinterface/dpctl_sycl_queue_interface.h>
#include <syclinterface/dpctl_sycl_usm_interface.h>
#include <stdio.h>
int main(void) {
  DPCTLSyclQueueRef queue = DPCTLQueue_CreateForDevice(DPCTLDevice_Create(), NULL, 0);
  DPCTLSyclKernelRef kernel = NULL;
  void* arguments[2] = {NULL};
  DPCTLKernelArgType types[2] = {DPCTL_VOID_PTR, DPCTL_VOID_PTR};
  size_t global[3] = {64}, local[3] = {8}, bytes = (size_t)1 << 60;
  EXAMPLE
}"""

ADAPTER = """EXAMPLE
int main() {
  uint32_t count = 0;
  std::puts(candor::adapter::entry<candor::adapter::acme::start>(&count)->detail);
}"""

MATRICES = """using namespace sycl::access;
auto* halves = sycl::malloc_shared<sycl::half>(256, queue);
auto* sums = sycl::malloc_shared<float>(256, queue);
std::fill_n(halves, 256, 3);
queue.parallel_for(sycl::nd_range<1>(16, 16), [=](sycl::nd_item<1> item) {
  const auto a = sycl::address_space_cast<address_space::global_space, decorated::no>(halves), b = a;
  const auto c = sycl::address_space_cast<address_space::global_space, decorated::no>(sums);
  EXAMPLE
}).wait();
std::cout << sums[255];"""

GRAPHS = """int* cell = sycl::malloc_shared<int>(1, queue);
*cell = 1;
EXAMPLE
std::cout << *cell;"""

FRAGMENTS = {
    "matrices": ("main.cpp", MAIN.format(MATRICES), f"{CPP} && ./main", "144"),
    "graphs": ("main.cpp", MAIN.format(GRAPHS), f"{CPP} && ./main", "15"),
    "errors": ("main.cpp", MAIN.format(ERRORS), f"{CPP} && ./main", "8192 {...group-too-large..."),
    "device-macro": ("main.cpp", MAIN.format(IS_DEVICE), f"{CPP} && ./main", "then on the host"),
    "extensions": ("main.cpp", DEVICE_GLOBAL, f"{CPP} && ./main", "50"),
    "from-source": ("main.cpp", MAIN.format(FROM_SOURCE), f"{CPP} && ./main", "42"),
    "clusters": (
        "main.cpp",
        CLUSTERS,
        f'{CPP} && STAND_IN_DEVICES=2 SLURM_LOCALID=1 "$CHECKOUT/tests/with-driver" cuda-stand-in ./main',
        "cuda:1",
    ),
    "interop": ("main.cpp", INTEROP, f'{CPP} -lOpenCL && "$CHECKOUT/tests/with-driver" intel ./main', "42"),
    "c-interface": (
        "main.c",
        C_INTERFACE,
        "cc -Wall -Werror main.c -Wl,--no-as-needed $(pkg-config --cflags --libs candor) -lcandor_c && ./a.out",
        "...[bad-handle]\n...[out-of-memory]",
    ),
    "python": (
        "main.py",
        "EXAMPLE",
        "python main.py > output && grep -Ex '512.0|2048.0' output && echo right",
        "right",
    ),
    "adding-a-backend": (
        "main.cpp",
        ADAPTER,
        'g++ -std=c++20 -I"$CHECKOUT/src" main.cpp && ./a.out',
        "libacme.so.1: cannot open shared object file...",
    ),
}

// Builds programs, and launches their kernels.
#include "adapter/opencl/session.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace candor::adapter::opencl {
namespace {

using Devices = std::span<const Device>;

void check_build(Result result, const char* call, Program program, Devices devices) {
  if (result == 0) return;
  std::string log;
  for (Device device : devices)
    if (program) log += get_text(clGetProgramBuildInfo, program, device, program_build_log);
  throw build_error(error_for(result, call), log.c_str());
}

void build(Program program, Devices devices, const char* options = "") {
  check_build(clBuildProgram.unchecked(program, devices.size(), devices.data(), options, nullptr, nullptr),
              clBuildProgram.name, program, devices);
}

/// Without this option, a driver's division and square root of floats may be off by 3 units in the last place.
const char* options_for_lowered(Device device) {
  const bool can_round =
      get<Flags>(clGetDeviceInfo, device, device_single_fp_config) & fp_correctly_rounded_divide_sqrt;
  return can_round ? "-cl-fp32-correctly-rounded-divide-sqrt" : "";
}

void compile(Program program, Devices devices) {
  check_build(
      clCompileProgram.unchecked(program, devices.size(), devices.data(), "", 0, nullptr, nullptr, nullptr, nullptr),
      clCompileProgram.name, program, devices);
}

OwnedProgram link(Context context, std::span<const Program> objects, Devices devices, const char* options) {
  Result result = 0;
  OwnedProgram linked(clLinkProgram.unchecked(context, devices.size(), devices.data(), options, objects.size(),
                                              objects.data(), nullptr, nullptr, &result));
  check_build(result, clLinkProgram.name, linked, devices);
  return linked;
}

candor_program_state state_of(Program program, Device device) {
  const auto type = static_cast<int>(get<unsigned>(clGetProgramBuildInfo, program, device, program_binary_type));
  return type == binary_none         ? CANDOR_PROGRAM_INPUT
         : type == binary_executable ? CANDOR_PROGRAM_EXECUTABLE
                                     : CANDOR_PROGRAM_OBJECT;
}

void set_parameter(const candor_session_t& session, Kernel kernel, unsigned index, const candor_parameter& parameter,
                   std::vector<OwnedMemory>& parts) {
  if (parameter.kind == CANDOR_PARAMETER_UNSET) return;
  if (parameter.kind != CANDOR_PARAMETER_MEMORY) return clSetKernelArg(kernel, index, parameter.bytes, parameter.value);
  const candor_place& place = parameter.memory;
  if (!place.memory && place.offset != 0)
    return (session.usm ? session.usm->clSetKernelArgMemPointerINTEL : clSetKernelArgSVMPointer)(kernel, index,
                                                                                                 pointer_to(place));
  Memory memory =
      place.offset == 0 ? native(place.memory) : Memory(parts.emplace_back(part_of(place, parameter.bytes)));
  clSetKernelArg(kernel, index, sizeof(Memory), static_cast<const void*>(&memory));
}

/// Returns `candor_kernel_info::pointees`, but only for a program from source. SPIR-V often declares every pointer as a
/// pointer to bytes.
const char* pointees_of(Kernel kernel, Program program, unsigned parameter_count) {
  if (get_text(clGetProgramInfo, program, program_source).empty()) return nullptr;
  std::string all;
  for (unsigned index = 0; index < parameter_count; ++index) {
    int space = 0;
    if (!clGetKernelArgInfo.is_true(kernel_arg_info_not_available, kernel, index, kernel_arg_address_qualifier,
                                    sizeof space, &space, nullptr))
      return nullptr;
    const std::string type = get_text(clGetKernelArgInfo, kernel, index, kernel_arg_type_name);
    if (type.ends_with('*') && (space == kernel_arg_address_global || space == kernel_arg_address_constant)) {
      const auto qualifiers = get<Flags>(clGetKernelArgInfo, kernel, index, kernel_arg_type_qualifier);
      if (space == kernel_arg_address_constant || (qualifiers & kernel_arg_type_const) != 0) all += "const ";
      all.append(type, 0, type.size() - 1);
    }
    all += ';';
  }
  return intern(all);
}

} // namespace

void kernel_adopt(candor_session session, candor_kernel adopted, candor_kernel_info* info) {
  auto* kernel = reinterpret_cast<Kernel>(adopted);
  check_context(*session, get<Context>(clGetKernelInfo, kernel, kernel_context), "cl_kernel");
  const unsigned yes = 1;
  // A closure, or the memory that it points to, may hold any USM pointer.
  for (const int kind : {kernel_reaches_host_usm, kernel_reaches_device_usm, kernel_reaches_shared_usm})
    if (session->usm) clSetKernelExecInfo(kernel, kind, sizeof yes, &yes);

  const auto required =
      get<std::array<size_t, 3>>(clGetKernelWorkGroupInfo, kernel, session->device, kernel_compile_work_group_size);
  *info = {.max_group_size = static_cast<uint32_t>(
               get<size_t>(clGetKernelWorkGroupInfo, kernel, session->device, kernel_work_group_size)),
           .private_bytes = get<uint64_t>(clGetKernelWorkGroupInfo, kernel, session->device, kernel_private_mem_size),
           .program = as_native(get<Program>(clGetKernelInfo, kernel, kernel_program)),
           .parameter_count = get<int32_t>(clGetKernelInfo, kernel, kernel_num_args),
           .name = intern(get_text(clGetKernelInfo, kernel, kernel_function_name))};
  std::ranges::copy(required, info->required_local);
  info->pointees = pointees_of(kernel, reinterpret_cast<Program>(info->program), info->parameter_count);
}

void kernel_load(candor_session session, const void* binary, uint64_t bytes, const char*, const char* entry,
                 candor_kernel* kernel, candor_kernel_info* info) {
  OwnedProgram program(binary ? clCreateProgramWithIL(session->context, binary, bytes)
                              : clCreateProgramWithBuiltInKernels(session->context, 1, &session->device, entry));
  try {
    if (binary)
      build(program, {&session->device, 1}, options_for_lowered(session->device));
    else if (is_pocl(session->device)) // Only PoCL needs its built-in kernels to be built.
      build(program, {&session->device, 1});
  } catch (Error& error) {
    if (!binary)
      error.detail += "\nPoCL builds it from share/pocl/common_builtin_kernels.cl, which some packages leave out";
    throw;
  }
  OwnedKernel made(clCreateKernel(program, entry));
  kernel_adopt(session, reinterpret_cast<candor_kernel>(Kernel(made)), info);
  info->program = as_native(Program(program));
  *kernel = reinterpret_cast<candor_kernel>(Kernel(made));
  session->own(session->programs, std::move(program));
  session->own(session->kernels, std::move(made));
}

void program_from_source(candor_session session, candor_language language, const void* source, uint64_t bytes,
                         const char* options, candor_native* program, const char** log) {
  const auto* text = static_cast<const char*>(source);
  OwnedProgram made(language == CANDOR_LANGUAGE_SPIRV ? clCreateProgramWithIL(session->context, source, bytes)
                                                      : clCreateProgramWithSource(session->context, 1, &text, &bytes));
  const std::string own_options = language == CANDOR_LANGUAGE_SPIRV ? "" : "-cl-kernel-arg-info ";
  build(made, {&session->device, 1}, (own_options + options).c_str());
  *log = copy_for_thread(get_text(clGetProgramBuildInfo, Program(made), session->device, program_build_log));
  *program = as_native(made.release());
}

void kernel_named(candor_native program, const char* name, candor_native* kernel) {
  Result result = 0;
  *kernel = as_native(clCreateKernel.unchecked(reinterpret_cast<Program>(program), name, &result));
  if (result != 0 && result != invalid_kernel_name) throw error_for(result, clCreateKernel.name);
}

void program_build(candor_session session, const candor_native* natives, uint32_t count, candor_program_state state,
                   candor_native* result) {
  const std::span programs(reinterpret_cast<const Program*>(natives), count);
  const std::vector<Device> devices = get_list<Device>(clGetContextInfo, session->context, context_devices);
  for (Program program : programs) {
    check_context(*session, get<Context>(clGetProgramInfo, program, program_context), "cl_program");
    const candor_program_state now = state_of(program, session->device);
    if (now > state)
      throw Error{CANDOR_ERROR_INVALID, "the cl_program is already built further than the bundle's state"};
    if (now != CANDOR_PROGRAM_INPUT || state == CANDOR_PROGRAM_INPUT) continue;
    count == 1 && state == CANDOR_PROGRAM_EXECUTABLE ? build(program, devices) : compile(program, devices);
  }
  if (count == 1 && state_of(programs[0], session->device) == state) {
    clRetainProgram(programs[0]);
    *result = natives[0];
    return;
  }
  const char* options = state == CANDOR_PROGRAM_OBJECT ? "-create-library" : "";
  *result = as_native(link(session->context, programs, devices, options).release());
}

void launch(candor_stream stream, const candor_launch* launch) {
  const candor_session_t& session = stream->session;
  auto* kernel = reinterpret_cast<Kernel>(launch->kernel);
  const bool any_size = launch->local[0] == 0;
  std::array<size_t, 3> global{};
  std::array<size_t, 3> local{};
  for (int axis = 0; axis < 3; ++axis) {
    local[axis] = launch->local[axis];
    global[axis] = launch->groups[axis] * (any_size ? 1 : local[axis]);
  }

  const std::lock_guard lock(mutex_of(launch->kernel));
  std::vector<OwnedMemory> parts;
  set_parameters(*launch, [&](unsigned index, const candor_parameter& parameter) {
    set_parameter(session, kernel, index, parameter, parts);
  });
  if (!session.usm && session.svm)
    if (const std::vector<uintptr_t> live = session.allocations.starts(); !live.empty())
      clSetKernelExecInfo(kernel, kernel_svm_pointers, live.size() * sizeof(void*), live.data());
  stream->enqueue([&](Queue queue, Event* done) {
    clEnqueueNDRangeKernel(queue, kernel, launch->dimensions, nullptr, global.data(), any_size ? nullptr : local.data(),
                           0, nullptr, done);
  });
}

} // namespace candor::adapter::opencl

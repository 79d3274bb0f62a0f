/* Converts between the objects of the Python package and the handles of the C interface, for extensions in C.
 *
 * Call import_dpctl() in each source file before you use anything else, and test PyErr_Occurred(). All functions need
 * the GIL. A handle from a `Get` function belongs to its object. A `Make` function copies the handle that it is given,
 * and returns a new reference. After a failure, each returns null or 0 with a Python exception set. */
#pragma once

#include "syclinterface/dpctl_sycl_types.h"

#include <Python.h>

/* X(name, module) */
#define CANDOR_PYTHON_CLASSES(X)                                                                                       \
  X(SyclContext, "candor")                                                                                             \
  X(SyclDevice, "candor")                                                                                              \
  X(SyclEvent, "candor")                                                                                               \
  X(SyclQueue, "candor")                                                                                               \
  X(SyclKernel, "candor.compiler")                                                                                     \
  X(SyclKernelBundle, "candor.compiler")                                                                               \
  X(_Memory, "candor.memory._usm")                                                                                     \
  X(MemoryUSMDevice, "candor.memory")                                                                                  \
  X(MemoryUSMHost, "candor.memory")                                                                                    \
  X(MemoryUSMShared, "candor.memory")

/* NOLINTBEGIN: this is C, with the names of dpctl. */
#define CANDOR_DECLARE(name, module)                                                                                   \
  struct Py##name##Object;                                                                                             \
  static PyObject* candor_class_##name;
CANDOR_PYTHON_CLASSES(CANDOR_DECLARE)
#undef CANDOR_DECLARE

#define PySyclContextType (*(PyTypeObject*)candor_class_SyclContext)
#define PySyclDeviceType (*(PyTypeObject*)candor_class_SyclDevice)
#define PySyclEventType (*(PyTypeObject*)candor_class_SyclEvent)
#define PySyclQueueType (*(PyTypeObject*)candor_class_SyclQueue)
#define PySyclKernelType (*(PyTypeObject*)candor_class_SyclKernel)
#define PySyclKernelBundleType (*(PyTypeObject*)candor_class_SyclKernelBundle)
#define Py_MemoryType (*(PyTypeObject*)candor_class__Memory)
#define PyMemoryUSMDeviceType (*(PyTypeObject*)candor_class_MemoryUSMDevice)
#define PyMemoryUSMHostType (*(PyTypeObject*)candor_class_MemoryUSMHost)
#define PyMemoryUSMSharedType (*(PyTypeObject*)candor_class_MemoryUSMShared)

/* Returns a new reference to a member of a module. */
static inline PyObject* candor_import(const char* module, const char* name) {
  PyObject* imported = PyImport_ImportModule(module);
  PyObject* member = imported ? PyObject_GetAttrString(imported, name) : NULL;
  Py_XDECREF(imported);
  return member;
}

static inline void import_dpctl(void) {
#define CANDOR_IMPORT(name, module)                                                                                    \
  if (!candor_class_##name && !(candor_class_##name = candor_import(module, #name))) return;
  CANDOR_PYTHON_CLASSES(CANDOR_IMPORT)
#undef CANDOR_IMPORT
}

/* Takes over the reference to a Python integer, which may be null, and returns the integer as an address. */
static inline void* candor_take_address(PyObject* number) {
  void* address = number ? PyLong_AsVoidPtr(number) : NULL;
  Py_XDECREF(number);
  return address;
}

/* Returns the handle of an object, or of the object in one of its attributes. */
static inline void* candor_handle_of(void* object, const char* attribute) {
  PyObject* owner = attribute ? PyObject_GetAttrString((PyObject*)object, attribute) : Py_NewRef((PyObject*)object);
  void* handle = owner ? candor_take_address(PyObject_CallMethod(owner, "addressof_ref", NULL)) : NULL;
  Py_XDECREF(owner);
  return handle;
}

/* Calls a function of candor._c_functions with a tuple, whose reference it takes over. */
static inline PyObject* candor_call(const char* name, PyObject* arguments) {
  PyObject* function = arguments ? candor_import("candor._c_functions", name) : NULL;
  PyObject* result = function ? PyObject_CallObject(function, arguments) : NULL;
  Py_XDECREF(function);
  Py_XDECREF(arguments);
  return result;
}

#define CANDOR_DEFINE_GET(Name)                                                                                        \
  static inline DPCTLSycl##Name##Ref Sycl##Name##_Get##Name##Ref(struct PySycl##Name##Object* object) {                \
    return (DPCTLSycl##Name##Ref)candor_handle_of(object, NULL);                                                       \
  }
#define CANDOR_DEFINE_BOTH(Name)                                                                                       \
  CANDOR_DEFINE_GET(Name)                                                                                              \
  static inline struct PySycl##Name##Object* Sycl##Name##_Make(DPCTLSycl##Name##Ref handle) {                          \
    return (struct PySycl##Name##Object*)candor_call(                                                                  \
        "make_object", Py_BuildValue("(ON)", candor_class_Sycl##Name, PyLong_FromVoidPtr(handle)));                    \
  }
CANDOR_DEFINE_BOTH(Context)
CANDOR_DEFINE_BOTH(Device)
CANDOR_DEFINE_BOTH(Event)
CANDOR_DEFINE_BOTH(Queue)
CANDOR_DEFINE_BOTH(KernelBundle)
CANDOR_DEFINE_GET(Kernel)
#undef CANDOR_DEFINE_BOTH
#undef CANDOR_DEFINE_GET

static inline struct PySyclKernelObject* SyclKernel_Make(DPCTLSyclKernelRef handle, const char* name) {
  return (struct PySyclKernelObject*)candor_call("make_kernel",
                                                 Py_BuildValue("(Ny)", PyLong_FromVoidPtr(handle), name));
}

static inline DPCTLSyclUSMRef Memory_GetUsmPointer(struct Py_MemoryObject* memory) {
  return (DPCTLSyclUSMRef)candor_take_address(PyObject_GetAttrString((PyObject*)memory, "_pointer"));
}

static inline size_t Memory_GetNumBytes(struct Py_MemoryObject* memory) {
  return (size_t)candor_take_address(PyObject_GetAttrString((PyObject*)memory, "nbytes"));
}

static inline DPCTLSyclContextRef Memory_GetContextRef(struct Py_MemoryObject* memory) {
  return (DPCTLSyclContextRef)candor_handle_of(memory, "sycl_context");
}

static inline DPCTLSyclQueueRef Memory_GetQueueRef(struct Py_MemoryObject* memory) {
  return (DPCTLSyclQueueRef)candor_handle_of(memory, "sycl_queue");
}

/* Makes a view of USM, which keeps `owner` alive. */
static inline PyObject* Memory_Make(DPCTLSyclUSMRef address, size_t bytes, DPCTLSyclQueueRef queue, PyObject* owner) {
  return candor_call("make_memory", Py_BuildValue("(NNNO)", PyLong_FromVoidPtr(address), PyLong_FromSize_t(bytes),
                                                  PyLong_FromVoidPtr(queue), owner ? owner : Py_None));
}
/* NOLINTEND */

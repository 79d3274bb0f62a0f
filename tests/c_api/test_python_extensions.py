"""Extensions in C, Cython and pybind11, with the headers that have dpctl's names."""

import sys
import sysconfig

import pybind11
import pytest

pytestmark = pytest.mark.extended

IN_C = """#include <dpctl_capi.h>
#include <dpctl_sycl_interface.h>
static PyObject* device_of(PyObject* self, PyObject* queue) {
  if (!PyObject_TypeCheck(queue, &PySyclQueueType)) return PyErr_Format(PyExc_TypeError, "%R needs a queue", self);
  DPCTLSyclDeviceRef device = DPCTLQueue_GetDevice(SyclQueue_GetQueueRef((struct PySyclQueueObject*)queue));
  PyObject* made = (PyObject*)SyclDevice_Make(device);
  DPCTLDevice_Delete(device);
  return made;
}
static PyMethodDef functions[] = {{"device_of", device_of, METH_O, ""}, {0}};
static PyModuleDef module = {.m_base = PyModuleDef_HEAD_INIT, .m_name = "extension", .m_methods = functions};
PyMODINIT_FUNC PyInit_extension(void) {
  import_dpctl();
  return PyErr_Occurred() ? NULL : PyModule_Create(&module);
}"""

IN_CYTHON = """cimport dpctl
cimport dpctl.memory
from dpctl.sycl cimport unwrap_queue

def copy_of(dpctl.SyclQueue queue):
    unwrap_queue(queue.get_queue_ref()).wait()
    return dpctl.SyclQueue._create(dpctl.DPCTLQueue_Copy(queue.get_queue_ref()))

def first_byte(dpctl.memory._Memory memory):
    return (<char*>memory.get_data_ptr())[0]
"""

IN_PYBIND11 = """#include <dpctl4pybind11.hpp>
PYBIND11_MODULE(extension, module) {
  module.def("device_of", [](const sycl::queue& queue) { return queue.get_device(); });
  module.def("count", [](sycl::queue& queue, dpctl::memory::usm_memory memory) {
    const sycl::event done = queue.parallel_for(memory.get_nbytes(), [p = memory.get_pointer()](auto i) { p[i] = i; });
    return dpctl::utils::keep_args_alive(queue, {memory}, {done});
  });
  module.def("capsule", [](const sycl::queue& queue) { return py::capsule(new sycl::queue(queue), "SyclQueueRef"); });
  module.def("allocate", [](const sycl::queue& queue) {
    const std::shared_ptr<void> owner(sycl::malloc_shared(3, queue), [=](void* p) { sycl::free(p, queue); });
    return dpctl::memory::usm_memory(owner.get(), 3, queue, owner);
  });
}"""


def use(shop, compiler, source, statement):
    package = shop.build / "python/candor"
    folders = [f"-I{package}/include", f"-I{sysconfig.get_path('include')}", f"-I{pybind11.get_include()}"]
    shop.run(
        compiler, "-shared", "-fPIC", *folders, source, f"-L{package}", "-lDPCTLSyclInterface", "-o", "extension.so"
    )
    start = "import candor; candor.install_as_dpctl(); import extension; q = candor.SyclQueue(); "
    return shop.run(sys.executable, "-c", start + statement, ONEAPI_DEVICE_SELECTOR="cpu:*", PYTHONPATH=package.parent)


def test_c(shop):
    source = shop.write("extension.c", IN_C, prelude="")
    assert use(shop, "gcc", source, "print(extension.device_of(q) == q.sycl_device)") == "True\n"


def test_cython(shop):
    source = shop.write("extension.pyx", IN_CYTHON, prelude="")
    shop.run(sys.executable, "-m", "cython", "-3", "--cplus", f"-I{shop.build}/include", source)
    statement = (
        "m = candor.memory.MemoryUSMShared(1); m.memset(9); print(extension.copy_of(q) == q, extension.first_byte(m))"
    )
    assert use(shop, shop.compiler, "extension.cpp", statement) == "True 9\n"


def test_pybind11(shop):
    source = shop.write("extension.cpp", IN_PYBIND11, prelude="")
    statement = "m = extension.allocate(candor.SyclQueue(extension.capsule(q))); extension.count(q, m).wait(); "
    statement += "print(m.tobytes(), extension.device_of(q) == q.sycl_device)"
    assert use(shop, shop.compiler, source, statement) == "b'\\x00\\x01\\x02' True\n"

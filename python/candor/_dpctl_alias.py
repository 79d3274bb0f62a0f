"""Lets code that imports dpctl get Candor."""

import importlib
import sys

from ._errors import SyclRuntimeError, failure

# dpctl's names for the modules that Candor names otherwise.
_OTHER_NAMES = {
    "dpctl._sycl_context": "candor._sycl_device",
    "dpctl._sycl_platform": "candor._sycl_device",
    "dpctl.memory._memory": "candor.memory._usm",
    "dpctl.program._program": "candor.program",
}


def install_as_dpctl() -> None:
    """Makes `import dpctl`, `import dpctl.memory` and their kin give Candor's modules, for the rest of the process.

    Call it before any other package imports dpctl.
    """
    candor = sys.modules["candor"]
    if sys.modules.get("dpctl", candor) is not candor:
        raise failure(SyclRuntimeError, "dpctl has been imported already", "call install_as_dpctl() before that import")
    for name in "candor.compiler.utils", "candor.program.utils":
        importlib.import_module(name)
    own = {"dpctl" + name.removeprefix("candor"): name for name in sys.modules if name.partition(".")[0] == "candor"}
    sys.modules.update({alias: sys.modules[name] for alias, name in (own | _OTHER_NAMES).items()})

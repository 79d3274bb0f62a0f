"""Makes the toolchain that the portable packages carry, from a conda-forge environment.

It has Clang and LLVM, and a sysroot with the headers of glibc 2.28 and of libstdc++. A program links to stubs that
have only the symbols of manylinux_2_28, and takes the newer ones from libstdc++.a. So it runs with any system's own C++
library, as the programs of Red Hat's gcc-toolset do.
"""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from symbol_versions import drop_new_versions, stub_sources, weaken_imports

CONDA_TRIPLE = "x86_64-conda-linux-gnu"
TRIPLE = "x86_64-linux-gnu"

GLIBC = (
    "libc.so.6",
    "libm.so.6",
    "libpthread.so.0",
    "libdl.so.2",
    "librt.so.1",
    "libutil.so.1",
    "ld-linux-x86-64.so.2",
)
LLVM = {
    "bin/clang++": "bin/clang-22",
    "lib/libLLVM.so.22.1": "lib/libLLVM.so.22.1",
    "lib/libclang-cpp.so.22.1": "lib/libclang-cpp.so.22.1",
}
PACKAGES = (
    *("clang-22", "libllvm22", "lld", "zstd", "libzlib", "tbb", "fmt", "nlohmann_json", "cli11", "xxhash"),
    *("sysroot_linux-64", "kernel-headers_linux-64", "libstdcxx", "libgcc"),
)

# Clang's headers for other processors and languages.
FOREIGN_HEADERS = shutil.ignore_patterns(
    *(
        "arm*",
        "altivec.h",
        "vecintrin.h",
        "*hexagon*",
        "opencl-c*",
        "riscv*",
        "ppc_wrappers",
        "wasm*",
        "msa.h",
        "hlsl*",
    ),
    *("lasx*", "lsx*", "velintrin*", "*.modulemap"),
)

# Before glibc 2.34, threads and dlopen were in libraries of their own.
LINKER_SCRIPTS = {
    "libc.so": "GROUP(-l:libc.so.6 -l:libc_nonshared.a AS_NEEDED(-l:ld-linux-x86-64.so.2 -lpthread -ldl -lrt))",
    "libgcc_s.so": "GROUP(-l:libgcc_s.so.1 -lgcc)",
    f"../lib/gcc/{TRIPLE}/12/libstdc++.so": "INPUT(-l:libstdc++.so.6 -l:libstdc++.a)",
    **{f"{name.partition('.')[0]}.so": f"INPUT(-l:{name})" for name in GLIBC[1:-1]},
}

CONFIGURATION = f"""--target={TRIPLE}
-fuse-ld=lld
"--ld-path=<CFGDIR>/../../candor-lower"
$-Wl,--exclude-libs,libstdc++.a,--allow-shlib-undefined
"""

# Of Linux's own headers, the sysroot keeps these and what glibc includes.
LINUX_FOLDERS = ("drm", "linux", "misc", "mtd", "rdma", "sound", "video", "xen")
LINUX_HEADERS = ("linux/futex.h", "linux/mempolicy.h", "linux/mman.h", "linux/perf_event.h", "linux/version.h")


def _drop_linux_headers(headers: Path) -> None:
    unused = {path for folder in LINUX_FOLDERS for path in (headers / folder).rglob("*.h")}
    pending = [*(set(headers.rglob("*.h")) - unused), *(headers / name for name in LINUX_HEADERS)]
    while pending:
        unused.discard(header := pending.pop())
        pending += {headers / name.decode() for name in re.findall(rb"include\s*<(.*?)>", header.read_bytes())} & unused
    for header in unused:
        header.unlink()


class Toolchain:
    def __init__(self, environment: Path, folder: Path) -> None:
        self.environment, self.folder = environment, folder
        self.sysroot = folder / "sysroot"
        self.libraries = self.sysroot / "usr/lib64"
        self.glibc = environment / CONDA_TRIPLE / "sysroot"
        (self.gcc,) = (environment / "lib/gcc" / CONDA_TRIPLE).glob("12.*")

    def run(self, tool: str, *arguments: str | Path) -> None:
        subprocess.run([self.environment / "bin" / tool, *arguments], check=True)

    def copy_stripped(self, source: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        self.run(
            "llvm-strip", "--strip-debug" if target.suffix in (".a", ".o") else "--strip-all", source, "-o", target
        )

    def link(self, output: Path, script: str, *arguments: str | Path) -> None:
        with tempfile.NamedTemporaryFile("w") as file:
            print(script, file=file, flush=True)
            flags = ["-shared", "-s", "-fuse-ld=lld", f"-Wl,-soname,{output.name},--version-script={file.name}"]
            self.run("clang++", "--no-default-config", *flags, *arguments, "-o", output)

    def add_stub(self, library: Path) -> None:
        assembly, script = stub_sources(library)
        with tempfile.NamedTemporaryFile("w", suffix=".s") as file:
            print(assembly, file=file, flush=True)
            self.link(self.libraries / library.name, script, "-nostdlib", file.name)

    def add_sysroot(self) -> None:
        headers = self.sysroot / "usr/include"
        shutil.copytree(self.glibc / "usr/include", headers)
        _drop_linux_headers(headers)
        shutil.copytree(self.gcc / "include/c++", headers / "c++/12")
        (headers / "c++/12" / CONDA_TRIPLE).rename(headers / "c++/12" / TRIPLE)
        for name in "crtbegin.o", "crtbeginS.o", "crtend.o", "crtendS.o", "crtfastmath.o", "libgcc.a", "libstdc++.a":
            self.copy_stripped(self.gcc / name, self.sysroot / "usr/lib/gcc" / TRIPLE / "12" / name)
        # Most of libgcc is decimal floating point, which Clang does not have.
        libgcc = self.sysroot / "usr/lib/gcc" / TRIPLE / "12/libgcc.a"
        members = subprocess.check_output([self.environment / "bin/llvm-ar", "t", libgcc], text=True).split()
        self.run("llvm-ar", "d", libgcc, *(each for each in members if re.match(r"_?bid|.*_[sdt]d[._]", each)))
        for name in "crt1.o", "Scrt1.o", "crti.o", "crtn.o", "libc_nonshared.a":
            self.copy_stripped(self.glibc / "usr/lib64" / name, self.libraries / name)
        for name in GLIBC:
            self.add_stub(self.glibc / "lib64" / name)
        for name in "libstdc++.so.6", "libgcc_s.so.1":
            self.add_stub(self.environment / CONDA_TRIPLE / "lib" / name)
        for name, script in LINKER_SCRIPTS.items():
            (self.libraries / name).write_text(script + "\n")

    def add_llvm(self, tbb: Path) -> None:
        """Also writes a copy of oneTBB to `tbb`, which expects to lie beside the toolchain's folder."""
        for name in "lib/libz.so.1", "lib/libzstd.so.1":
            self.copy_stripped(self.environment / name, self.folder / name)
        copies = {self.folder / name: source for name, source in LLVM.items()} | {tbb: "lib/libtbb.so.12"}
        missing = set()
        for copy, source in copies.items():
            self.copy_stripped(self.environment / source, copy)
            missing |= drop_new_versions(copy)
            self.run("patchelf", "--add-needed", "libcandor-cxx.so", copy)
        self.run("patchelf", "--set-rpath", f"$ORIGIN/{self.folder.name}/lib", tbb)
        # LLVM reads XML only for the manifests of Windows programs, and libxml2 would bring 35 MB of ICU along.
        weaken_imports(self.folder / "lib/libLLVM.so.22.1", "xml")
        self.run("patchelf", "--remove-needed", "libxml2.so.16", self.folder / "lib/libLLVM.so.22.1")

        wanted = [f"-Wl,--undefined={name}" for name in sorted(missing)]
        script = f"{{ global: {'; '.join(sorted(missing))}; local: *; }};"
        flags = [f"--target={TRIPLE}", f"--sysroot={self.sysroot}", "-Wl,--undefined-version,--gc-sections,-z,defs"]
        self.link(self.folder / "lib/libcandor-cxx.so", script, *flags, *wanted)
        shutil.copytree(
            self.environment / "lib/clang/22/include", self.folder / "lib/clang/22/include", ignore=FOREIGN_HEADERS
        )
        (self.folder / "bin/clang++.cfg").write_text(CONFIGURATION)

    def add_licences(self) -> None:
        lines = ["These packages of conda-forge are the source of this folder, and of code in Candor's binaries."]
        for name in PACKAGES:
            (record,) = (self.environment / "conda-meta").glob(f"{name}-[0-9]*.json")
            package = json.loads(record.read_text())
            lines.append(f"{name} {package['version']}: {package['license']}")
            texts = Path(package["extracted_package_dir"], "info/licenses")
            if texts.exists():
                shutil.copytree(texts, self.folder / "licenses" / name)
        # GCC's packages install their exception instead, and do not repeat the licence that it amends.
        shutil.copy(self.environment / "share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION", self.folder / "licenses")
        shutil.copy("/usr/share/common-licenses/GPL-3", self.folder / "licenses")
        (self.folder / "licenses/README").write_text("\n".join(lines) + "\n")


def make_toolchain(environment: Path, folder: Path, tbb: Path) -> None:
    toolchain = Toolchain(environment, folder)
    toolchain.add_sysroot()
    toolchain.add_llvm(tbb)
    toolchain.add_licences()

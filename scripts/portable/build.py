"""Builds the self-contained wheels and the archive: `build.py BUILD`, after `make` has made BUILD/conda."""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

from toolchain import make_toolchain

CHECKOUT = Path(__file__).resolve().parents[2]
PLATFORM = "manylinux_2_28_x86_64"


def build_wheel(build: Path, python: Path, stable_abi: str) -> Path:
    work, conda = build / "portable", build / "conda"
    flags = f"--sysroot={work}/llvm/sysroot"
    definitions = {
        "CANDOR_BUNDLED_LLVM": work / "llvm",
        "CANDOR_LIBLLVM": work / "llvm/lib/libLLVM.so.22.1",
        "CANDOR_LIBZ": work / "llvm/lib/libz.so.1",
        "CANDOR_LIBZSTD": work / "llvm/lib/libzstd.so.1",
        "CANDOR_TBB_LIBRARY": work / "libtbb.so",
        "CMAKE_C_COMPILER": conda / "bin/clang",
        "CMAKE_CXX_COMPILER": work / "llvm/bin/clang++",
        "CMAKE_CXX_COMPILER_LAUNCHER": conda / "bin/ccache",
        "CMAKE_CXX_FLAGS": flags,
    }
    # The toolchain's own linker is candor-lower, which is yet to be built.
    definitions |= {
        f"CMAKE_{kind}_LINKER_FLAGS": f"--ld-path={conda}/bin/ld.lld" for kind in ("EXE", "SHARED", "MODULE")
    }
    settings = {f"cmake.define.{name}": value for name, value in definitions.items()}
    settings |= {"build-dir": work / "objects"}
    options = [f"--config-settings={name}={value}" for name, value in settings.items()]
    options.append(f"--config-settings=wheel.py-api={stable_abi}")
    shutil.rmtree(work / "wheel", ignore_errors=True)
    environment = os.environ | {"CANDOR_LLVM_DIR": str(conda), "PATH": f"{conda}/bin:{os.environ['PATH']}"}
    pip: list[str | Path] = [python, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", work / "wheel"]
    subprocess.run([*pip, *options, CHECKOUT], check=True, env=environment)
    # auditwheel refuses the tag unless each binary keeps to it.
    (plain,) = (work / "wheel").iterdir()
    repair = [sys.executable, "-m", "auditwheel", "repair", "--only-plat", f"--plat={PLATFORM}"]
    subprocess.run([*repair, "--wheel-dir", build / "packages", plain], check=True, env=environment)
    return plain


def repack_as_archive(wheel: Path, build: Path) -> None:
    """The package's folder is an installation, so the archive is that folder without its Python files."""
    name = f"candor-{wheel.name.split('-')[1]}"
    with (
        zipfile.ZipFile(wheel) as files,
        tarfile.open(build / f"packages/{name}-linux-x86_64.tar.gz", "w:gz", compresslevel=6) as archive,
    ):
        for each in files.infolist():
            if each.filename.startswith(tuple(f"candor/{part}/" for part in ("bin", "include", "lib", "share"))):
                entry = tarfile.TarInfo(name + each.filename.removeprefix("candor"))
                entry.size, entry.mode = each.file_size, each.external_attr >> 16 & 0o755
                entry.mtime = wheel.stat().st_mtime
                archive.addfile(entry, files.open(each))


def main(build: Path) -> None:
    work = build / "portable"
    if not (work / "llvm/licenses/README").exists():
        shutil.rmtree(work, ignore_errors=True)
        make_toolchain(build / "conda", work / "llvm", work / "libtbb.so")
    # nanobind needs Python 3.12 for the stable ABI, so 3.11 gets a wheel of its own.
    build_wheel(build, build / "conda-python311/bin/python", "")
    repack_as_archive(build_wheel(build, build / "conda/bin/python", "cp312"), build)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())

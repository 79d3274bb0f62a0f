"""Tests of whole programs. $CANDOR_BUILD is the build folder, or an installation."""

import json
import os
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("CANDOR_BUILD", Path(__file__).parent.parent / "build")).resolve()

# The exit status of a test, or of with-driver, that cannot run on this machine.
SKIPPED = 77

PRELUDE = "#include <sycl/sycl.hpp>\n#include <cstdio>\n"

CATCH = ' catch (const sycl::exception& e) { std::printf("%s\\n%s\\n", e.diagnostic().json().c_str(), e.what()); }\n'


class Workshop:
    """A folder with a space in its name, and a kernel cache of its own."""

    def __init__(self, folder, header_cache):
        self.folder = folder
        self.header_cache = header_cache
        self.build = BUILD
        self.cache = folder / "kernel cache"
        self.compiler = BUILD / "bin/candor++"

    def start(self, *command, **settings):
        environment = os.environ | {"CANDOR_CACHE_DIR": str(self.cache)} | {k: str(v) for k, v in settings.items()}
        pipe = subprocess.PIPE
        return subprocess.Popen(command, cwd=self.folder, env=environment, stdout=pipe, stderr=pipe, errors="replace")

    def attempt(self, *command, **settings):
        process = self.start(*command, **settings)
        out, err = process.communicate(timeout=2400)
        return subprocess.CompletedProcess(command, process.returncode, out, err)

    def run(self, *command, **settings):
        """The output of a command that must succeed, and print nothing to stderr."""
        result = self.attempt(*command, **settings)
        assert (result.returncode, result.stderr) == (0, ""), result.stdout + result.stderr
        return result.stdout

    def mounting(self, *mount):
        """The start of a command that alone sees a mount; empty where that is not allowed."""
        script = 'n=$1; shift; mount "${@:1:n}" && exec "${@:n+1}"'
        start = "unshare", "--map-root-user", "--mount", "bash", "-c", script, "-", str(len(mount)), *mount
        return start if self.attempt(*start, "true").returncode == 0 else ()

    def run_without_build(self, *command, **settings):
        """With the build folder hidden. Where that is not allowed, no library of it may be loaded."""
        if hiding := self.mounting("-t", "tmpfs", "none", self.build):
            return self.run(*hiding, *command, **settings)
        output = self.run(*command, **settings, LD_DEBUG="files", LD_DEBUG_OUTPUT=self.folder / "loaded")
        assert not any(str(self.build) in path.read_text() for path in self.folder.glob("loaded.*"))
        return output

    def with_lowering(self, script):
        """A copy of the libraries with a script, or nothing, in the place of candor-lower."""
        libraries = self.folder / "lib"
        shutil.copytree(self.build / "lib", libraries, symlinks=True)
        lowering = libraries / "candor/candor-lower"
        lowering.unlink()
        if script:
            lowering.write_text(f"#!/bin/sh\n{script}\n")
            lowering.chmod(0o755)
        return libraries

    def write(self, name, text, prelude=PRELUDE):
        (self.folder / name).write_text(prelude + text)
        return name

    def compile(self, *arguments):
        """All tests share the precompiled headers, which saves time and keeps those out of the kernel cache."""
        return self.run(self.compiler, *arguments, CANDOR_CACHE_DIR=self.header_cache)

    def program(self, body, *flags, before=""):
        """Builds a `main` with a queue `q`, which prints a SYCL exception as JSON and as text."""
        self.write("main.cpp", f"{before}\nint main() try {{\nsycl::queue q;\n{body}\n}}{CATCH}")
        self.compile("main.cpp", "-o", "main", *flags)
        return self.folder / "main"

    def images_in(self, program):
        """Each image with its kernels' facts. See src/format/image.hpp."""
        self.run("objcopy", "-O", "binary", "--only-section=.candor_images", program, "images")
        section = (self.folder / "images").read_bytes()
        start = 0
        while start < len(section):
            magic, version, size, count = struct.unpack_from("<8sII16xI", section, start)
            assert (magic, version) == (b"CANDORKI", 2)
            image = section[start : start + size]
            extents = [struct.unpack_from("<II", image, 64 + 8 * index) for index in range(count)]
            yield image, [json.loads(image[offset : offset + length]) for offset, length in extents]
            start += (size + 7) // 8 * 8

    def entries(self):
        return sorted(path for path in self.cache.iterdir() if path.suffix != ".history")


def pytest_sessionfinish(session):
    """A run in which every test was skipped exits with the status that CTest reports as skipped."""
    outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if session.exitstatus == pytest.ExitCode.OK and "skipped" in outcomes and "passed" not in outcomes:
        session.exitstatus = SKIPPED


@pytest.fixture(scope="session")
def header_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("headers")


@pytest.fixture
def shop(tmp_path, header_cache):
    folder = tmp_path / "my project"
    folder.mkdir()
    return Workshop(folder, header_cache)


@pytest.fixture(scope="module")
def shared_shop(tmp_path_factory, header_cache):
    """For a program that all tests of a file run."""
    return Workshop(tmp_path_factory.mktemp("shared"), header_cache)


@pytest.fixture(scope="session")
def session_shop(tmp_path_factory, header_cache):
    return Workshop(tmp_path_factory.mktemp("session"), header_cache)


@pytest.fixture(scope="session")
def driver():
    """The settings under which a program runs on some drivers: see with-driver."""

    def settings(names):
        command = [Path(__file__).parent / "with-driver", names, "env", "-0"]
        result = subprocess.run(command, env={"CANDOR_BUILD": str(BUILD)}, capture_output=True, text=True, check=False)
        if result.returncode == SKIPPED:
            pytest.skip(result.stderr)
        assert result.returncode == 0, result.stderr
        return dict(entry.split("=", 1) for entry in result.stdout.split("\0") if entry)

    return settings

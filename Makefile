# The front door. CMake does the work.
BUILD ?= build
PREFIX ?= /usr/local
BUILD_TYPE ?= Release
CMAKE_FLAGS ?=
BENCH_FLAGS ?=
TOOLS := $(BUILD)/python-tools
CONDA := $(abspath $(BUILD))/conda

# Without dpkg or an LLVM of the user's own, the build takes all that it needs from conda-forge.
ifeq ($(CANDOR_LLVM_DIR)$(shell command -v dpkg-query),)
export CANDOR_LLVM_DIR := $(CONDA)
export PATH := $(CONDA)/bin:$(PATH)
$(BUILD)/build.ninja: | $(CONDA)/ready
endif
LLVM := $(or $(CANDOR_LLVM_DIR),/usr/lib/llvm-22)
PYTHON = $(firstword $(wildcard $(LLVM)/bin/python3) /usr/bin/python3)
CONFIGURE := cmake -S . -G Ninja -DCMAKE_BUILD_TYPE=$(BUILD_TYPE) -DCANDOR_LLVM_DIR="$(LLVM)" \
  -DCMAKE_C_COMPILER="$(LLVM)/bin/clang" -DCMAKE_CXX_COMPILER="$(LLVM)/bin/clang++" \
  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache $(CMAKE_FLAGS)
WITH_PYTHON := -DCANDOR_PYTHON=ON -DPython_EXECUTABLE="$(abspath $(TOOLS))/bin/python"
CTEST := ctest --test-dir $(BUILD) --output-on-failure --no-tests=error --parallel $$(nproc)

.DEFAULT_GOAL := all
.PHONY: all run test test-all drivers bench install deb package test-package lint format clean
.NOTPARALLEL:

all: $(BUILD)/build.ninja
	@cmake --build $(BUILD)

$(BUILD)/build.ninja:
	@scripts/setup build
	$(CONFIGURE) -B $(BUILD)

$(CONDA)/ready: scripts/conda-packages.txt
	@scripts/conda-create $(@D) $$(grep -v '^#' $<)
	@touch $@

$(CONDA)-python311/ready:
	@scripts/conda-create $(@D) python=3.11 pip
	@touch $@

# From here on, the build has the Python package too.
$(TOOLS)/ready: scripts/python-tools.txt | $(BUILD)/build.ninja
	@scripts/setup python
	$(PYTHON) -m venv $(TOOLS)
	$(TOOLS)/bin/pip install --quiet -r $<
	cmake -B $(BUILD) $(WITH_PYTHON)
	@touch $@

run: all
	$(BUILD)/bin/sycl-ls
	$(BUILD)/bin/candor++ -O2 examples/saxpy.cpp -o $(BUILD)/saxpy
	$(BUILD)/saxpy

# The core suite. Its few cases that need one of the drivers below are skipped until those are there.
test: $(TOOLS)/ready all
	@scripts/setup test
	@cmake --build $(BUILD) --target tests examples
	$(CTEST) --label-exclude extended

test-all: drivers test
	@cmake --build $(BUILD) --target extended_tests
	$(CTEST) --label-regex extended

drivers: $(TOOLS)/ready
	@scripts/setup test-all && scripts/setup package
	@scripts/fetch-drivers $(BUILD)

$(BUILD)/dpctl/ready: | $(TOOLS)/ready
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet dpctl intel-opencl-rt
	@touch $@

bench: $(BUILD)/dpctl/ready $(TOOLS)/ready all
	@scripts/setup bench
	$(TOOLS)/bin/pip install --quiet numba
	$(TOOLS)/bin/python -B bench/run.py --prefix $(BUILD) $(BENCH_FLAGS)

install: all
	cmake --install $(BUILD) --strip --prefix "$(PREFIX)"

deb: all
	@scripts/setup package
	cd $(BUILD) && cpack -B packages && rm -r packages/_CPack_Packages

package: $(TOOLS)/ready $(CONDA)/ready $(CONDA)-python311/ready
	rm -rf $(BUILD)/packages
	@$(MAKE) --no-print-directory deb
	$(TOOLS)/bin/python -B scripts/portable/build.py $(BUILD)
	@ls $(BUILD)/packages/*

# This tries the self-contained packages on a bare system. It builds all of Candor again, so test-all leaves it out.
test-package: package
	CANDOR_BUILD=$(abspath $(BUILD)) $(TOOLS)/bin/python -B -m pytest tests/portable

lint format: $(TOOLS)/ready
	@scripts/setup lint
	@cmake --build $(BUILD) --target build.ninja > /dev/null
	@scripts/lint $@ $(BUILD)

clean:
	rm -rf $(BUILD)

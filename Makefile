# The front door. CMake does the work.
BUILD ?= build
PREFIX ?= /usr/local
BUILD_TYPE ?= Release
CMAKE_FLAGS ?=
BENCH_FLAGS ?=
TOOLS := $(BUILD)/python-tools
LLVM := $(or $(CANDOR_LLVM_DIR),/usr/lib/llvm-22)
CONFIGURE := cmake -S . -G Ninja -DCMAKE_BUILD_TYPE=$(BUILD_TYPE) -DCANDOR_LLVM_DIR="$(LLVM)" \
  -DCMAKE_C_COMPILER="$(LLVM)/bin/clang" -DCMAKE_CXX_COMPILER="$(LLVM)/bin/clang++" \
  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache $(CMAKE_FLAGS)
WITH_PYTHON := -DCANDOR_PYTHON=ON -DPython_EXECUTABLE="$(abspath $(TOOLS))/bin/python"
CTEST := ctest --test-dir $(BUILD) --output-on-failure --no-tests=error --parallel $$(nproc)

.PHONY: all run test test-all drivers bench install package lint format clean
.NOTPARALLEL:

all: $(BUILD)/build.ninja
	@cmake --build $(BUILD)

$(BUILD)/build.ninja:
	@scripts/setup build
	$(CONFIGURE) -B $(BUILD)

# From here on, the build has the Python package too.
$(TOOLS)/ready: scripts/python-tools.txt | $(BUILD)/build.ninja
	@scripts/setup python
	/usr/bin/python3 -m venv $(TOOLS)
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
	/usr/bin/python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet dpctl intel-opencl-rt
	@touch $@

bench: $(BUILD)/dpctl/ready $(TOOLS)/ready all
	@scripts/setup bench
	$(TOOLS)/bin/python -B bench/run.py --prefix $(BUILD) $(BENCH_FLAGS)

install: all
	cmake --install $(BUILD) --strip --prefix "$(PREFIX)"

package: $(TOOLS)/ready all
	@scripts/setup package
	rm -rf $(BUILD)/packages
	cd $(BUILD) && cpack -B packages && rm -r packages/_CPack_Packages
	CANDOR_LLVM_DIR="$(LLVM)" $(TOOLS)/bin/pip wheel --quiet --no-build-isolation --no-deps --wheel-dir $(BUILD)/packages \
	  --config-settings=cmake.define.CANDOR_WERROR="$$(sed -n 's/^CANDOR_WERROR:BOOL=//p' $(BUILD)/CMakeCache.txt)" .
	@ls $(BUILD)/packages/*

lint format: $(TOOLS)/ready
	@scripts/setup lint
	@cmake --build $(BUILD) --target build.ninja > /dev/null
	@scripts/lint $@ $(BUILD)

clean:
	rm -rf $(BUILD)

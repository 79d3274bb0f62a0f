# The front door. CMake does the work.
BUILD ?= build
PREFIX ?= /usr/local
BUILD_TYPE ?= Release
CMAKE_FLAGS ?=
LLVM := $(or $(CANDOR_LLVM_DIR),/usr/lib/llvm-22)

.PHONY: all run test bench install lint format clean
.NOTPARALLEL:

all: $(BUILD)/build.ninja
	@cmake --build $(BUILD)

$(BUILD)/build.ninja:
	@scripts/setup build
	cmake -S . -B $(BUILD) -G Ninja -DCMAKE_BUILD_TYPE=$(BUILD_TYPE) -DCANDOR_LLVM_DIR="$(LLVM)" \
	  -DCMAKE_C_COMPILER="$(LLVM)/bin/clang" -DCMAKE_CXX_COMPILER="$(LLVM)/bin/clang++" \
	  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache $(CMAKE_FLAGS)

run: all
	$(BUILD)/bin/sycl-ls
	$(BUILD)/bin/candor++ -O2 examples/saxpy.cpp -o $(BUILD)/saxpy
	$(BUILD)/saxpy

test: all
	@scripts/setup test
	@scripts/fetch-drivers $(BUILD)
	@cmake --build $(BUILD) --target tests examples
	ctest --test-dir $(BUILD) --output-on-failure --no-tests=error --parallel $$(nproc)

bench: all
	@scripts/setup test
	python3 bench/run.py --prefix $(BUILD)

install: all
	cmake --install $(BUILD) --strip --prefix "$(PREFIX)"

lint format: $(BUILD)/build.ninja
	@scripts/setup lint
	@scripts/lint $@ $(BUILD)

clean:
	rm -rf $(BUILD)

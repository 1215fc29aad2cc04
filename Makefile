# Tasks for developers. To build and install the library itself, use meson or pip.

BUILD ?= build
ARGS ?=

export RTSSTATS_BUILD := $(abspath $(BUILD))
export PATH := $(RTSSTATS_BUILD)/venv/bin:$(PATH)

C_FILES = $(filter-out %/rtsstats/types.h,$(shell find $(C_DIRS) -name '*.[ch]'))
C_DIRS = capi python tests
SHELL_FILES = $(wildcard .ci/run tests/*.sh)

.PHONY: test lint format generate demo bench package clean

test: package
	tests/setup.sh test
	pytest $(ARGS)

lint:
	tests/setup.sh build lint
	clang-format --dry-run --Werror $(C_FILES)
	ruff check
	ruff format --check
	mypy
	shellcheck $(SHELL_FILES)
	python3 tests/tidy.py $(C_FILES)

format:
	tests/setup.sh lint
	clang-format -i $(C_FILES)
	ruff check --fix-only
	ruff format

generate:
	python3 abi/generate.py

demo:
	tests/setup.sh build demo
	python3 tests/demo.py

bench: package
	tests/setup.sh test bench
	python3 tests/bench/run.py $(ARGS)

# Install the Python package into the venv.
package:
	tests/setup.sh build package
	pip install --quiet --no-build-isolation --no-deps --force-reinstall \
		--config-settings=build-dir=$(RTSSTATS_BUILD)/wheel --config-settings=setup-args=-Dwerror=true .

clean:
	rm -rf $(BUILD)

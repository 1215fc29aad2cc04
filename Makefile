# Tasks for developers. Each installs what tests/packages.txt lists for it.
# To build and install the library itself, use meson or pip.

BUILD ?= build
# For pytest or the benchmarks: make test ARGS='-k pandoc'
ARGS ?=
JOBS ?= 2
FUZZ_SECONDS ?= 300

export RTSSTATS_BUILD := $(abspath $(BUILD))
VENV = $(RTSSTATS_BUILD)/venv/bin
CACHE = $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/rtsstats-tests
# Not for lint, which shows that the distribution's older meson can build the C code.
quick test man demo bench fuzz baseline package dist: export PATH := $(VENV):$(PATH)

C_FILES = $(filter-out %/rtsstats/types.h %/rtsstats/gcstats.h,$(shell find bindings capi compat/c docs python tests -name '*.[ch]'))

.PHONY: quick test lint format generate man demo bench fuzz package dist clean

# The tests that need only a C compiler and Python, and no root.
quick: package
	tests/setup.sh quick
	$(VENV)/pytest --numprocesses=$(JOBS) --timeout=300 -k 'not sanitized' @tests/quick.txt $(ARGS)

test: package
	tests/setup.sh test
	$(VENV)/pytest --numprocesses=$(JOBS) --dist=worksteal --timeout=300 $(ARGS)

lint:
	tests/setup.sh build lint
	clang-format --dry-run --Werror $(C_FILES)
	$(VENV)/ruff check
	$(VENV)/ruff format --check
	$(VENV)/mypy
	tests/lint_haskell.sh $(BUILD)/hlint
	shellcheck .ci/run tests/*.sh capi/cli/completion.bash
	$(CACHE)/actionlint-1.7.12/bin/actionlint
	test -f $(BUILD)/clang/build.ninja || CC=clang meson setup -Dwerror=true $(BUILD)/clang
	ninja -C $(BUILD)/clang
	echo $(filter %.c,$(C_FILES)) | xargs -n 4 -P $(JOBS) clang-tidy --quiet -p $(BUILD)/clang \
		--extra-arg=-I$(CURDIR)/compat/c/include --extra-arg=-I$(RTSSTATS_BUILD)/clang/abi \
		--extra-arg=-isystem$$(ghc-pkg field rts include-dirs --simple-output | cut -d' ' -f1) \
		--extra-arg=-isystem$$($(VENV)/python -c 'import sysconfig; print(sysconfig.get_path("include"))')

format:
	tests/setup.sh build lint
	clang-format -i $(C_FILES)
	$(VENV)/ruff check --fix-only
	$(VENV)/ruff format

generate:
	python3 abi/generate.py

# After a change to a command's help or options.
man: package
	$(VENV)/python docs/generate_man.py $(VENV)/rtsstats
	$(MAKE) package

demo: package
	tests/setup.sh demo
	tests/demo.sh $(VENV)/rtsstats $(BUILD)/shop

bench: package
	tests/setup.sh test bench
	$(VENV)/python tests/bench/run.py $(ARGS)

fuzz: package
	tests/setup.sh test
	$(VENV)/python tests/fuzz/run.py $(FUZZ_SECONDS) $(ARGS)

# Record the ABI of a release: make baseline RELEASE=1.1
baseline: package
	tests/setup.sh test
	$(VENV)/python tests/gate/releases.py $(RELEASE)

# Install the Python package into the venv.
package:
	tests/setup.sh build package
	$(VENV)/pip install --quiet --disable-pip-version-check --no-build-isolation --force-reinstall \
		--no-deps --config-settings=build-dir=$(RTSSTATS_BUILD)/wheel \
		--config-settings=setup-args=-Dwerror=true \
		--config-settings=setup-args=-Dpython.allow_limited_api=true .

# Build the packages of the last commit into dist/, then install and use each one.
dist:
	tests/setup.sh build package dist
	$(VENV)/python tests/release/build_packages.py dist
	$(VENV)/pytest --numprocesses=$(JOBS) --timeout=600 tests/release/check_packages.py $(ARGS)

clean:
	rm -rf $(BUILD)

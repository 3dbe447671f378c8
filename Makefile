# A thin layer over CMake. Each file in mk/ adds the targets of one part, and hangs its tests and
# checks on `test`, `test-long` and `lint`.
BUILD ?= build
JOBS ?= $(shell nproc 2>/dev/null || echo 2)
export VENV ?= $(CURDIR)/.venv
export BUSMETER := $(abspath $(BUILD))/busmeter
PYTHON := $(VENV)/bin/python
MAKEFLAGS += --no-print-directory

.PHONY: all test test-long lint clean
.DELETE_ON_ERROR:
.NOTPARALLEL:

all: need-build
	@cmake -S . -B $(BUILD) --log-level=WARNING >/dev/null
	@cmake --build $(BUILD) --parallel $(JOBS) --target busmeter-cli

# `need-GROUP` installs what is missing of a group in tools/packages.
need-%:
	@tools/install $*

clean:
	rm -rf $(BUILD)

include $(sort $(wildcard mk/*.mk))

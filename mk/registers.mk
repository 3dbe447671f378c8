# The files that come from the profiler's SystemRDL description. They are committed, so that using
# the block needs no Python; `lint` fails when they differ from what the description gives.
.PHONY: registers lint-registers
lint: lint-registers
lint-python: need-registers

REGISTER_FILES = rtl/bm_profiler_regs.vh firmware/bm_profiler_regs.h docs/registers.md
EXPORT_REGISTERS = $(VENV)/bin/peakrdl busmeter --peakrdl-cfg tools/registers/peakrdl.toml \
    rtl/bm_profiler.rdl -o

registers: need-registers
	@for file in $(REGISTER_FILES); do $(EXPORT_REGISTERS) $$file || exit; done

lint-registers: need-registers
	@mkdir -p $(BUILD)/registers
	@for file in $(REGISTER_FILES); do \
	    fresh=$(BUILD)/registers/$$(basename $$file); \
	    $(EXPORT_REGISTERS) $$fresh || exit; \
	    diff -u $$file $$fresh || { echo "$$file is stale: run 'make registers'" >&2; exit 1; }; \
	done

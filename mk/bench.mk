# Speed and memory beside the peers, and a guard on the instruction count; see docs/performance.md.
#   make bench                      the generated inputs, at full size and at a tenth
#   make bench BENCH_TENTHS=1       only at a tenth
#   make bench FILE=run.fst         files of your own instead
#   make bench WITHOUT=wavekit      leaving out a slow peer
.PHONY: bench test-instructions record-instructions
test-long: test-instructions
TIDY_FILES += bench/generate.c

BENCH_HOME ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/busmeter-bench
BENCH_TENTHS ?= 10 1
GENERATOR := $(BUILD)/bench/generate

$(GENERATOR): bench/generate.c | need-build
	@mkdir -p $(@D)
	@$(CC) -std=c11 -O2 -D_GNU_SOURCE -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror $< -o $@

bench: all $(GENERATOR) need-python need-bench
	@bench/install-peers $(BENCH_HOME) >&2
	@python3 bench/run.py --busmeter $(BUSMETER) --generator $(GENERATOR) --home $(BENCH_HOME) \
	    --tenths $(BENCH_TENTHS) $(addprefix --file=,$(FILE)) $(addprefix --without=,$(WITHOUT))

test-instructions record-instructions: all $(GENERATOR) need-python need-instructions
	@python3 bench/instructions.py $(BUSMETER) $(GENERATOR) $(if $(filter record-%,$@),--record)

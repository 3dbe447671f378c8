# Tests of the waveform readers, value by value and under the sanitizers, and of the vector kernels.
.PHONY: test-readers test-neon
test: test-readers
test-long: test-neon
TIDY_FILES += $(wildcard tests/readers/*.c)

READERS := $(BUILD)/readers
READER_FLAGS := -std=c11 -O1 -g -D_GNU_SOURCE -Isrc -Iinclude -pthread \
    -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror
READER_SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
READER_HEADERS := $(wildcard src/base/*.h src/wave/*.h src/wave/*/*.h src/io/*.h tests/readers/*.h)
KERNEL_SOURCES := $(wildcard src/base/*.c src/wave/vcd/lines*.c) \
    $(addprefix src/wave/,header.c header_order.c spool.c tracks.c) \
    $(addprefix src/wave/vcd/,codes.c scanned.c starts_avx2.c)
READER_SOURCES := $(wildcard src/base/*.c src/wave/*.c src/wave/*/*.c) \
    $(addprefix src/io/,input.c place.c unpacker.c gzip_isal.c zstd_frames.c) \
    $(addprefix tests/readers/,print_wave.c small_store.c wave_text.c)

$(READERS)/%.o: %.c $(READER_HEADERS)
	@mkdir -p $(@D)
	@$(CC) $(READER_FLAGS) $(READER_SANITIZERS) -c $< -o $@

$(READERS)/print_wave: $(patsubst %.c,$(READERS)/%.o,$(READER_SOURCES))
	@$(CC) $(READER_FLAGS) $(READER_SANITIZERS) $^ -o $@ -Wl,--wrap=bm_store_new \
	    -ldeflate -lisal -llz4 -lzstd -lm

$(READERS)/kernels: $(patsubst %.c,$(READERS)/%.o,tests/readers/kernels.c $(KERNEL_SOURCES))
	@$(CC) $(READER_FLAGS) $(READER_SANITIZERS) $^ -o $@ -lm

$(READERS)/kernels-arm64: tests/readers/kernels.c $(KERNEL_SOURCES) $(READER_HEADERS) | need-neon
	@mkdir -p $(@D)
	@aarch64-linux-gnu-gcc $(READER_FLAGS) -O2 -static $(filter %.c,$^) -o $@ -lm

test-readers: need-build need-test need-readers
	@$(IN_PARALLEL) -s $(READERS)/print_wave $(READERS)/kernels
	$(READERS)/kernels
	PRINT_WAVE=$(abspath $(READERS))/print_wave $(PYTEST) tests/readers

test-neon: $(READERS)/kernels-arm64
	qemu-aarch64 $< | grep 'the kernels agree'

/* Any bytes that start like VCD. */
#include "harness.h"
#include "waveform.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_waveform(&bm_vcd_format, data, size);
    return 0;
}

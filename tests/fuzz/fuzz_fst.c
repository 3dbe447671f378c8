/* Any bytes that start like FST. */
#include "harness.h"
#include "waveform.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_waveform(&bm_fst_format, data, size);
    return 0;
}

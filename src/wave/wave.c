#include "wave/wave.h"

#include "wave/expression.h"
#include "wave/parts.h"
#include "wave/silence.h"

static const bm_wave_format *const formats[] = {&bm_fst_format, &bm_vcd_format, &bm_ila_format};

const bm_wave_format *bm_wave_format_of(bm_span head)
{
    for (size_t i = 0; i < BM_COUNT(formats); i++)
        if (formats[i]->recognises(head))
            return formats[i];
    return NULL;
}

bm_status bm_wave_open(bm_wave *wave, const bm_wave_format *format, bm_input *input, bm_error *err)
{
    bm_extent plain;
    *wave =
        (bm_wave){.format = format, .input = input, .is_packed = !bm_input_extent(input, &plain)};
    BM_TRY(bm_header_init(&wave->header, err));
    BM_TRY(format->read_names(wave, err));
    BM_TRY(bm_header_finish(&wave->header, err));
    if (wave->tick == 0) {
        wave->tick = BM_ZS_PER_NS;
        wave->timescale = BM_TICK_MISSING;
    }
    wave->stated_tick = wave->stated_tick ? wave->stated_tick : wave->tick;
    return bm_track_set_init(&wave->tracks, &wave->header, err);
}

/* Results count picoseconds in 63 bits, which is 106 days. */
static bm_zs longest_tick(const bm_spool *spool)
{
    return INT64_MAX * BM_ZS_PER_PS / BM_MAX(spool->end, 1);
}

/* Only a design with no `timescale, whose simulator counts in seconds, runs longer than that, and
 * then the unit means nothing anyway. */
static void fit_tick(bm_wave *wave)
{
    bm_zs tick = wave->tick;
    for (; tick > longest_tick(&wave->spool); wave->timescale = BM_TICK_ABSURD)
        tick = tick > BM_ZS_PER_NS ? BM_ZS_PER_NS : tick / 1000;
    wave->spool.tick = tick;
}

bm_status bm_wave_rescale(bm_wave *wave, bm_zs length, uint64_t ticks, bm_error *err)
{
    /* Rounding up keeps a whole number of periods from falling a picosecond short. */
    const bm_zs tick = (length + ticks - 1) / ticks;
    if (tick > longest_tick(&wave->spool))
        return bm_fail(err, BM_ERR_LIMIT, BM_IN_FILE(bm_input_name(wave->input)),
                       "with this --clock-period the run would pass the limit of 106 days");
    wave->spool.tick = tick;
    wave->timescale = BM_TICK_RESCALED;
    return BM_OK;
}

bm_status bm_wave_read_values(bm_wave *wave, const bm_read_options *options, bm_error *err)
{
    BM_TRY(wave->format->read_values(wave, options, err));
    wave->truncated |= bm_input_cut_short(wave->input);
    return BM_OK;
}

bm_status bm_wave_read(bm_wave *wave, const bm_read_options *options, bm_error *err)
{
    BM_TRY(bm_spool_init(&wave->spool, &wave->tracks, options->progress, err));
    wave->spool.has_vectors &= !options->portable;
    BM_TRY(bm_wave_read_values(wave, options, err));
    wave->part_count = 1 + options->more_count;
    BM_TRY(options->more_count > 0 ? bm_parts_read(wave, options, err)
                                   : bm_spool_seal(&wave->spool, err));
    bm_silence_skip_start(&wave->spool);
    if (wave->lacks_gaps && wave->spool.gaps.count == 0)
        BM_TRY(bm_silence_find_gaps(&wave->spool, err));
    fit_tick(wave);
    return bm_expressions_evaluate(wave, err);
}

void bm_wave_close(bm_wave *wave)
{
    if (wave->reader)
        wave->format->close(wave->reader);
    bm_input_close(wave->input);
    bm_spool_free(&wave->spool);
    bm_track_set_free(&wave->tracks);
    bm_header_free(&wave->header);
}

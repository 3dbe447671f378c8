#include "counters_model.h"

#include "bm_mmio.h"

#include <stdlib.h>

counters_model models[MODEL_NODES];
void (*model_before_access)(void);

static bool lane_value(const counters_model *model, unsigned lane, const uint32_t *signals)
{
    bool value = false;
    for (unsigned island = 0; island < MODEL_ISLANDS; island++) {
        const uint32_t setting = model->route[island] >> (8 * lane);
        if (setting & 0x80)
            value = signals[island] >> (setting & 0x1f) & 1;
        else if (!(setting & 0x40))
            value = false;
    }
    return value;
}

void model_cycle(counters_model *model, const uint32_t *signals, const uint32_t *pc)
{
    model->now++;
    if (!model->run)
        return;
    model->running++;
    for (unsigned lane = 0; lane < MODEL_LANES; lane++)
        model->count[lane] += lane_value(model, lane, signals);
    if (!lane_value(model, 0, signals) || model->left == 0 || --model->left > 0)
        return;
    model->left = model->period;
    if (!model->pending[model->owner])
        model->pc[model->owner] = pc[model->owner];
    model->pending[model->owner] = true;
}

static void run_hook(void)
{
    static bool in_hook;
    if (!model_before_access || in_hook)
        return;
    in_hook = true;
    model_before_access();
    in_hook = false;
}

/* The offsets are the manual's, and not the firmware's constants. */
static uint32_t *plain_register(counters_model *model, uintptr_t offset)
{
    switch (offset) {
    case 0x08:
        return &model->slice;
    case 0x0c:
        return &model->now;
    case 0x10:
        return &model->running;
    case 0x14:
        return &model->period;
    case 0x18:
        return &model->left;
    case 0x20:
    case 0x24:
        return &model->pc[(offset - 0x20) / 4];
    case 0x40:
    case 0x44:
    case 0x48:
        return &model->count[(offset - 0x40) / 4];
    case 0x80:
    case 0x84:
    case 0x88:
        return &model->route[(offset - 0x80) / 4];
    default:
        abort();
    }
}

uint32_t bm_mmio_read(uintptr_t address)
{
    run_hook();
    if (address / MODEL_STRIDE >= MODEL_NODES)
        return 0;
    counters_model *model = &models[address / MODEL_STRIDE];
    const uintptr_t offset = address % MODEL_STRIDE;
    if (offset == 0x00)
        return 0xbc010000 | MODEL_ISLANDS << 8 | MODEL_LANES;
    if (offset == 0x4c) /* a lane that is not there */
        return 0;
    if (offset == 0x1c)
        return (uint32_t)(model->pending[1] << 1 | model->pending[0]);
    return *plain_register(model, offset);
}

static void write_control(counters_model *model, uint32_t value)
{
    model->run = value & 1;
    model->owner = value >> 1 & 1;
    if (!model->run)
        return;
    model->running = 0;
    for (unsigned lane = 0; lane < MODEL_LANES; lane++)
        model->count[lane] = 0;
}

void bm_mmio_write(uintptr_t address, uint32_t value)
{
    run_hook();
    counters_model *model = &models[address / MODEL_STRIDE];
    const uintptr_t offset = address % MODEL_STRIDE;
    if (offset == 0x04) {
        write_control(model, value);
    } else if (offset == 0x1c) {
        for (unsigned thread = 0; thread < 2; thread++)
            if (value >> thread & 1)
                model->pending[thread] = false;
    } else {
        *plain_register(model, offset) = value;
    }
}

/* Any bytes, as a configuration. It loads whole and clean, or is refused with its file named. */
#include "config/config.h"
#include "harness.h"

static void check_settings(bm_settings settings)
{
    for (size_t i = 0; i < settings.count; i++)
        fuzz_expect_clean(settings.items[i].text);
}

static void check_bus(const bm_config_bus *bus)
{
    fuzz_expect(bus->name.text[0] != '\0' && bus->name.line > 0);
    fuzz_expect_clean(bus->name.text);
    for (size_t i = 0; i < bus->signal_count; i++) {
        fuzz_expect_clean(bus->signals[i].role.text);
        fuzz_expect_clean(bus->signals[i].signal.text);
    }
    check_settings(bus->grant);
    check_settings(bus->request);
    check_settings(bus->masters);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = fuzz_file(data, size);
    bm_config config;
    bm_error err;
    if (bm_config_load(&config, path, &err) == BM_OK) {
        for (size_t i = 0; i < config.bus_count; i++)
            check_bus(&config.buses[i]);
        for (size_t i = 0; i < config.range_count; i++)
            fuzz_expect(config.ranges[i].name && config.ranges[i].first <= config.ranges[i].last);
    } else {
        fuzz_expect_refusal(&err, path);
    }
    bm_config_free(&config);
    return 0;
}

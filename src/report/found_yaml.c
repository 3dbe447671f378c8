#include "report/found_names.h"

static void write_quoted(FILE *out, const char *text)
{
    fputc('\'', out);
    for (; *text; text++) {
        if (*text == '\'')
            fputc('\'', out);
        fputc(*text, out);
    }
    fputc('\'', out);
}

/* Writes nothing for no text. */
static void write_key(FILE *out, const char *indent, const char *key, const char *text)
{
    if (!text)
        return;
    fprintf(out, "%s%s: ", indent, key);
    write_quoted(out, text);
    fputc('\n', out);
}

static void write_list(FILE *out, const char *key, const char *const *names, size_t count)
{
    if (count < 2) {
        write_key(out, "    ", key, count ? names[0] : NULL);
        return;
    }
    fprintf(out, "    %s: [", key);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : "", out);
        write_quoted(out, names[i]);
    }
    fputs("]\n", out);
}

static void write_arbiter(bm_namer *namer, const bm_candidate *bus)
{
    FILE *out = namer->page->out;
    const char *names[BM_MAX_MASTERS];
    write_list(out, "grant", names,
               bm_namer_lines(namer, bm_grant_of(bus, 0), bus->master_count, names));
    write_key(out, "    ", "encoded_grant", bm_namer_signal(namer, bm_encoded_grant_of(bus)));
    write_key(out, "    ", "grant_valid", bm_namer_signal(namer, bm_grant_valid_of(bus)));
    const size_t requests = bm_namer_lines(namer, bm_request_of(bus, 0), bus->master_count, names);
    write_list(out, "request", names, requests);
    if (requests == 0)
        fputs("    request: none\n", out);
    const size_t masters = bus->config ? bus->config->masters.count : 0;
    for (size_t i = 0; i < masters; i++)
        names[i] = bus->config->masters.items[i].text;
    write_list(out, "masters", names, masters);
}

static void write_port(bm_namer *namer, const bm_candidate *bus)
{
    FILE *out = namer->page->out;
    fprintf(out, "    protocol: %s\n    signals:\n", bm_candidate_kind(bus));
    for (uint32_t i = 0; i < bus->signal_count; i++)
        write_key(out, "      ", bus->protocol->roles[i].name,
                  bm_namer_signal(namer, &bus->signals[i]));
    for (size_t i = 0; bus->config && i < bus->config->signal_count; i++)
        if (bus->config->signals[i].signal.is_none)
            fprintf(out, "      %s: none\n", bus->config->signals[i].role.text);
}

static void write_bus(bm_namer *namer, const bm_candidate *bus)
{
    FILE *out = namer->page->out;
    write_key(out, "  - ", "name", bus->name);
    if (bus->config && bus->config->ignore)
        fputs("    ignore: true\n", out);
    write_key(out, "    ", "clock", bm_namer_signal(namer, &bus->clock_signal));
    write_key(out, "    ", "reset", bm_namer_signal(namer, &bus->reset));
    if (bm_signal_exists(&bus->reset))
        fprintf(out, "    reset_active: %s\n", bus->reset_active_high ? "high" : "low");
    else
        fputs("    reset: none\n", out);
    (bus->protocol ? write_port : write_arbiter)(namer, bus);
}

static void write_buses(bm_namer *namer, const bm_found *found, bool arbiters)
{
    const char *heading = arbiters ? "\narbiters:\n" : "\nports:\n";
    const size_t listed = found->buses.count;
    /* After the buses come those that the configuration hides, which must stay hidden. */
    for (size_t i = 0; i < listed + found->candidates.count; i++) {
        const bm_candidate *bus =
            i < listed ? found->buses.items[i] : &found->candidates.items[i - listed];
        const bool is_wanted =
            i < listed ? !bus->is_inner || namer->page->all : bus->config && bus->config->ignore;
        if (is_wanted && arbiters == (bus->protocol == NULL)) {
            fputs(heading, namer->page->out);
            heading = "";
            write_bus(namer, bus);
        }
    }
}

static void write_ranges(FILE *out, const bm_config *config)
{
    fputs(config->range_count ? "\nranges:\n" : "", out);
    for (size_t i = 0; i < config->range_count; i++) {
        const bm_config_range *range = &config->ranges[i];
        write_key(out, "  - ", "name", range->name);
        fprintf(out, "    from: 0x%llx\n    to: 0x%llx\n", (unsigned long long)range->first,
                (unsigned long long)range->last);
        write_key(out, "    ", "ports", range->ports);
    }
}

void bm_report_found_yaml(bm_page *page, const bm_found *found, const bm_result *result)
{
    fprintf(page->out,
            "# What busmeter found in %s.\n"
            "# Keep what you want to pin or change; anything left out is discovered again.\n"
            "version: %d\n",
            result->file, BM_CONFIG_VERSION);
    bm_namer namer = {page, &found->wave->header, {0}};
    write_buses(&namer, found, false);
    write_buses(&namer, found, true);
    write_ranges(page->out, found->config);
    bm_arena_free(&namer.arena);
}

#include "discover/configure.h"

#include "base/text.h"
#include "discover/editor.h"
#include "discover/settings.h"
#include "discover/timing_words.h"
#include "wave/expression.h"

#include <limits.h>
#include <strings.h>

/* The use's width is what the value must have, or 0 for any. */
static bm_status find_value(const bm_editor *e, const bm_setting *setting, bm_expression_use use,
                            bm_signal *signal, bm_error *err)
{
    const uint32_t width = use.width;
    use.at = bm_place_of(e, setting);
    *signal = (bm_signal){0};
    if (setting->is_none)
        return BM_OK;
    BM_TRY(bm_expression_find(e->discovery->wave, setting->text, use, &signal->slice, err));
    if (width && signal->slice.width != width)
        return bm_fail(err, BM_ERR_USAGE, bm_place_of(e, setting),
                       "'%s' has %u bit%s where %u %s needed; choose some as in name[0]",
                       setting->text, signal->slice.width, bm_plural(signal->slice.width), width,
                       width == 1 ? "is" : "are");
    return BM_OK;
}

bm_status bm_find_signal(const bm_editor *e, const bm_setting *setting, uint32_t width,
                         bm_signal *signal, bm_error *err)
{
    return find_value(e, setting, (bm_expression_use){.width = width}, signal, err);
}

static bm_status pin(const bm_editor *e, const bm_setting *setting, bm_option_list *options,
                     bm_error *err)
{
    if (!setting->text)
        return BM_OK;
    *options = (bm_option_list){BM_NEW(&e->discovery->arena, bm_option, 1), !setting->is_none,
                                .is_pinned = true};
    BM_NEED(options->items, err);
    bm_timing_name name;
    bm_timing_name_read(&name, bm_last_part(setting->text));
    options->items->is_named_low = name.is_low;
    options->items->domain = bm_timing_name_domain(&name);
    return bm_find_signal(e, setting, 1, &options->items->signal, err);
}

static bm_status find_protocol(const bm_editor *e, const bm_protocol **protocol, bm_error *err)
{
    const char *names[2 * BM_MAX_ROLES] = {0};
    size_t count = 0;
    const char *wanted = e->entry->protocol.text;
    for (const bm_protocol *const *next = e->discovery->protocols; *next; next++) {
        *protocol = *next;
        names[count++] = (*next)->name;
        if ((*next)->full_name)
            names[count++] = (*next)->full_name;
        if (strcmp(wanted, (*next)->name) == 0 || strcmp(wanted, names[count - 1]) == 0)
            return BM_OK;
    }
    return bm_fail(err, BM_ERR_USAGE, bm_place_of(e, &e->entry->protocol),
                   "unknown protocol '%s'; did you mean '%s'?", wanted,
                   bm_text_nearest(wanted, names));
}

static bm_status find_role(const bm_editor *e, const bm_protocol *protocol, const bm_role *role,
                           const bm_config_signal *given, bm_signal *signal, bm_error *err)
{
    const bool is_level = role->flags & BM_LEVEL;
    const bm_expression_use use = {.what = role->name,
                                   .width = is_level ? bm_role_width(role) : 0,
                                   .is_condition = is_level && protocol->is_own};
    BM_TRY(find_value(e, &given->signal, use, signal, err));
    signal->inverted = given->inverted;
    const bm_loc at = bm_place_of(e, &given->signal);
    if (given->inverted && bm_expression_of(e->header, signal->slice.var))
        return bm_fail(err, BM_ERR_USAGE, at, "%s: '~' inverts only a lone signal; write '!'",
                       role->name);
    return BM_OK;
}

static bm_status set_role(const bm_editor *e, bm_candidate *port, const bm_config_signal *given,
                          bm_error *err)
{
    const char *names[BM_MAX_ROLES + 1] = {0};
    for (uint32_t i = 0; i < port->signal_count; i++) {
        const bm_role *role = &port->protocol->roles[i];
        names[i] = role->name;
        if (strcmp(role->name, given->role.text) != 0)
            continue;
        BM_TRY(find_role(e, port->protocol, role, given, &port->signals[i], err));
        port->data_bits = role->flags & BM_DATA ? 0 : port->data_bits;
        return BM_OK;
    }
    return bm_fail(err, BM_ERR_USAGE, bm_place_of(e, &given->role),
                   "%s has no signal '%s'; did you mean '%s'?", bm_candidate_kind(port),
                   given->role.text, bm_text_nearest(given->role.text, names));
}

/* What discovery demands to be sure of a port, a user need not give: only its valids. */
static bm_roles essential_lack(const bm_candidate *port)
{
    const bm_protocol *protocol = port->protocol;
    const bm_roles roles = bm_candidate_roles(port),
                   starts = bm_protocol_roles(protocol, BM_STARTS);
    const bm_roles optional =
        bm_protocol_roles(protocol, BM_DEFAULT_HIGH) | ~bm_protocol_roles(protocol, BM_HANDSHAKE);
    const bm_roles lacking = bm_protocol_lacks(protocol, roles);
    if (protocol->is_own || !(roles & starts))
        return lacking;
    return bm_protocol_lacks(protocol, roles | (optional & ~starts));
}

static bm_status edit_port(const bm_editor *e, bm_candidate *port, bm_error *err)
{
    const char *protocol = e->entry->protocol.text;
    const bool is_lesser = protocol && strcmp(protocol, port->protocol->name) == 0;
    for (uint64_t left = is_lesser ? port->protocol->full_roles : 0; left;)
        port->signals[bm_take_bit(&left)] = (bm_signal){0};
    if (protocol || e->entry->signal_count > 0) {
        port->other_signals = NULL;
        port->joined = NULL;
        port->why.reading = "given in the configuration";
    }
    for (size_t i = 0; i < e->entry->signal_count; i++)
        BM_TRY(set_role(e, port, &e->entry->signals[i], err));
    BM_TRY(bm_settings_apply(port, e->discovery->config->file, err));
    const bm_roles lacking = essential_lack(port);
    if (!lacking)
        return BM_OK;
    const char *list = bm_discovery_role_list(e->discovery, port->protocol, lacking);
    BM_NEED(list, err);
    return bm_fail(err, BM_ERR_USAGE, bm_place_of(e, &e->entry->name),
                   "port '%s' needs %s under 'signals'", port->name, list);
}

static bool is_of_kind(const bm_editor *e, const bm_candidate *c)
{
    return e->entry->is_arbiter == (c->protocol == NULL);
}

static const char *below_top(const char *name)
{
    const char *dot = strchr(name, '.');
    return dot ? dot + 1 : "";
}

/* The name that discovery has for what the entry names, or NULL. It may differ in letter case, or
 * by the top scope, which GHDL leaves out of an FST. */
static const char *discovered_name(const bm_editor *e)
{
    const char *wanted = e->entry->name.text, *best = NULL;
    const bool is_topless = e->header->scopes.items[BM_ROOT_SCOPE].var_count > 0;
    /* An entry that describes a port in full keeps its own name. */
    const bool is_whole = (e->entry->protocol.text && e->entry->signal_count) ||
                          e->entry->grant.count || e->entry->encoded_grant.text;
    unsigned most = 0;
    for (size_t i = 0; i < e->discovery->candidates.count && most < 3; i++) {
        const bm_candidate *c = &e->discovery->candidates.items[i];
        const bool is_moved =
            is_topless ? !strcmp(c->name, below_top(wanted)) : !strcmp(below_top(c->name), wanted);
        const unsigned likeness = !strcmp(c->name, wanted) ? 3
                                  : !strcasecmp(c->name, wanted)
                                      ? 2
                                      : is_moved && !c->config && !is_whole;
        if (is_of_kind(e, c) && likeness > most) {
            best = c->name;
            most = likeness;
        }
    }
    return best;
}

static bm_status no_such_name(const bm_editor *e, bm_error *err)
{
    const bm_config_entry *entry = e->entry;
    const char *closest = NULL;
    unsigned least = UINT_MAX;
    for (size_t i = 0; i < e->discovery->candidates.count; i++) {
        const bm_candidate *c = &e->discovery->candidates.items[i];
        const unsigned edits =
            is_of_kind(e, c) ? bm_text_distance(c->name, entry->name.text) : UINT_MAX;
        closest = edits < least ? c->name : closest;
        least = BM_MIN(least, edits);
    }
    if (entry->ignore) /* one file may serve many dumps */
        return BM_DISCOVERY_NOTE(e->discovery, err, "pattern-unused",
                                 .values = {BM_TEXT("pattern", entry->name.text),
                                            BM_TEXT("where", "ignore:"),
                                            BM_TEXT("closest", closest)});
    return bm_fail(err, BM_ERR_USAGE, bm_place_of(e, &entry->name),
                   "no %s is called '%s'%s%s; to add one, give its %s",
                   entry->is_arbiter ? "arbiter" : "port", entry->name.text,
                   closest ? "; the closest is " : "", closest ? closest : "",
                   entry->is_arbiter ? "'grant'" : "'protocol' and 'signals'");
}

static uint32_t scope_of_signals(const bm_header *header, const bm_candidate *c)
{
    for (uint32_t i = 0; i < c->signal_count; i++) {
        const uint32_t var = bm_expression_source(header, c->signals[i].slice.var, 0);
        if (bm_signal_exists(&c->signals[i]) && var != BM_NONE)
            return header->vars.items[var].scope;
    }
    return BM_ROOT_SCOPE;
}

static bool has_role(const bm_protocol *protocol, const char *name)
{
    for (unsigned i = 0; i < protocol->role_count; i++)
        if (strcmp(protocol->roles[i].name, name) == 0)
            return true;
    return false;
}

static bool has_what_is_given(const bm_editor *e, const bm_candidate *c)
{
    bool has_all = true;
    for (size_t i = 0; i < e->entry->signal_count; i++)
        has_all &= has_role(c->protocol, e->entry->signals[i].role.text);
    for (size_t i = 0; i < e->entry->setting_count; i++)
        has_all &= bm_setting_index(c->protocol, e->entry->settings[i].name.text) < BM_MAX_SETTINGS;
    return has_all;
}

/* One name may have several readings. An entry that gives a protocol, signals or settings picks
 * one, and the others go. Returns how many are left. */
static size_t keep_readings(const bm_editor *e, const char *name, const bm_protocol *protocol)
{
    bm_candidate *all = e->discovery->candidates.items;
    const bm_protocol *picked = protocol;
    const bool gives_any = e->entry->signal_count + e->entry->setting_count > 0;
    bool is_sure = protocol != NULL;
    for (size_t i = 0; i < e->discovery->candidates.count && gives_any && !is_sure; i++) {
        if (all[i].protocol && strcmp(all[i].name, name) == 0) {
            is_sure = has_what_is_given(e, &all[i]);
            picked = is_sure || !picked ? all[i].protocol : picked;
        }
    }
    size_t kept = 0, readings = 0;
    for (size_t i = 0; i < e->discovery->candidates.count; i++) {
        const bool is_named = is_of_kind(e, &all[i]) && strcmp(all[i].name, name) == 0;
        if (is_named && picked && (all[i].protocol != picked || readings > 0))
            continue;
        readings += is_named;
        if (kept++ < i)
            all[kept - 1] = all[i];
    }
    e->discovery->candidates.count = kept;
    return readings;
}

static bm_status edit(const bm_editor *e, bm_candidate *c, bm_error *err)
{
    if (c->config)
        return bm_fail(err, BM_ERR_USAGE, bm_place_of(e, &e->entry->name), "'%s' is listed twice",
                       e->entry->name.text);
    c->config = e->entry;
    BM_TRY(e->entry->is_arbiter ? bm_edit_arbiter(e, c, err) : edit_port(e, c, err));
    c->scope = c->scope == BM_NONE ? scope_of_signals(e->header, c) : c->scope;
    BM_TRY(pin(e, &e->entry->clock, &c->options[BM_CLOCK], err));
    BM_TRY(pin(e, &e->entry->clock_enable, &c->options[BM_ENABLE], err));
    return pin(e, &e->entry->reset, &c->options[BM_RESET], err);
}

static bm_status apply(const bm_editor *e, bm_error *err)
{
    const bm_config_entry *entry = e->entry;
    const bm_protocol *protocol = NULL;
    if (entry->protocol.text)
        BM_TRY(find_protocol(e, &protocol, err));
    const char *name = discovered_name(e);
    const size_t readings = name ? keep_readings(e, name, protocol) : 0;
    if (readings == 0) {
        if (!protocol && !entry->grant.count && !entry->encoded_grant.text)
            return no_such_name(e, err);
        name = bm_text_clean(&e->discovery->arena, entry->name.text, strlen(entry->name.text));
        BM_NEED(bm_discovery_add(e->discovery, protocol, 0, name, BM_NONE), err);
    }
    for (size_t i = 0; i < e->discovery->candidates.count; i++) {
        bm_candidate *c = &e->discovery->candidates.items[i];
        if (!is_of_kind(e, c) || strcmp(c->name, name) != 0)
            continue;
        c->is_pinned = readings <= 1;
        BM_TRY(edit(e, c, err));
    }
    return BM_OK;
}

bm_status bm_configure(bm_discovery *discovery, bm_error *err)
{
    for (size_t i = 0; i < discovery->config->entry_count; i++)
        BM_TRY(
            apply(&(bm_editor){discovery, &discovery->wave->header, &discovery->config->entries[i]},
                  err));
    return BM_OK;
}

#include "model/short_names.h"

#include "base/text.h"

#include <string.h>

const char *const bm_rule_set_names[] = {"none", "basic", "all", NULL};
const char *const bm_side_names[] = {"master", "slave", NULL};
const char *const bm_next_move_names[] = {"accept",        "take-data",    "respond",   "send-data",
                                          "take-response", "send-address", "take-beat", NULL};

int bm_violation_order(const void *a, const void *b)
{
    const bm_violation *x = a, *y = b;
    if (x->run != y->run || x->first_ps != y->first_ps)
        return x->run != y->run ? BM_ORDER(x->run, y->run) : BM_ORDER(x->first_ps, y->first_ps);
    return x->side != y->side ? BM_ORDER(x->side, y->side) : strcmp(x->rule, y->rule);
}

static int earliest_first(const void *a, const void *b)
{
    const bm_port_violation *x = a, *y = b;
    if (x->port->identity.inner != y->port->identity.inner)
        return BM_ORDER(x->port->identity.inner, y->port->identity.inner);
    const int order = bm_violation_order(x->violation, y->violation);
    return order ? order : BM_ORDER(x->port, y->port);
}

bool bm_violations_of(const bm_result *result, bm_port_violations *all)
{
    for (size_t i = 0; i < result->ports.count; i++) {
        const bm_port *port = &result->ports.items[i];
        for (size_t j = 0; j < port->violations.count; j++)
            if (!BM_PUSH(*all, (bm_port_violation){port, &port->violations.items[j]}))
                return false;
    }
    BM_SORT(*all, earliest_first);
    return true;
}

const char *bm_violation_values(const bm_violation *violation, bm_arena *arena)
{
    const char *text = "";
    for (size_t i = 0; i < violation->signals.count && text; i++) {
        const bm_signal_value *signal = &violation->signals.items[i];
        text = bm_arena_printf(arena, "%s%s%s %s%s%s", text, i ? ", " : "",
                               bm_last_part(signal->name), signal->before ? signal->before : "",
                               signal->before ? " -> " : "", signal->value);
    }
    return text;
}

bool bm_port_went_wrong(const bm_port *port)
{
    return port->violations.count > 0 || (port->hangs > 0 && port->hangs != BM_UNKNOWN);
}

static bool is_listed(const bm_result *result, const char *name)
{
    const bm_port *port = bm_port_named(result, name);
    return port && port->hangs;
}

static bool holds_up_listed(const bm_result *result, const bm_hang *root)
{
    const bm_hang *end = BM_END(result->hangs);
    for (const bm_hang *hang = root + 1; hang < end && root->stuck_ports > 0; hang++)
        if (hang->behind && strcmp(hang->behind, root->port) == 0 && is_listed(result, hang->port))
            return true;
    return false;
}

void bm_hangs_keep_listed(bm_result *result)
{
    size_t kept = 0;
    for (size_t i = 0; i < result->hangs.count; i++) {
        const bm_hang *hang = &result->hangs.items[i];
        if (is_listed(result, hang->port) || holds_up_listed(result, hang))
            result->hangs.items[kept++] = *hang;
    }
    result->hangs.count = kept;
}

#include "session/incidents.h"

#include "analyses/hangs/causes.h"
#include "base/text.h"
#include "wave/paths.h"

#include <inttypes.h>

enum { HABIT_CYCLES = 64 };

static uint64_t ps_of(const bm_measurement *m, const bm_measured_port *port, uint64_t cycle)
{
    return bm_activity_ps(&m->activity, &m->schedules[port->source->clock].cycles, cycle);
}

static const char *value_text(bm_arena *arena, const bm_signal *signal, uint64_t value)
{
    if (signal->slice.width == 1)
        return (value != 0) != signal->inverted ? "1" : "0";
    return bm_arena_printf(arena, "0x%" PRIx64, value);
}

static bool add_signal(const bm_measurement *m, const bm_signal *signal,
                       const bm_breach_signal *seen, bm_violation *violation)
{
    bm_arena *arena = &m->result->arena;
    const char *path = bm_path_of_slice(&m->discovery->wave->header, signal->slice, arena);
    const bool has_changed = seen->before != seen->value;
    const bm_signal_value named = {path ? bm_text_clean(arena, path, strlen(path)) : NULL,
                                   seen->is_unknown ? "x" : value_text(arena, signal, seen->value),
                                   has_changed ? value_text(arena, signal, seen->before) : NULL};
    return named.name && named.value && (named.before || !has_changed) &&
           BM_PUSH(violation->signals, named);
}

static bool add_violation(const bm_measurement *m, const bm_measured_port *own, bm_port *port,
                          const bm_breach *breach)
{
    if (!BM_PUSH(port->violations, (bm_violation){breach->rule->name, breach->side, breach->count,
                                                  .first_ps = ps_of(m, own, breach->cycle)}))
        return false;
    bm_violation *violation = &BM_LAST(port->violations);
    for (const bm_breach_signal *seen = breach->signals;
         seen < breach->signals + breach->signal_count; seen++)
        if (!add_signal(m, &own->source->signals[seen->role], seen, violation))
            return false;
    const bool is_dumped = breach->signal_count > 0 && breach->signals[0].role == breach->role;
    const char *culprit = is_dumped ? bm_last_part(violation->signals.items[0].name)
                                    : own->source->protocol->roles[breach->role].name;
    const char *deed = breach->rule->deed, *blank = strstr(deed, "%s");
    violation->deed = bm_arena_printf(&m->result->arena, "%.*s%s%s", (int)(blank - deed), deed,
                                      culprit, blank + 2);
    return violation->deed != NULL;
}

/* A port of a shared bus may see a rule broken by what is really another's traffic. That is taken
 * to be so if another port of the same protocol and clock has a request up in that cycle, or for a
 * slave's breach one under way, or if it happens too often to be a slip. */
static bool is_anothers(const bm_measurement *m, const bm_measured_port *own,
                        const bm_breach *breach)
{
    const unsigned sign = breach->side == BM_SLAVE_SIDE ? BM_BUSY : BM_OFFERING;
    bool is_found = breach->count >= HABIT_CYCLES;
    for (size_t i = 0; i < m->port_count && !is_found; i++) {
        const bm_candidate *other = m->ports[i].source;
        is_found = other != own->source && other->protocol == own->source->protocol &&
                   other->clock == own->source->clock &&
                   bm_bitmap_has(&m->activity.ports[i].bitmaps[sign], breach->cycle);
    }
    return is_found;
}

/* A plain stream whose valid is tied high is a supply, of which its receiver takes what it needs.
 */
static bool is_supply(const bm_candidate *port)
{
    return port->is_always_offering && bm_candidate_is_stream(port) &&
           !port->protocol->specification;
}

static bool add_hang(const bm_measurement *m, const bm_measured_port *own, bm_port *port)
{
    const bm_hang_watch *watch = &own->hang_watch;
    const bm_transaction *oldest = &watch->oldest;
    port->hangs = watch->transactions > 0 && !is_supply(own->source) &&
                  oldest->start < m->schedules[own->source->clock].to;
    if (!port->hangs)
        return true;
    const bool is_masters =
        oldest->owes >= BM_MASTER_TO_SEND_DATA && oldest->owes <= BM_MASTER_TO_SEND_ADDRESS;
    const bm_hang hang = {.port = port->identity.name,
                          .transactions = watch->transactions,
                          .side = is_masters ? BM_MASTER_SIDE : BM_SLAVE_SIDE,
                          .owes = oldest->owes,
                          .since_ps = ps_of(m, own, oldest->start),
                          .still_cycles = watch->end - watch->last_move,
                          .address = oldest->address,
                          .id = oldest->id,
                          .write = oldest->write,
                          .has_address = oldest->address != BM_UNKNOWN,
                          .has_id = oldest->id != BM_UNKNOWN};
    return BM_PUSH(m->result->hangs, hang);
}

bm_status bm_add_incidents(const bm_measurement *m, bm_error *err)
{
    m->result->rules = m->rules;
    m->result->sees_hangs = true;
    for (size_t i = 0; i < m->port_count; i++) {
        const bm_measured_port *own = &m->ports[i];
        const bm_breaches *breaches = &own->decoder.bus.breaches;
        bm_port *port = &m->result->ports.items[i];
        port->longest_stall_cycles = own->hang_watch.longest_stall;
        port->sees_hangs = own->is_judged;
        port->rules = own->decoder.job.rules;
        for (size_t j = 0; j < breaches->count; j++) {
            const bm_breach *breach = &breaches->items[j];
            if (!breach->rule->may_be_anothers || !is_anothers(m, own, breach))
                BM_NEED(add_violation(m, own, port, breach), err);
        }
        BM_SORT(port->violations, bm_violation_order);
        BM_NEED(add_hang(m, own, port), err);
    }
    return bm_hangs_find_causes(m->result, err);
}

/* A master's port has many names, and the best short one is a part that only this master has:
 * "cpu" of "soc.cpu.wbm", where the other masters' ports have copies in "soc" but not in "cpu". */
#include "analyses/contention/diagnosis.h"
#include "base/map.h"
#include "base/text.h"

#include <string.h>

typedef struct {
    const char *text;
    size_t length;
    size_t cost; /* lower is better */
} label;

static bool has_part(const bm_identity *identity, const char *name, size_t length)
{
    for (size_t i = 0; i <= identity->aliases.count; i++) {
        const char *other = bm_identity_name(identity, i);
        if (strncmp(other, name, length) == 0 && (other[length] == '.' || other[length] == '\0'))
            return true;
    }
    return false;
}

static const bm_identity *port_of(const bm_result *result, const bm_arbiter_activity *activity,
                                  size_t master)
{
    const uint32_t port = activity->masters[master].port;
    return port == BM_NONE ? NULL : &result->ports.items[port].identity;
}

/* An instance says more than a wire, a word more than a number, and the top more than the depths.
 */
static size_t cost_of(const char *part, size_t length, size_t depth)
{
    const bool has_number = strcspn(part, "0123456789") < length;
    return 1000u * has_number + 2 * depth + (part[length] == '\0');
}

static label best_label(const bm_result *result, const bm_arbiter *arbiter,
                        const bm_arbiter_activity *activity, size_t master)
{
    const bm_identity *own = port_of(result, activity, master);
    label best = {own->name, strlen(own->name), SIZE_MAX};
    for (size_t i = 0; i <= own->aliases.count; i++) {
        const char *name = bm_identity_name(own, i);
        size_t depth = 0;
        for (const char *part = name; *part; part += *part == '.', depth++) {
            const size_t length = strcspn(part, ".");
            const size_t through = (size_t)(part - name) + length;
            bool is_shared = has_part(&arbiter->identity, name, through);
            for (size_t other = 0; other < arbiter->master_count && !is_shared; other++)
                is_shared = other != master && port_of(result, activity, other) &&
                            has_part(port_of(result, activity, other), name, through);
            if (!is_shared) {
                const label next = {part, length, cost_of(part, length, depth)};
                best = next.cost < best.cost ? next : best;
                break;
            }
            part += length;
        }
    }
    return best;
}

static bm_status name_masters(bm_result *result, bm_arbiter *arbiter,
                              const bm_arbiter_activity *activity, bm_error *err)
{
    for (size_t i = 0; i < arbiter->master_count; i++) {
        if (!port_of(result, activity, i))
            continue;
        label name = best_label(result, arbiter, activity, i);
        if (name.length > 2 &&
            (strncmp(name.text, "u_", 2) == 0 || strncmp(name.text, "i_", 2) == 0))
            name = (label){name.text + 2, name.length - 2, 0};
        BM_NEED(arbiter->masters[i].name = bm_arena_text(&result->arena, name.text, name.length),
                err);
        for (size_t j = 0; j < i; j++)
            if (strcmp(arbiter->masters[j].name, arbiter->masters[i].name) == 0)
                arbiter->masters[i].name = arbiter->masters[i].port;
    }
    return BM_OK;
}

bm_status bm_name_masters(bm_result *result, const bm_activity *activity, bm_error *err)
{
    for (size_t i = 0; i < result->arbiters.count; i++)
        if (!activity->arbiters[i].has_names)
            BM_TRY(name_masters(result, &result->arbiters.items[i], &activity->arbiters[i], err));
    return BM_OK;
}

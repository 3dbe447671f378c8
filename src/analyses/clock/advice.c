#include "analyses/clock/advice.h"

#include "analyses/clock/answers.h"
#include "analyses/clock/arbitration.h"
#include "analyses/clock/governed.h"
#include "analyses/clock/masters.h"
#include "analyses/clock/policy.h"
#include "analyses/clock/sources.h"
#include "base/threads.h"
#include "model/chip.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const bm_result *result;
    const bm_activity *activity;
    const bm_clock_options *options;
    bm_clock_advice *advice;
    bm_policy_kind policy; /* of options->policy */
    const char *order;
    bm_named named;
    BM_VEC(struct subject) buses;
    unsigned threads_each;
} advisor;

/* An arbiter or a port of the result. A thread that advises on it writes nothing else. */
typedef struct subject {
    size_t index;
    const bm_arbiter *arbiter;
    const bm_port *port;
    const bm_identity *identity;
    const bm_period *period;
    bm_demand demand;
    bm_search search;
    bm_remarks remarks;
    bm_arena arena;
    bm_named named;
    bm_clock_bus advice;
} subject;

static bm_status read_demand(const advisor *job, subject *bus, bm_error *err)
{
    bm_demand *demand = &bus->demand;
    const bm_activity *activity = job->activity;
    if (activity && bus->arbiter)
        BM_TRY(
            bm_demand_of_arbiter(demand, bus->arbiter, activity, bus->index, &bus->remarks, err));
    else if (activity)
        BM_TRY(bm_demand_of_port(demand, bus->port, activity, bus->index, &bus->remarks, err));
    else if (bus->arbiter)
        BM_TRY(bm_demand_of_arbiter_windows(demand, bus->arbiter, &bus->remarks, err));
    else
        BM_TRY(bm_demand_of_port_windows(demand, bus->port, &bus->remarks, err));
    demand->start_ps = (double)bus->period->start_ps;
    demand->end_ps = (double)bus->period->end_ps;
    demand->period_ps = BM_PS_PER_SECOND / bus->identity->clock_hz;
    return BM_OK;
}

static bm_status use_chosen_policy(const advisor *job, subject *bus, const bm_arbitration *found,
                                   bm_error *err)
{
    bm_policy *policy = &bus->demand.servers->policy;
    bm_add_assumption(&bus->remarks, "The policy is the one given, in place of the recorded %s.",
                      bm_policy_name(policy->kind));
    *policy = found->policies[job->policy];
    if (job->order && bm_masters_put_first(&bus->demand, job->order, policy->rank))
        bus->named.order = true;
    bm_search_forget(&bus->search);
    return bm_arbitration_contradictions(&bus->demand, policy, &bus->remarks.bus->contradictions,
                                         err);
}

static bm_status describe_policy(const bm_server *server, bm_remarks *remarks, bm_error *err)
{
    bm_clock_bus *out = remarks->bus;
    out->policy = bm_policy_name(server->policy.kind);
    out->grants = server->tenures;
    out->dead_cycles = (uint64_t)server->dead_cycles;
    out->grant_delay_cycles = (uint64_t)server->delay_cycles;
    if (server->policy.kind == BM_FIRST_COME)
        return BM_OK;
    BM_NEED(out->order = BM_NEW(remarks->arena, const char *, server->queue_count), err);
    for (size_t i = 0; i < server->queue_count; i++)
        out->order[server->policy.rank[i]] = server->queues[i].name;
    return BM_OK;
}

/* Learns the rules of the bus, tests them on the recording, and then applies --policy. */
static bm_status learn_rules(const advisor *job, subject *bus, bm_error *err)
{
    const bool arbitrates = job->activity && bus->arbiter;
    bm_arbitration found;
    if (arbitrates)
        BM_TRY(bm_arbitration_infer(&bus->demand, &found, &bus->remarks, err));
    if (bus->identity->clock_varies)
        bm_add_caveat(&bus->remarks, "The recorded clock varies, and its mean is shown. The answer "
                                     "is for a steady clock, and may be above that mean.");
    else if (job->activity)
        BM_TRY(bm_answer_fidelity(&bus->search, &bus->remarks, err));
    if (!arbitrates)
        return BM_OK;

    bus->remarks.bus->contested_grants = found.contested;
    bus->remarks.bus->contradictions = found.contradictions[bus->demand.servers->policy.kind];
    if (job->options->policy)
        BM_TRY(use_chosen_policy(job, bus, &found, err));
    return describe_policy(bus->demand.servers, &bus->remarks, err);
}

static bm_status set_masters(const advisor *job, subject *bus, bm_error *err)
{
    bm_demand *demand = &bus->demand;
    bm_masters_mark_dependent(demand, job->options, &bus->named);
    bm_masters_set_slacks(demand, job->activity ? NULL : bus->arbiter, job->options, &bus->named);
    for (size_t i = 0; i < demand->queue_count; i++) {
        const bm_queue *queue = &demand->queues[i];
        if (queue->slack_ps + 1 < demand->resolution_ps) /* a window's length is rounded */
            return bm_fail(err, BM_ERR_USAGE, BM_IN_FILE(job->result->file),
                           "a slack of %s is shorter than one window (%s), and what happened "
                           "inside a window is not recorded; give a longer --slack, or record "
                           "with shorter windows",
                           bm_label_moment((uint64_t)queue->slack_ps).text,
                           bm_label_moment((uint64_t)demand->resolution_ps).text);
        if (queue->dependent) {
            bm_add_assumption(&bus->remarks,
                              "Master %s asks again as long after each tenure as it did in the "
                              "recording: its own clock stays as it is.",
                              queue->name);
            bm_search_forget(&bus->search);
        }
    }
    return BM_OK;
}

static bm_status answer(const advisor *job, subject *bus, bm_error *err)
{
    const bm_clock_options *options = job->options;
    BM_TRY(bm_search_init(&bus->search, &bus->demand, job->threads_each, err));
    BM_TRY(learn_rules(job, bus, err));
    BM_TRY(set_masters(job, bus, err));
    BM_TRY(bm_answer_slowest(&bus->search, &bus->remarks, err));
    if (options->governor) {
        const bm_chip *chip = job->result->chip;
        const double undivided_hz = chip ? (double)chip->tick_hz : bus->identity->clock_hz;
        BM_TRY(bm_answer_governor(&bus->search, options, undivided_hz, &bus->remarks, err));
    }
    if (options->slack_count == 0)
        BM_TRY(bm_answer_curve(&bus->search, &bus->remarks, err));
    BM_NEED(!bus->remarks.out_of_memory, err);
    return BM_OK;
}

static void take_shorter(const char **name, const char *other)
{
    if (other && (!*name || strlen(other) < strlen(*name)))
        *name = other;
}

/* One clock has a name in each scope. Its buses all use the shortest. */
static const char *clock_name(const advisor *job, const subject *bus)
{
    const bm_activity *activity = job->activity;
    if (!activity)
        return bus->identity->clock;
    const bm_cycles *clock =
        bus->arbiter ? activity->arbiters[bus->index].clock : activity->ports[bus->index].clock;
    const char *name = NULL;
    for (size_t i = 0; i < job->result->arbiters.count; i++)
        if (activity->arbiters[i].clock == clock)
            take_shorter(&name, job->result->arbiters.items[i].identity.clock);
    for (size_t i = 0; i < job->result->ports.count; i++)
        if (activity->ports[i].clock == clock)
            take_shorter(&name, job->result->ports.items[i].identity.clock);
    return name;
}

static void free_bus(bm_clock_bus *bus)
{
    free(bus->assumptions.items);
    free(bus->warnings.items);
}

static bool start_named(bm_named *named, const bm_clock_options *options, bm_arena *arena)
{
    named->slacks = BM_NEW(arena, bool, options->slack_count + 1);
    named->dependents = BM_NEW(arena, bool, options->dependent_count + 1);
    return named->slacks && named->dependents;
}

static bm_status advise_on(void *context, size_t index, unsigned worker, bm_error *err)
{
    (void)worker;
    const advisor *job = context;
    subject *bus = &job->buses.items[index];
    BM_NEED(start_named(&bus->named, job->options, &bus->arena), err);
    if (!(bus->identity->clock_hz > 0) || bus->period->end_ps <= bus->period->start_ps ||
        bus->period->cycles < 2)
        return BM_OK;
    bus->advice = (bm_clock_bus){
        .name = bus->identity->name,
        .clock = clock_name(job, bus),
        .is_arbiter = bus->arbiter != NULL,
        .recorded_hz = bus->identity->clock_hz,
        .policy = bm_policy_name(BM_FIRST_COME),
        .grants = BM_UNKNOWN,
        .contested_grants = BM_UNKNOWN,
        .contradictions = BM_UNKNOWN,
        .dead_cycles = BM_UNKNOWN,
        .grant_delay_cycles = BM_UNKNOWN,
        .slowest_hz = -1,
    };
    bus->remarks = (bm_remarks){.arena = &bus->arena, .bus = &bus->advice};
    bm_status status = read_demand(job, bus, err);
    if (status == BM_OK)
        bus->advice.load =
            (double)bm_demand_work_cycles(&bus->demand) / (double)bus->period->cycles;
    if (bus->advice.load > 0)
        status = answer(job, bus, err);
    bm_demand_free(&bus->demand);
    return status;
}

/* Hands a bus's advice over to the whole, or frees it. False when memory runs out. */
static bool collect(advisor *job, subject *bus)
{
    bm_arena_adopt(&job->advice->arena, &bus->arena);
    for (size_t i = 0; bus->named.slacks && i < job->options->slack_count; i++)
        job->named.slacks[i] |= bus->named.slacks[i];
    for (size_t i = 0; bus->named.dependents && i < job->options->dependent_count; i++)
        job->named.dependents[i] |= bus->named.dependents[i];
    job->named.order |= bus->named.order;
    if (bus->advice.load > 0 && BM_PUSH(job->advice->buses, bus->advice))
        return true;
    free_bus(&bus->advice);
    return !(bus->advice.load > 0);
}

/* Its arbiter answers for it. */
static bool is_arbitrated(const advisor *job, const bm_port *port)
{
    for (size_t i = 0; i < job->result->arbiters.count; i++) {
        const bm_arbiter *arbiter = &job->result->arbiters.items[i];
        for (size_t m = 0; m < arbiter->master_count && !arbiter->identity.inner; m++)
            if (arbiter->masters[m].port && !strcmp(arbiter->masters[m].port, port->identity.name))
                return true;
    }
    return false;
}

static bm_status list_buses(advisor *job, bm_error *err)
{
    const bool every_bus = job->options->every_bus;
    for (size_t i = 0; i < job->result->arbiters.count; i++) {
        const bm_arbiter *arbiter = &job->result->arbiters.items[i];
        subject bus = {i, arbiter, NULL, &arbiter->identity, .period = &arbiter->total.period};
        if (every_bus || !arbiter->identity.inner)
            BM_NEED(BM_PUSH(job->buses, bus), err);
    }
    for (size_t i = 0; i < job->result->ports.count; i++) {
        const bm_port *port = &job->result->ports.items[i];
        subject bus = {i, NULL, port, &port->identity, .period = &port->total.period};
        const bool recorded = !job->activity || job->activity->ports[i].recorded;
        if (recorded && (every_bus || !(port->identity.inner || is_arbitrated(job, port))))
            BM_NEED(BM_PUSH(job->buses, bus), err);
    }
    return BM_OK;
}

/* A thread for each bus, or several where the buses are few. */
static bm_status advise_on_all(advisor *job, bm_error *err)
{
    BM_TRY(list_buses(job, err));
    const unsigned threads = job->activity ? BM_MAX(job->activity->threads, 1) : 1;
    const size_t count = BM_MAX(job->buses.count, 1);
    job->threads_each = (unsigned)((threads + count - 1) / count);
    bm_status status = bm_threads_run(threads, job->buses.count, advise_on, job, err);
    for (size_t i = 0; i < job->buses.count; i++)
        if (!collect(job, &job->buses.items[i]) && status == BM_OK)
            status = bm_no_memory(err);
    return status;
}

bm_status bm_clock_check_options(const bm_clock_options *options, bm_error *err)
{
    if (options->governor)
        BM_TRY(bm_governed_check_name(options->governor, err));
    else if (options->window.kind != BM_UNSET)
        return bm_fail(err, BM_ERR_USAGE, BM_NOWHERE,
                       "--window is the governor's, so it needs --governor");
    bm_policy_kind kind;
    const char *order;
    return options->policy ? bm_policy_parse(options->policy, &kind, &order, err) : BM_OK;
}

static bm_status read_options(advisor *job, bm_error *err)
{
    const bm_clock_options *options = job->options;
    BM_TRY(bm_clock_check_options(options, err));
    if (options->policy)
        BM_TRY(bm_policy_parse(options->policy, &job->policy, &job->order, err));
    if (!job->activity && (options->policy || options->dependent_count))
        return bm_fail(err, BM_ERR_USAGE, BM_IN_FILE(job->result->file),
                       "%s needs each request, which only a waveform has",
                       options->policy ? "--policy" : "--dependent");
    return BM_OK;
}

static bm_status no_such_master(const advisor *job, const char *option, const char *glob,
                                bm_error *err)
{
    return bm_fail(err, BM_ERR_USAGE, BM_IN_FILE(job->result->file),
                   "%s: no bus with traffic has the master '%s'; 'busmeter analyze' lists them",
                   option, glob);
}

/* An option that changed nothing is a mistake, and the answer would not be to the question. */
static bm_status check_all_used(const advisor *job, bm_error *err)
{
    const bm_clock_options *options = job->options;
    for (size_t i = 0; i < options->slack_count; i++)
        if (options->slacks[i].master && !job->named.slacks[i])
            return no_such_master(job, "--slack", options->slacks[i].master, err);
    for (size_t i = 0; i < options->dependent_count; i++)
        if (!job->named.dependents[i])
            return no_such_master(job, "--dependent", options->dependents[i], err);
    if (job->order && !job->named.order)
        return no_such_master(job, "--policy", job->order, err);

    bool any_arbiter = false;
    for (size_t i = 0; i < job->advice->buses.count; i++)
        any_arbiter |= job->advice->buses.items[i].is_arbiter;
    if (options->policy && !any_arbiter)
        return bm_fail(err, BM_ERR_USAGE, BM_IN_FILE(job->result->file),
                       "--policy: there is no arbiter with traffic to apply it to");
    return BM_OK;
}

static int busiest_first(const void *left, const void *right)
{
    const bm_clock_bus *a = left, *b = right;
    const int order = BM_ORDER(b->load, a->load);
    return order ? order : strcmp(a->name, b->name);
}

bm_status bm_clock_advise(const bm_result *result, const bm_activity *activity,
                          const bm_clock_options *options, bm_clock_advice *advice, bm_error *err)
{
    *advice = (bm_clock_advice){.file = result->file, .warnings = &result->warnings};
    advisor job = {.result = result, .activity = activity, .options = options, .advice = advice};
    BM_NEED(start_named(&job.named, options, &advice->arena), err);
    BM_TRY(read_options(&job, err));
    const bm_status status = advise_on_all(&job, err);
    free(job.buses.items);
    BM_TRY(status);
    BM_SORT(advice->buses, busiest_first);
    return check_all_used(&job, err);
}

void bm_clock_advice_free(bm_clock_advice *advice)
{
    for (size_t i = 0; i < advice->buses.count; i++)
        free_bus(&advice->buses.items[i]);
    free(advice->buses.items);
    bm_arena_free(&advice->arena);
}

#include "wave/pass.h"

#include <stdlib.h>

enum { SHARDS_PER_THREAD = 4, BYTES_AT_ONCE = 512 * 1024 };

typedef struct {
    unsigned shard;
    uint32_t clock;
    size_t item;
    uint64_t cost;
    bool done;
} task;

/* A shard's tasks on one clock. */
typedef struct {
    task *first, *end;
    size_t undone;
    uint64_t cycles;
    bm_level *levels; /* of each range of the clock */
} group;

typedef struct {
    group *first, *end;
    size_t next_block; /* the count of blocks, once it has nothing left to do */
    bool is_taken;
} shard;

typedef struct {
    const bm_pass *pass;
    bm_arena arena;
    unsigned shard_count;
    pthread_mutex_t lock; /* of these */
    shard *shards;
    uint64_t blocks_done; /* summed over the shards */
    bool failed;
} scheduler;

uint64_t bm_pass_cost(const bm_spool *spool, bm_bits bits)
{
    uint64_t cost = 0;
    for (uint32_t i = 0; i < bits.count; i++)
        cost += spool->change_counts[bits.ranges[i].track];
    return cost;
}

static bm_status visit_group(const bm_pass *pass, group *g, bm_visit visit, bm_edge_finder *finder,
                             bm_error *err)
{
    bm_edges edges;
    if (g->first->clock != BM_NONE) {
        edges = bm_edges_find(finder, pass->spool, visit.block, pass->clocks[g->first->clock],
                              g->levels);
        edges.first = g->cycles;
        g->cycles += edges.count;
        visit.edges = &edges;
    }
    for (task *next = g->first; next < g->end; next++) {
        if (next->done)
            continue;
        visit.item = next->item;
        visit.done = false;
        BM_TRY(pass->visit(pass->context, &visit, err));
        next->done = visit.done;
        g->undone -= visit.done;
    }
    return BM_OK;
}

/* Moves *index past the blocks that it visits. */
static bm_status advance_shard(const bm_pass *pass, const shard *sh, size_t *index, unsigned worker,
                               bm_edge_finder *finder, bm_block_builder *builder, bm_error *err)
{
    const bm_spool *spool = pass->spool;
    for (size_t bytes = 0; bytes < BYTES_AT_ONCE && *index < spool->blocks.count;) {
        bm_block block;
        BM_TRY(bm_spool_fetch(spool, *index, builder, &block, err));
        bytes += spool->blocks.items[*index].stored.size;
        bool any_undone = false;
        for (group *g = sh->first; g < sh->end; g++) {
            if (g->undone > 0)
                BM_TRY(visit_group(pass, g,
                                   (bm_visit){.worker = worker,
                                              .block = &block,
                                              .has_vectors = spool->has_vectors},
                                   finder, err));
            any_undone |= g->undone > 0;
        }
        *index = any_undone ? *index + 1 : spool->blocks.count;
    }
    return BM_OK;
}

/* With the lock held. NULL when what is left will be done by the threads that are at work. */
static shard *furthest_behind(const scheduler *s)
{
    shard *found = NULL;
    for (shard *sh = s->shards; sh < s->shards + s->shard_count && !s->failed; sh++)
        if (!sh->is_taken &&
            sh->next_block < (found ? found->next_block : s->pass->spool->blocks.count))
            found = sh;
    return found;
}

static bm_status work(void *context, size_t job, unsigned worker, bm_error *err)
{
    (void)job;
    scheduler *s = context;
    const bm_spool *spool = s->pass->spool;
    bm_edge_finder *finder = malloc(sizeof *finder);
    BM_NEED(finder, err);
    bm_block_builder builder = {0};
    bm_status status = BM_OK;
    pthread_mutex_lock(&s->lock);
    for (shard *sh; (sh = furthest_behind(s));) {
        size_t index = sh->next_block;
        sh->is_taken = true;
        pthread_mutex_unlock(&s->lock);
        status = advance_shard(s->pass, sh, &index, worker, finder, &builder, err);
        pthread_mutex_lock(&s->lock);
        s->blocks_done += index - sh->next_block;
        sh->next_block = index;
        sh->is_taken = false;
        if (status == BM_OK && !s->failed)
            status =
                bm_spool_report(spool, s->blocks_done, s->shard_count * spool->blocks.count, err);
        s->failed |= status != BM_OK;
    }
    pthread_mutex_unlock(&s->lock);
    free(finder);
    bm_block_builder_free(&builder);
    return status;
}

/* More shards than threads even out the load. Each finds its own edges, so it must earn them. */
static unsigned count_shards(const bm_pass *pass)
{
    const uint64_t steps = 1 + bm_spool_steps(pass->spool);
    uint64_t cost = 0;
    for (size_t item = 0; item < pass->item_count; item++)
        cost += pass->items[item].cost;
    const unsigned threads = pass->threads;
    const uint64_t most = threads == 1 ? 1 : BM_MIN(SHARDS_PER_THREAD * threads, BM_MAX_THREADS);
    const uint64_t earned = BM_MAX(BM_MIN(cost / steps, most), threads);
    return (unsigned)BM_MIN(earned, pass->item_count);
}

static int by_shard_and_clock(const void *a, const void *b)
{
    const task *x = a, *y = b;
    if (x->shard != y->shard)
        return BM_ORDER(x->shard, y->shard);
    return x->clock != y->clock ? BM_ORDER(x->clock, y->clock) : BM_ORDER(x->item, y->item);
}

static bm_status form_groups(scheduler *s, task *tasks, bm_error *err)
{
    const bm_pass *pass = s->pass;
    group *next = BM_NEW(&s->arena, group, pass->item_count);
    BM_NEED(next, err);
    for (task *t = tasks; t < tasks + pass->item_count; t++) {
        shard *sh = &s->shards[t->shard];
        if (!sh->first || t->clock != t[-1].clock) {
            const uint32_t ranges = t->clock == BM_NONE ? 0 : pass->clocks[t->clock].count;
            *next = (group){.first = t, .levels = BM_NEW(&s->arena, bm_level, ranges)};
            BM_NEED(next->levels, err);
            for (uint32_t range = 0; range < ranges; range++)
                next->levels[range] = BM_UNSURE;
            sh->first = sh->first ? sh->first : next;
            sh->end = ++next;
        }
        sh->end[-1].end = t + 1;
        sh->end[-1].undone++;
    }
    return BM_OK;
}

static int costliest_first(const void *a, const void *b)
{
    const task *x = a, *y = b;
    return x->cost != y->cost ? BM_ORDER(y->cost, x->cost) : BM_ORDER(x->item, y->item);
}

/* Each task goes to the shard that has the least to do so far. */
static void balance(task *tasks, size_t count, unsigned shard_count)
{
    uint64_t totals[BM_MAX_THREADS] = {0};
    bm_sort(tasks, count, sizeof *tasks, costliest_first);
    for (task *t = tasks; t < tasks + count; t++) {
        for (unsigned i = 1; i < shard_count; i++)
            t->shard = totals[i] < totals[t->shard] ? i : t->shard;
        totals[t->shard] += t->cost + 1;
    }
}

static bm_status form_shards(scheduler *s, bm_error *err)
{
    const bm_pass_item *items = s->pass->items;
    const size_t count = s->pass->item_count;
    task *tasks = BM_NEW(&s->arena, task, count);
    s->shards = BM_NEW(&s->arena, shard, s->shard_count);
    BM_NEED(tasks && s->shards, err);
    for (size_t i = 0; i < count; i++)
        tasks[i] = (task){.clock = items[i].clock, .item = i, .cost = items[i].cost};
    balance(tasks, count, s->shard_count);
    bm_sort(tasks, count, sizeof *tasks, by_shard_and_clock);
    return form_groups(s, tasks, err);
}

bm_status bm_pass_run(const bm_pass *pass, bm_error *err)
{
    scheduler s = {pass, .shard_count = count_shards(pass), .lock = PTHREAD_MUTEX_INITIALIZER};
    bm_status status = form_shards(&s, err);
    if (status == BM_OK)
        status = bm_threads_run(pass->threads, BM_MIN(pass->threads, s.shard_count), work, &s, err);
    bm_arena_free(&s.arena);
    return status;
}

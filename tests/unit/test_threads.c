/* Jobs that run jobs in turn. */
#include "base/threads.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <time.h>
#include <unistd.h>

#include <cmocka.h>

enum { THREADS = 4, JOBS = 6, DEPTH = 3, LEAVES = JOBS * JOBS * JOBS, PATIENCE_SECONDS = 60 };

typedef struct {
    atomic_uint runs[LEAVES], running, faults;
    size_t first_to_fail;
} tree;

typedef struct {
    tree *whole;
    size_t number, depth;
    atomic_bool is_busy[THREADS];
} branch;

static bm_status run_leaf(tree *t, size_t number, bm_error *err)
{
    t->faults += ++t->running > THREADS;
    usleep(20);
    t->runs[number]++;
    t->running--;
    return number < t->first_to_fail ? BM_OK
                                     : bm_fail(err, BM_ERR_LIMIT, BM_NOWHERE, "%zu", number);
}

static bm_status run_branch(void *context, size_t index, unsigned worker, bm_error *err)
{
    branch *b = context, inner = {b->whole, b->number * JOBS + index, .depth = b->depth + 1};
    b->whole->faults += worker >= THREADS || atomic_exchange(&b->is_busy[worker % THREADS], true);
    const bm_status status = inner.depth == DEPTH
                                 ? run_leaf(b->whole, inner.number, err)
                                 : bm_threads_run(THREADS, JOBS, run_branch, &inner, err);
    b->is_busy[worker % THREADS] = false;
    return status;
}

static void each_runs_once_on_no_more_threads_than_were_given(void **state)
{
    (void)state;
    bm_error err;
    bm_threads_keep();
    for (unsigned round = 0; round < 20; round++) {
        tree t = {.first_to_fail = LEAVES};
        assert_int_equal(bm_threads_run(THREADS, JOBS, run_branch, &(branch){.whole = &t}, &err),
                         BM_OK);
        assert_int_equal(t.faults, 0);
        for (size_t i = 0; i < LEAVES; i++)
            assert_int_equal(t.runs[i], 1);
    }
    bm_threads_release();
}

static void the_first_failure_is_the_one_returned(void **state)
{
    (void)state;
    bm_error err;
    for (unsigned round = 0; round < 20; round++) {
        tree t = {.first_to_fail = 77};
        assert_int_equal(bm_threads_run(THREADS, JOBS, run_branch, &(branch){.whole = &t}, &err),
                         BM_ERR_LIMIT);
        assert_string_equal(err.message, "77");
    }
}

static bm_status meet(void *context, size_t index, unsigned worker, bm_error *err)
{
    (void)index, (void)worker;
    atomic_uint *arrived = context;
    (*arrived)++;
    for (const time_t start = time(NULL); *arrived < THREADS; usleep(100))
        if (time(NULL) - start > PATIENCE_SECONDS)
            return bm_fail(err, BM_ERR_LIMIT, BM_NOWHERE, "the others did not come");
    return BM_OK;
}

static bm_status call_meeting(void *context, size_t index, unsigned worker, bm_error *err)
{
    (void)worker;
    const size_t *caller = context;
    atomic_uint arrived = 0;
    return index == *caller ? bm_threads_run(THREADS, THREADS, meet, &arrived, err) : BM_OK;
}

static void every_free_thread_comes_to_help(void **state)
{
    (void)state;
    bm_error err;
    for (size_t round = 0; round < 40; round++)
        assert_int_equal(bm_threads_run(THREADS, 2, call_meeting, &(size_t){round % 2}, &err),
                         BM_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_runs_once_on_no_more_threads_than_were_given),
        cmocka_unit_test(the_first_failure_is_the_one_returned),
        cmocka_unit_test(every_free_thread_comes_to_help)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

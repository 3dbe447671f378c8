#include "base/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Waking a thread takes longer than the usual pause between two batches, so it looks a few times
 * before it sleeps. */
enum { LOOKS = 200 };

typedef struct batch {
    bm_job *job;
    void *context;
    size_t count;
    atomic_size_t next;
    struct batch *outer; /* that has the job which started it */

    /* Under the crew's lock. */
    struct batch *older;
    unsigned places, helpers, busy; /* for helpers; those that have joined; those still at work */
    size_t failed;
    bm_error *err;
} batch;

/* The threads that help one other, and each other. */
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t has_news;
    atomic_uint news;
    batch *newest;
    bool is_dismissed;

    pthread_t threads[BM_MAX_THREADS];
    unsigned count, most;
    bool is_spread;
    cpu_set_t allowed;
} crew;

#define NEW_CREW                                                                                   \
    {                                                                                              \
        .lock = PTHREAD_MUTEX_INITIALIZER, .has_news = PTHREAD_COND_INITIALIZER                    \
    }

static _Thread_local crew kept = NEW_CREW;
static _Thread_local unsigned keeps;

/* What this thread is at work for. */
typedef struct {
    crew *crew;
    batch *jobs;
} task;

static _Thread_local task current;

static void work(crew *c, batch *jobs, unsigned worker)
{
    const task outer = current;
    current = (task){c, jobs};
    bm_error err;
    for (size_t index; (index = atomic_fetch_add(&jobs->next, 1)) < jobs->count;) {
        if (jobs->job(jobs->context, index, worker, &err) == BM_OK)
            continue;
        atomic_store(&jobs->next, jobs->count);
        pthread_mutex_lock(&c->lock);
        if (index < jobs->failed) {
            jobs->failed = index;
            *jobs->err = err;
        }
        pthread_mutex_unlock(&c->lock);
    }
    current = outer;
}

/* From here on, a function that is given a crew is called with its lock held. */

static void announce(crew *c)
{
    c->news++;
    pthread_cond_broadcast(&c->has_news);
}

static void await_news(crew *c)
{
    const unsigned seen = c->news;
    pthread_mutex_unlock(&c->lock);
    for (unsigned i = 0; i < LOOKS && c->news == seen; i++)
        sched_yield();
    pthread_mutex_lock(&c->lock);
    while (c->news == seen)
        pthread_cond_wait(&c->has_news, &c->lock);
}

static batch *find_work(const crew *c, const batch *within)
{
    for (batch *jobs = c->newest; jobs; jobs = jobs->older) {
        const batch *outer = jobs->outer;
        while (outer && outer != within)
            outer = outer->outer;
        if (outer == within && jobs->helpers < jobs->places && jobs->next < jobs->count)
            return jobs;
    }
    return NULL;
}

/* Helps until the crew is dismissed. One that awaits the end of a batch helps only its jobs, so as
 * not to be late. */
static void help(crew *c, const batch *awaited)
{
    while (awaited ? awaited->busy > 0 : !c->is_dismissed) {
        batch *jobs = find_work(c, awaited);
        if (!jobs) {
            await_news(c);
            continue;
        }
        const unsigned worker = ++jobs->helpers;
        jobs->busy++;
        pthread_mutex_unlock(&c->lock);
        work(c, jobs, worker);
        pthread_mutex_lock(&c->lock);
        if (--jobs->busy == 0)
            announce(c);
    }
}

static void *start_helper(void *argument)
{
    crew *c = argument;
    pthread_mutex_lock(&c->lock);
    if (c->is_spread)
        sched_setaffinity(0, sizeof c->allowed, &c->allowed);
    help(c, NULL);
    pthread_mutex_unlock(&c->lock);
    return NULL;
}

/* Linux may queue a new thread behind its maker, for longer than a short batch lasts. So a thread
 * is born on the other CPUs, and then may go anywhere. */
static void spread(crew *c, pthread_attr_t *attributes)
{
    if (c->count == 0)
        c->is_spread = sched_getaffinity(0, sizeof c->allowed, &c->allowed) == 0;
    const int here = sched_getcpu();
    if (here < 0 || !c->is_spread)
        return;
    cpu_set_t elsewhere = c->allowed;
    CPU_CLR((size_t)here, &elsewhere);
    if (CPU_COUNT(&elsewhere) > 0)
        pthread_attr_setaffinity_np(attributes, sizeof elsewhere, &elsewhere);
}

/* A thread that the system refuses only makes the run slower. */
static void hire(crew *c, unsigned wanted)
{
    pthread_attr_t attributes;
    if (c->count >= wanted || pthread_attr_init(&attributes) != 0)
        return;
    spread(c, &attributes);
    while (c->count < wanted &&
           pthread_create(&c->threads[c->count], &attributes, start_helper, c) == 0)
        c->count++;
    pthread_attr_destroy(&attributes);
}

/* These take the lock themselves. */

static void dismiss(crew *c)
{
    pthread_mutex_lock(&c->lock);
    c->is_dismissed = true;
    announce(c);
    pthread_mutex_unlock(&c->lock);
    while (c->count > 0)
        pthread_join(c->threads[--c->count], NULL);
    c->is_dismissed = false;
}

static bm_status run(task outer, unsigned threads, size_t count, bm_job *job, void *context,
                     bm_error *err)
{
    crew *c = outer.crew;
    const unsigned places = (unsigned)BM_MAX(BM_MIN(threads, count), 1) - 1;
    batch jobs = {job,        context,          count,           0,
                  outer.jobs, .places = places, .failed = count, .err = err};
    pthread_mutex_lock(&c->lock);
    jobs.older = c->newest;
    c->newest = &jobs;
    if (!outer.jobs)
        c->most = BM_MAX(threads, 1) - 1;
    hire(c, outer.jobs ? BM_MIN(c->count + places, c->most) : places);
    if (places > 0)
        announce(c);
    pthread_mutex_unlock(&c->lock);
    work(c, &jobs, 0);

    pthread_mutex_lock(&c->lock);
    batch **link = &c->newest;
    while (*link != &jobs)
        link = &(*link)->older;
    *link = jobs.older;
    help(c, &jobs);
    pthread_mutex_unlock(&c->lock);
    return jobs.failed < count ? err->status : BM_OK;
}

void bm_threads_keep(void)
{
    keeps++;
}

void bm_threads_release(void)
{
    if (--keeps == 0 && !current.crew)
        dismiss(&kept);
}

bm_status bm_threads_run_apart(unsigned threads, size_t count, bm_job *job, void *context,
                               bm_error *err)
{
    crew own = NEW_CREW;
    const bm_status status = run((task){&own, NULL}, threads, count, job, context, err);
    dismiss(&own);
    return status;
}

bm_status bm_threads_run(unsigned threads, size_t count, bm_job *job, void *context, bm_error *err)
{
    if (!current.crew && keeps == 0)
        return bm_threads_run_apart(threads, count, job, context, err);
    return run(current.crew ? current : (task){&kept, NULL}, threads, count, job, context, err);
}

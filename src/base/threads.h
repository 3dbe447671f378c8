/* Running independent jobs on several threads. */
#ifndef BM_BASE_THREADS_H
#define BM_BASE_THREADS_H

#include "base/error.h"

#include <stddef.h>

enum { BM_MAX_THREADS = 256 };

/* The CPUs that this process may use: its affinity mask, capped by its cgroup's quota and by what
 * Slurm, LSF, Grid Engine or PBS allotted. */
unsigned bm_threads_available(void);

/* `worker` is below the thread count, and no two running jobs of one batch share one. */
typedef bm_status bm_job(void *context, size_t index, unsigned worker, bm_error *err);

/* Between these calls, which may nest, the calling thread keeps the threads that it starts, so
 * that a short batch of jobs need not pay for new ones. */
void bm_threads_keep(void);
void bm_threads_release(void);

/* Runs job 0 to count - 1, starting them in order, and waits for them. After a failure no more
 * start, and the failure with the lowest index is returned, whatever the thread count. A job may
 * run jobs in turn, and gets help from those of the same threads that are free. */
BM_MUST_CHECK bm_status bm_threads_run(unsigned threads, size_t count, bm_job *job, void *context,
                                       bm_error *err);
/* The same on new threads, for a job that the others are waiting for. */
BM_MUST_CHECK bm_status bm_threads_run_apart(unsigned threads, size_t count, bm_job *job,
                                             void *context, bm_error *err);

#endif

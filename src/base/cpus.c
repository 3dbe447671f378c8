#include "base/cpus.h"

#include "base/threads.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* cpu.max holds "QUOTA PERIOD", or "max PERIOD" for no limit. */
static unsigned long cgroup_cpus(void)
{
    char line[64] = "";
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (file) {
        if (!fgets(line, sizeof line, file))
            line[0] = '\0';
        fclose(file);
    }
    char *rest;
    const unsigned long quota = strtoul(line, &rest, 10);
    const unsigned long period = strtoul(rest, NULL, 10);
    return quota && period ? (quota + period - 1) / period : BM_MAX_THREADS;
}

/* A batch scheduler may allot CPUs without binding its job to them. */
static unsigned long allotted_cpus(void)
{
    static const char *const names[] = {"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE",
                                        "LSB_DJOB_NUMPROC", "NSLOTS", "NCPUS"};
    for (size_t i = 0; i < BM_COUNT(names); i++) {
        const char *text = getenv(names[i]);
        const unsigned long count = text ? strtoul(text, NULL, 10) : 0;
        if (count > 0)
            return count;
    }
    return BM_MAX_THREADS;
}

unsigned bm_threads_available(void)
{
    long cpus = sysconf(_SC_NPROCESSORS_ONLN);
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cpus = CPU_COUNT(&allowed);
    const unsigned long quota = cgroup_cpus(), allotted = allotted_cpus();
    const unsigned long usable = BM_MIN((unsigned long)BM_MAX(cpus, 1), BM_MIN(quota, allotted));
    return (unsigned)BM_MIN(usable, BM_MAX_THREADS);
}

bool bm_cpu_has_avx2(void)
{
#if defined(__x86_64__)
    return BM_CPU_HAS("avx2") && BM_CPU_HAS("bmi2");
#else
    return false;
#endif
}

bool bm_cpu_has_avx512(void)
{
#if defined(__x86_64__)
    return BM_CPU_HAS("avx512vbmi2") && BM_CPU_HAS("avx512vpopcntdq") && BM_CPU_HAS("avx512vl") &&
           BM_CPU_HAS("avx512cd") && !getenv("BUSMETER_NO_AVX512");
#else
    return false;
#endif
}
